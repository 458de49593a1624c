"""Where the tags stand in XML that expat has found well-formed.

Its calls into Python for each element cost several times its own work. So it checks the text
without any, and is asked again only for the attributes and the texts that a reader wants.
"""

import re
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from secrets import token_hex
from typing import NamedTuple
from xml.parsers import expat

import numpy as np

from pacroute.errors import PacrouteError
from pacroute.model.arrays import Indices

_CHUNK_CHARS = 1 << 20
_START_TAG = re.compile(r"""<([^/][^>"']*+(?:(?:"[^"]*+"|'[^']*+')[^>"']*+)*+)>""")
# A comment, a CDATA section, an instruction or a DOCTYPE: only within these is a `<` no tag.
_ASIDE = re.compile(r"<(?:!--|!\[|\?|!)")
_END_OF_ASIDE = {"<!--": "-->", "<![": "]]>", "<?": "?>", "<!": ">"}


class Tags(NamedTuple):
    """Those in a stretch of the text.

    heads: what stands between the brackets of each start tag, as in `Data name="a"`.
    starts, lines: where each of those begins.
    ends: where each end tag begins.
    """

    heads: list[str]
    starts: Indices
    lines: Indices
    ends: Indices

    @classmethod
    def joined(cls, parts: Sequence["Tags"]) -> "Tags":
        """One stretch after the other."""
        heads, *numbers = zip(*parts, strict=True)
        return cls(list(chain.from_iterable(heads)), *map(np.concatenate, numbers))


class TagFinder:
    """Yields the tags of a chunk at a time, up to the text's end or to its first `fault`."""

    def __init__(self, text: str) -> None:
        # XML allows nothing before its declaration, but pasted text often has a blank line.
        self._text, self._at = text, len(text) - len(text.lstrip())
        self._blank_lines = text.count("\n", 0, self._at)
        self._line = self._blank_lines + 1
        self._parser = expat.ParserCreate("utf-8")
        self._parser.StartDoctypeDeclHandler = self._refuse_dtd
        self.is_done = False
        self.fault: PacrouteError | None = None

    def __iter__(self) -> Iterator[Tags]:
        text, parser, start = self._text, self._parser, self._at
        unchecked: deque[tuple[int, int]] = deque()  # where chunks end, in characters and in bytes
        fed_chars, fed_bytes = start, 0
        try:
            while (stop := text.find("<", fed_chars + _CHUNK_CHARS)) >= 0:
                parser.Parse(chunk := text[fed_chars:stop].encode(), False)
                fed_chars, fed_bytes = stop, fed_bytes + len(chunk)
                unchecked.append((fed_chars, fed_bytes))
                while unchecked and unchecked[0][1] <= parser.CurrentByteIndex:
                    yield self._tags_before(unchecked.popleft()[0])
            stop = len(text)
            parser.Parse(text[fed_chars:], True)
        except expat.ExpatError as error:
            sound = text[start:stop].encode()[: max(parser.ErrorByteIndex, 0)]
            stop, self.fault = start + len(sound.decode(errors="ignore")), self._worded(error)
        self.is_done = True
        yield self._tags_before(stop)

    def _tags_before(self, stop: int) -> Tags:
        start, markup = self._at, self._without_asides(stop)
        self._at += len(markup)
        signs = np.frombuffer(_with_line_feeds(markup).encode("ascii", "replace"), np.uint8)
        brackets = np.flatnonzero(signs == ord("<"))
        is_end = signs.take(brackets + 1, mode="clip") == ord("/")
        heads = _START_TAG.findall(markup)
        starts = brackets[~is_end][: len(heads)]  # a fault may have cut off the last
        breaks = np.flatnonzero(signs == ord("\n"))
        lines = self._line + breaks.searchsorted(starts)
        self._line += len(breaks)
        return Tags(heads, start + starts, lines, start + brackets[is_end])

    def _without_asides(self, stop: int) -> str:
        """The next stretch, with a blank for each `<` in them. It runs to the end of the last."""
        text, at, parts = self._text, self._at, []
        while aside := _ASIDE.search(text, at, stop):
            closing = _END_OF_ASIDE[aside[0]]
            found = text.find(closing, aside.end())
            end = len(text) if found < 0 else found + len(closing)
            parts += [text[at : aside.start()], text[aside.start() : end].replace("<", " ")]
            at = end
        return "".join([*parts, text[at:stop]])

    def _worded(self, error: expat.ExpatError) -> PacrouteError:
        message = (
            f"This is not well-formed XML ({expat.ErrorString(error.code)}). "
            "Mend it here, or export the file again."
        )
        line = error.lineno + self._blank_lines
        return PacrouteError("bad-xml", message, line=line, column=error.offset + 1)

    def _refuse_dtd(self, name: str, system: str | None, public: str | None, inner: bool) -> None:
        if system or public or inner:
            message = "This XML has a DTD, whose entities are never read. Remove the <!DOCTYPE>."
            line = self._parser.CurrentLineNumber + self._blank_lines
            raise PacrouteError("xml-dtd", message, line=line)


def _with_line_feeds(text: str) -> str:
    """With one for each line break, and just as long."""
    return text.replace("\r\n", " \n").replace("\r", "\n") if "\r" in text else text


def attributes_in(heads: list[str]) -> list[dict[str, str]]:
    """Those of some start tags."""
    found: list[dict[str, str]] = []
    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler = lambda _, attributes: found.append(attributes)
    elements = "".join([f"<{head.removesuffix('/')}/>" for head in heads])
    parser.Parse(f"<_>{elements}</_>", True)
    return found[1:]


def texts_in(contents: list[str], dropped_tags: Collection[str]) -> list[str]:
    """The text of each element's content, without that of some elements within."""
    whole = "".join(contents)
    if not any(sign in whole for sign in "<&\r"):
        return contents
    pieces: list[str] = []
    dropped_depth = 0

    def begin(name: str, _: object) -> None:
        nonlocal dropped_depth
        dropped_depth += dropped_depth > 0 or name.rpartition(":")[2] in dropped_tags

    def end(_: str) -> None:
        nonlocal dropped_depth
        dropped_depth -= dropped_depth > 0

    def add(piece: str) -> None:
        if not dropped_depth:
            pieces.append(piece)

    parser, mark = expat.ParserCreate("utf-8"), token_hex(16)  # no text can foresee it
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = begin, end
    parser.CharacterDataHandler = add if "<" in whole else pieces.append
    parser.Parse(f"<_>{mark.join(contents)}</_>", True)
    return "".join(pieces).split(mark)
