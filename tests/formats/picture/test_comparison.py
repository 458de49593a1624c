from io import BytesIO

from lxml import etree

from pacroute.formats.picture.comparison import write_comparison


def test_each_walker_shows_its_mean_range_and_failures():
    stream = BytesIO()
    write_comparison(
        {"quick": [10, 20, 60], "lost": []}, {"quick": 0, "lost": 3}, "T", stream, "svg"
    )
    texts = {text.strip() for text in etree.fromstring(stream.getvalue()).itertext()}
    assert {"quick", "mean 30.0", "10 to 60", "lost", "3 failed"} <= texts
    assert "0 failed" not in texts
