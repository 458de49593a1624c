import random

import pytest
from lxml import etree

from pacroute.errors import PacrouteError
from pacroute.files import xml_tags
from pacroute.files.xml_nodes import read_nodes

TEXTS = [
    "", "word", "é€😀", "\n", "\r\n ", "a &amp; &#x3c;b&gt;", "1 > 0", "it's \"so\"",
    "<![CDATA[<item k='no'>\n]] &amp; <!-- ]]>", "<!-- <item> ' \n-->", "<?note <item/> ?>",
]  # fmt: skip
ATTRIBUTES = ["", " ", ' k="a>b"', " k='say \"/>'", ' j="" k = "é&amp;\tz/"']


def element(chance, depth):
    tag, attributes = chance.choice(["a", "b", "item", "item", "skip"]), chance.choice(ATTRIBUTES)
    if chance.random() < 0.2:
        return f"<{tag}{attributes}/>"
    return f"<{tag}{attributes}>{content(chance, depth - 1)}</{tag} >"


def content(chance, depth):
    inner = [element(chance, depth) for _ in range(chance.randrange(4) if depth else 0)]
    return "".join(chance.choice(TEXTS) + each for each in [*inner, ""])


def by_lxml(text):
    root = etree.fromstring(text.encode())
    etree.strip_elements(root, "skip", with_tail=False)
    found = []
    for item in [each for _, each in etree.iterwalk(root, ["end"], tag="item")]:
        etree.strip_elements(item, "item", with_tail=False)
        tags = [child.tag for child in item.iterchildren(etree.Element)]
        found.append((item.sourceline, item.get("k"), item.xpath("string()").strip(), tags))
    return found


@pytest.mark.parametrize("chunk_chars", [1, 60, 10**6])
def test_elements_are_those_that_lxml_finds_wherever_chunks_end(chunk_chars, monkeypatch):
    monkeypatch.setattr(xml_tags, "_CHUNK_CHARS", chunk_chars)
    chance, count = random.Random(chunk_chars), 0
    for _ in range(90):
        text = f'<?xml version="1.0"?>\n<!DOCTYPE root>\n<root>{content(chance, 4)}</root><!--<-->'
        found = []
        for nodes in read_nodes(text, ["root"], {"item"}, {"skip"}):
            children = nodes.children()
            tags = [children.tags()[children.rows == row].tolist() for row in range(len(nodes))]
            found += zip(nodes.lines, *nodes.attributes("k"), nodes.texts(), tags, strict=True)
        assert found == by_lxml(text)
        count += len(found)
    assert count > 100


@pytest.mark.parametrize("chunk_chars", [1, 10**6])
@pytest.mark.parametrize(
    "rest", ["<![CDATA[" + "</a>" * 9, "<!--" + "<item/>" * 9, "<item k='", "</b>", "&nbsp;", "<"]
)
def test_nothing_past_a_fault_is_taken_for_an_element(rest, chunk_chars, monkeypatch):
    monkeypatch.setattr(xml_tags, "_CHUNK_CHARS", chunk_chars)
    found = []
    with pytest.raises(PacrouteError) as caught:
        found += read_nodes(f"\n<root>\n{rest}<item/></root>", ["root"], {"item"})
    assert (caught.value.code, caught.value.line) == ("bad-xml", 3)
    assert not any(map(len, found))
