import pytest
from hypothesis import given
from hypothesis import strategies as st

from pacroute.errors import recorded_warnings
from pacroute.files.text import decode
from tests.support.tables import places, read, read_warned, refusal

SIGNS = "€™½°ñÅßé«»– aZ1"


@given(
    name=st.text(SIGNS, min_size=1, max_size=3),
    repeats=st.sampled_from([1, 2, 50]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
)
def test_unicode_comes_back_whatever_signs_it_holds(name, repeats, encoding):
    text = f"name;lat;lon\r\n{name * repeats};48.5;11.2"
    assert decode(text.encode(encoding), "a.csv") == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["€", "™", "ñ" * 40])
def test_a_short_file_of_signs_is_not_taken_for_another_encoding(name, encoding):
    for text in (f"name\tlat\tlon\n{name}\t-87\t{end}" for end in ("7", "78")):
        with recorded_warnings(lambda _: None):
            assert decode(text.encode(encoding), "a.csv") == text


def test_damaged_utf8_gets_a_warning_at_its_first_garbled_name():
    data = "name,lat,lon\nZoë,1,2\nRené,1,2\nx".encode() + b"\xff,1,2\n"
    with recorded_warnings(lambda _: None) as warnings:
        decode(data, "a.csv")
    assert [(warning.code, warning.line) for warning in warnings] == [("doubtful-encoding", 2)]


@pytest.mark.parametrize("end", ["", "\n"])
def test_bytes_that_fit_no_encoding_are_refused_until_theirs_is_named(end):
    data = f"name,lat,lon\n東京、駅,1,2{end}".encode("shift_jis")
    assert refusal(data).code == "bad-encoding"
    assert read(data, encoding="shift_jis").fruits[0].id == "東京、駅"


def test_a_named_encoding_is_used_as_named_unless_the_file_has_a_mark():
    assert decode("é".encode(), "a.csv", "cp1252") == "Ã©"
    assert decode("name\né".encode("utf-8-sig"), "a.csv", "cp1251") == "name\né"
    error = refusal(b"name,lat,lon\na,1,2\n\xe9,1,2\n", encoding="utf-8")
    assert (error.code, error.line) == ("bad-encoding", 3)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Москва", "cp1251"), ("חיפה", "cp1255"), ("Αθήνα", "cp1253"), ("Wrocław", "cp1250")],
)
def test_another_code_page_gives_a_warning_until_it_is_named(name, encoding):
    data = f"name,lat,lon\n{name},1,2\n".encode(encoding)
    assert read_warned(data)[1] == ["doubtful-encoding"]
    assert read(data, encoding=encoding).fruits[0].id == name


def test_western_accents_and_signs_in_windows_1252_give_no_warning():
    name = "Größe d’été – São João"
    game = read(f"name,lat,lon\n{name},48°30'N,2°E\n".encode("cp1252"))
    assert (game.fruits[0].id, places(game)) == (name, [(48.5, 2)])


def test_the_accents_of_a_mac_get_a_warning():
    assert read_warned("name,lat,lon\nCafé,1.5,2.5\n".encode("mac_roman"))[1] == [
        "doubtful-encoding"
    ]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("id,lat,lon,note\nZürich,1,1,<meta charset=windows-1252>\n", "utf-8"),
        ("É" * 40 + ",lat,lon\n", "utf-8"),
        ("名前（ふりがな）,Lat,Lon\nOak,1,2\n", "utf-16-le"),
        ("🍎🍎🍎 Äpfel,Lat,Lon\nOak,1,2\n", "utf-16-be"),
    ],
)
def test_what_the_text_says_does_not_change_how_it_is_read(text, encoding):
    assert decode(text.encode(encoding), "a.csv") == text


@pytest.mark.parametrize(
    "data", [b"\xef\xbb\xbfType,id,Lat,Lon\nP,Caf\xe9,1,1\n", b"id,Lat,Lon\n\x81,1,1\n"]
)
def test_a_byte_that_fits_nothing_is_refused_at_its_line(data):
    error = refusal(data)
    assert (error.code, error.line) == ("bad-encoding", 2)


def test_padded_western_text_is_not_lost_among_other_encodings():
    text = "name  Zoë" + " " * 77
    assert decode(text.encode("cp1252"), None) == text
