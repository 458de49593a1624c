import pytest

from tests.support.tables import read, refusal


def altitude_table(position, cell, delimiter):
    return "\n".join(delimiter.join(row) for row in (("lat", "lon", "alt"), (*position, cell)))


DOTS, COMMAS, WHOLE = ("48.123", "11.456"), ("48,123", "11,456"), ("48", "11")


@pytest.mark.parametrize(
    ("position", "cell", "delimiter", "metres"),
    [
        (DOTS, "1.250", ",", 1.25),
        (DOTS, '"1,250"', ",", 1250),
        (DOTS, '"1,250.5"', ",", 1250.5),
        (DOTS, "1,5", ";", 1.5),
        (COMMAS, "1,250", ";", 1.25),
        (COMMAS, "1.250,5", ";", 1250.5),
        (COMMAS, "1\u202f250,5", ";", 1250.5),
        (COMMAS, "1.250.000", ";", 1_250_000),
        (WHOLE, "1,250", ";", 1.25),
        (DOTS, "1'250", ";", 1250),
        (DOTS, "2.5E-4", ",", 0.00025),
        (DOTS, "100 ft", ",", 30.48),
        (DOTS, "NA", ",", 0),
    ],
)
def test_a_number_is_read_in_the_notation_of_its_table(position, cell, delimiter, metres):
    assert read(altitude_table(position, cell, delimiter)).fruits[0].alt == pytest.approx(metres)


@pytest.mark.parametrize(
    ("position", "cell", "delimiter"),
    [(COMMAS, "1.250", ";"), (DOTS, "1,250", ";"), (WHOLE, "1,250", "\t")],
)
def test_what_may_be_decimals_or_thousands_is_refused(position, cell, delimiter):
    error = refusal(altitude_table(position, cell, delimiter))
    assert (error.code, error.line, error.column) == ("ambiguous-number", 2, "alt")


@pytest.mark.parametrize(
    "cell", ["high", "inf", "1e999", "1_0", "1.01.0", "10'", "5 kg", "1 2", "5-", "0x10"]
)
def test_what_is_no_number_is_refused_and_quoted(cell):
    error = refusal(altitude_table(DOTS, cell, ","))
    assert (error.code, repr(cell) in error.message) == ("not-a-number", True)


@pytest.mark.parametrize(
    ("header", "cell", "seconds"),
    [("Dwell", "90", 90), ("dwell_min", "2", 120), ("Dwell (min)", "30 s", 30),
     ("Dwell time", "0:01:30", 90), ("Dwell", "0", 0), ("Dwell", "", None)],
)  # fmt: skip
def test_a_dwell_is_read_in_its_unit(header, cell, seconds):
    assert read(f"lat,lon,{header}\n1,2,{cell}\n").fruits[0].dwell == seconds


@pytest.mark.parametrize("cell", ["-1", "1:30"])
def test_a_negative_dwell_or_one_that_may_be_hours_or_minutes_names_its_row(cell):
    error = refusal(f"lat,lon,Dwell\n1,2,5\n1,2,{cell}\n")
    assert (error.line, error.column) == (3, "Dwell")
