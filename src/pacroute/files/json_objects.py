"""JSON objects with their lines, one feature at a time.

`json` does the parsing. It tells no positions, so the two outermost levels are walked here.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pacroute.errors import PacrouteError, quoted
from pacroute.files.limits import NESTING

_SPACE = re.compile(r"[ \t\r\n\x1e]*")  # the last one starts each text of a sequence (RFC 8142)
_COMMA = re.compile(rf"{_SPACE.pattern}+,{_SPACE.pattern}+(?![\]}}])")  # before one more entry
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


class JsonScanner:
    """Reads a text that holds one object, an array of objects, or objects one after another."""

    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0
        self._line, self._counted_to = 1, 0
        self._has_surrogates = bool(_SURROGATE_ESCAPE.search(text))
        self._decoder = json.JSONDecoder(object_pairs_hook=self._without_repeats, strict=False)

    def objects(self) -> Iterator[tuple[int, Any]]:
        """Each item of a `features` array, then the object round it, with that array emptied."""
        try:
            while next_character := self._peek():
                if next_character == "[":
                    yield from self._items()
                else:
                    yield from self._outermost_object()
        except json.JSONDecodeError as error:
            fault = error.msg.removesuffix(" at").removesuffix(" starting").lower()
            message = f"This is not valid JSON ({fault}). Mend it here, or export the file again."
            raise PacrouteError(
                "bad-json", message, line=error.lineno, column=error.colno
            ) from None

    def _outermost_object(self) -> Iterator[tuple[int, Any]]:
        line = self._current_line()
        members: list[tuple[str, Any]] = []
        for _ in self._entries("{", "}"):
            if self._peek() != '"':
                raise self._expected("a name in double quotes")
            name = self._value()
            self._expect(":")
            self._peek()
            if name == "features" and self._peek() == "[":
                yield from self._items()
                members.append((name, []))
            else:
                members.append((name, self._value()))
        yield line, self._without_repeats(members)

    def _items(self) -> Iterator[tuple[int, Any]]:
        for _ in self._entries("[", "]"):
            value = self._value()
            yield self._line, value

    def _entries(self, opening: str, closing: str) -> Iterator[None]:
        """Pause at the start of each entry, for the caller to read it."""
        self._expect(opening)
        while self._peek() != closing:
            yield
            while comma := _COMMA.match(self._text, self._at):
                self._at = comma.end()
                yield
            if self._peek() != closing:
                self._expect(",")
        self._at += 1

    def _value(self) -> Any:
        line, start = self._current_line(), self._at
        try:
            value, self._at = self._decoder.raw_decode(self._text, start)
            if self._has_surrogates and _SURROGATE_ESCAPE.search(self._text, start, self._at):
                json.dumps(value, ensure_ascii=False).encode()
        except RecursionError:
            raise NESTING.error(line) from None
        except json.JSONDecodeError:
            raise
        except UnicodeEncodeError:
            raise self._expected("text without half a surrogate pair", start) from None
        except ValueError:
            raise self._expected("numbers of fewer digits") from None
        return value

    def _without_repeats(self, members: list[tuple[str, Any]]) -> dict[str, Any]:
        unique = dict(members)
        if len(unique) < len(members):
            [(name, _)] = Counter(name for name, _ in members).most_common(1)
            message = f"The name {quoted(name)} stands twice in one object. Keep one of the two."
            raise PacrouteError("bad-json", message, line=self._line)
        return unique

    def _peek(self) -> str:
        if space := _SPACE.match(self._text, self._at):
            self._at = space.end()
        return self._text[self._at : self._at + 1]

    def _expect(self, character: str) -> None:
        if self._peek() != character:
            raise self._expected(repr(character))
        self._at += 1

    def _expected(self, what: str, at: int | None = None) -> json.JSONDecodeError:
        return json.JSONDecodeError(f"expecting {what}", self._text, at or self._at)

    def _current_line(self) -> int:
        self._line += self._text.count("\n", self._counted_to, self._at)
        self._counted_to = self._at
        return self._line
