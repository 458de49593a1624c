"""The elements that a parser has met, as a table with a row for each.

A call into Python costs more than all of expat's own work. So the handlers only take notes, and
the tree is worked out from those for many elements at once.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import chain, compress
from typing import Any
from xml.parsers import expat

import numpy as np

from pacroute.errors import PacrouteError
from pacroute.files.escaping import from_xml_safe
from pacroute.files.limits import NESTING
from pacroute.model.arrays import Bools, Indices, Objects, coded, objects

NONE = -1
"""In place of an element's index."""

_NOTES_OF_A_START = 5


class ElementLog:
    """A parser, and its notes.

    starts: each element's name, attributes and line, and how many pieces and ends came before.
    ends: for each end tag, how many pieces came before.
    pieces: the texts between the tags.
    """

    def __init__(self, blank_lines: int) -> None:
        self.blank_lines = blank_lines
        self.parser = parser = expat.ParserCreate("utf-8")
        starts: list[Any] = []
        ends: list[int] = []
        pieces: list[str] = []
        self._starts, self._ends, self._pieces = starts, ends, pieces
        self._kept_serials, self._forgotten, self._kept_notes = np.empty(0, np.intp), 0, 0

        def note_start(name: str, attributes: dict[str, str]) -> None:
            starts.extend((name, attributes, parser.CurrentLineNumber, len(pieces), len(ends)))

        def note_end(name: str) -> None:
            ends.append(len(pieces))

        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = self._refuse_dtd
        parser.StartElementHandler, parser.EndElementHandler = note_start, note_end
        parser.CharacterDataHandler = pieces.append

    def has_news(self) -> bool:
        """Whether a tag was met since the last table."""
        return len(self._starts) + len(self._ends) > self._kept_notes

    def is_worth_a_table(self) -> bool:
        """Where much is kept, working it all out again for every chunk would take ages."""
        return len(self._starts) + len(self._ends) > 2 * self._kept_notes

    def table(self) -> "ElementTable":
        """All that is noted."""
        names, attributes, *numbers = (
            self._starts[at::_NOTES_OF_A_START] for at in range(_NOTES_OF_A_START)
        )
        lines, first_pieces, ends_before = (np.fromiter(each, np.intp) for each in numbers)
        serials = np.arange(len(names)) + self._forgotten
        serials[: len(self._kept_serials)] = self._kept_serials
        return ElementTable(
            names=names,
            attributes=attributes,
            lines=lines + self.blank_lines,
            serials=serials,
            pieces=objects([*self._pieces, ""]),
            first_pieces=first_pieces,
            ends=np.fromiter(self._ends, np.intp),
            ends_before=ends_before,
        )

    def keep_unfinished(self, table: "ElementTable") -> None:
        """Forget the skipped elements of the last table, and the wanted ones that have ended."""
        is_kept, is_piece_kept = table.unfinished()
        kept, pieces_before = np.flatnonzero(is_kept), _counts_before(is_piece_kept)
        notes = (
            compress(table.names, is_kept.tolist()),
            compress(table.attributes, is_kept.tolist()),
            (table.lines[kept] - self.blank_lines).tolist(),
            pieces_before[table.first_pieces[kept]].tolist(),
            (np.arange(len(kept)) - table.depths[kept]).tolist(),
        )
        self._starts[:] = chain.from_iterable(zip(*notes, strict=True))
        self._ends[:] = np.sort(
            pieces_before[table.stop_pieces[is_kept & table.has_ended]]
        ).tolist()
        self._pieces[:] = table.pieces[is_piece_kept].tolist()
        self._kept_serials, self._kept_notes = (
            table.serials[kept],
            len(self._starts) + len(self._ends),
        )
        self._forgotten += len(table) - len(kept)

    def _refuse_dtd(self, name: str, system: str | None, public: str | None, inner: bool) -> None:
        if system or public or inner:
            message = "This XML has a DTD, whose entities are never read. Remove the <!DOCTYPE>."
            line = self.parser.CurrentLineNumber + self.blank_lines
            raise PacrouteError("xml-dtd", message, line=line)


class ElementTable:
    """Elements in the order in which they begin.

    codes: where each one's name stands among the distinct `tags` and `prefixes`.
    stops: the first element after each that is not within it.
    first_pieces, stop_pieces: the range of its `pieces` of text. The last piece is empty.
    holders: the parents, but NONE for the skipped and the wanted, which are nobody's children.
    """

    def __init__(
        self,
        *,
        names: list[str],
        attributes: list[dict[str, str]],
        lines: Indices,
        serials: Indices,
        pieces: Objects,
        first_pieces: Indices,
        ends: Indices,
        ends_before: Indices,
    ) -> None:
        self.names, self.attributes, self.lines, self.serials = names, attributes, lines, serials
        self.pieces, self.first_pieces = pieces, first_pieces
        distinct, self.codes = coded(names)
        self.prefixes = [name.rpartition(":")[0] for name in distinct]
        self.tags = [name.rpartition(":")[2] for name in distinct]

        count = len(names)
        self.depths = np.arange(count) - ends_before
        # At each depth, the elements end in the order in which they begin.
        starts_before = np.bincount(ends_before, minlength=count)[:count].cumsum()
        by_depth, ends_by_depth = map(
            _by_depth, (self.depths, starts_before - np.arange(count) - 1)
        )
        self._end_order = np.empty(count, np.intp)
        self._end_order[by_depth] = ends_by_depth
        self.has_ended = self._end_order < len(ends)
        self.stops = starts_before[self._end_order]
        self.stop_pieces = np.append(ends, len(pieces) - 1)[self._end_order.clip(max=len(ends))]
        # Its parent is the last before it that lies one level higher.
        places = self.depths[by_depth] * count + by_depth
        self.parents = np.empty(count, np.intp)
        self.parents[by_depth] = by_depth[np.searchsorted(places, places - count) - 1]
        self.parents[:1] = NONE
        self.holders = self.parents.copy()
        self._is_skipped, self._is_wanted = np.zeros((2, count), bool)

    def __len__(self) -> int:
        return len(self.names)

    def among(self, words: Sequence[str], chosen: Collection[str], at: Indices | slice) -> Bools:
        """Which elements have one of the chosen `tags`, or `prefixes`."""
        return np.array([word in chosen for word in words], bool)[self.codes[at]]

    def skip(self, tags: Collection[str]) -> None:
        """Pass over the elements with these tags, and all that is within them."""
        for at in np.flatnonzero(self.depths >= NESTING.most)[:1]:
            raise NESTING.error(int(self.lines[at]))
        at = np.flatnonzero(self.among(self.tags, tags, slice(None)))
        self._is_skipped = _covered(at, self.stops[at], len(self))
        self.holders[self._is_skipped] = NONE
        self.pieces[_covered(self.first_pieces[at], self.stop_pieces[at], len(self.pieces))] = ""

    def want(self, tags: Collection[str]) -> None:
        """Take the elements with these tags from their parents."""
        is_named = self.among(self.tags, tags, slice(None))
        self.want_too(np.flatnonzero(is_named & ~self._is_skipped))

    def want_too(self, at: Indices) -> None:
        """Take these from their parents."""
        self._is_wanted[at], self.holders[at] = True, NONE
        for derived in ("has_children", "_tops"):
            vars(self).pop(derived, None)

    def outside_wanted(self) -> Indices:
        """Those below the root that have ended, and lie in no wanted one."""
        at = np.flatnonzero((self._tops == 0) & ~self._is_wanted[self._tops] & self.has_ended)
        return at[at > 0]

    def finished(self) -> Indices:
        """The wanted ones that have ended, in that order."""
        at = np.flatnonzero(self._is_wanted & self.has_ended)
        return at[np.argsort(self._end_order[at])]

    def held_counts(self) -> Indices:
        """As each begins, how many a reader must hold that forgets each wanted one at its end."""
        ends = self.stops[self._tops[self._is_wanted[self._tops]]]
        changes = ~self._is_skipped - np.bincount(ends, minlength=len(self) + 1)[:-1]
        return np.asarray(changes.cumsum())

    def unfinished(self) -> tuple[Bools, Bools]:
        """Which elements are still needed, and which pieces."""
        is_given = (self._is_wanted & self.has_ended)[self._tops]
        is_kept = ~(is_given | (self._is_skipped & self.has_ended))
        # Nobody asks for the text of a folder, which is the padding between all that it held.
        given_before = _counts_before(is_given)
        is_whole = is_kept & ~self._is_skipped & (given_before[self.stops] == given_before[:-1])
        starts, stops = self.first_pieces[is_whole], self.stop_pieces[is_whole]
        return is_kept, _covered(starts, stops, len(self.pieces)) & self.pieces.astype(bool)

    def children(self, parent: int) -> Iterator[int]:
        """Those that an element holds."""
        at, stop = parent + 1, self.stops.item(parent)
        while at < stop:
            if self.holders.item(at) == parent:
                yield at
            at = self.stops.item(at)

    @cached_property
    def has_children(self) -> Bools:
        """For each element."""
        return np.bincount(self.holders - NONE, minlength=len(self) + 1)[1:] > 0

    def text(self, at: int) -> str:
        """All the text within an element, without padding."""
        return from_xml_safe(self._joined(at).strip())

    def texts(self, at: Indices) -> Objects:
        """The same for many."""
        counts = self.stop_pieces[at] - self.first_pieces[at]
        texts = self.pieces[np.where(counts == 1, self.first_pieces[at], -1)]
        texts[counts > 1] = objects(map(self._joined, at[counts > 1].tolist()))
        stripped = map(str.strip, texts.tolist())
        return objects([from_xml_safe(text) if "_x" in text else text for text in stripped])

    def _joined(self, at: int) -> str:
        return "".join(self.pieces[self.first_pieces[at] : self.stop_pieces[at]].tolist())

    @cached_property
    def _tops(self) -> Indices:
        """The root or the wanted element that each is a part of. A skipped one is its own."""
        tops = np.where(self.holders == NONE, np.arange(len(self)), self.holders)
        while not np.array_equal(higher := tops[tops], tops):
            tops = higher
        return tops


def _by_depth(depths: Indices) -> Indices:
    """Bytes sort far quicker, and what lies deeper than they count is refused anyway."""
    return np.argsort(depths.clip(max=NESTING.most).astype(np.uint8), kind="stable")


def _counts_before(is_counted: Bools) -> Indices:
    """For each place, and for the one past the last."""
    return np.append(0, is_counted.cumsum())


def _covered(starts: Indices, stops: Indices, count: int) -> Bools:
    """Which places lie in one of these ranges."""
    opened, closed = (np.bincount(each, minlength=count + 1) for each in (starts, stops))
    return np.asarray((opened - closed).cumsum()[:count] > 0)
