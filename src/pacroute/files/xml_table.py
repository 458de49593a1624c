"""XML's elements as a table with a row for each, and the tree worked out for all at once."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

import numpy as np

from pacroute.files.escaping import from_xml_safe
from pacroute.files.limits import NESTING
from pacroute.files.xml_tags import Tags, attributes_in, texts_in
from pacroute.model.arrays import Bools, Indices, Objects, coded, objects

NONE = -1
"""In place of an element's index."""


class ElementTable:
    """Elements in the order in which they begin.

    codes: where each one's name stands among the distinct `names`, `tags` and `prefixes`.
    stops: the first element after each that is not within it.
    holders: the parents, but NONE for the skipped and the wanted, which are nobody's children.
    """

    def __init__(self, text: str, found: Tags) -> None:
        self._text, self.starts, self.lines = text, found.starts, found.lines
        heads, self._head_codes = coded(found.heads)
        self._heads = objects(heads)
        self.names, name_codes = coded([head.split(None, 1)[0].rstrip("/") for head in heads])
        self.codes = name_codes[self._head_codes]
        self.prefixes = [name.rpartition(":")[0] for name in self.names]
        self.tags = [name.rpartition(":")[2] for name in self.names]
        self._dropped_tags: set[str] = set()
        self._is_skipped, self._is_wanted = np.zeros((2, len(self)), bool)

        lengths = np.fromiter(map(len, heads), np.intp)[self._head_codes] + len("<>")
        self._text_starts = self.starts + lengths
        self._is_one_tag = np.array([head[-1] == "/" for head in heads], bool)[self._head_codes]
        ends = np.append(found.ends, self._text_starts[self._is_one_tag])
        self._work_out_tree(np.sort(ends, kind="stable"))

    def _work_out_tree(self, ends: Indices) -> None:
        """Elements that are still open count as ending after all the others."""
        count, ends_before = len(self), ends.searchsorted(self.starts, "right")
        self.depths = np.arange(count) - ends_before
        # At each depth, the elements end in the order in which they begin.
        starts_before = np.bincount(ends_before, minlength=count)[:count].cumsum()
        by_depth = _by_depth(self.depths)
        ends_by_depth = _by_depth(starts_before - np.arange(count) - 1)
        self._end_order = np.empty(count, np.intp)
        self._end_order[by_depth] = ends_by_depth
        self.has_ended = self._end_order < len(ends)
        self.stops = starts_before[self._end_order]
        self._text_stops = np.append(ends, 0)[self._end_order.clip(max=len(ends))]
        # Its parent is the last before it that lies one level higher.
        places = self.depths[by_depth] * count + by_depth
        self.parents = np.empty(count, np.intp)
        self.parents[by_depth] = by_depth[np.searchsorted(places, places - count) - 1]
        self.parents[:1] = NONE
        self.holders = self.parents.copy()

    def __len__(self) -> int:
        return len(self.starts)

    def among(self, words: Sequence[str], chosen: Collection[str], at: Indices | slice) -> Bools:
        """Which elements have one of the chosen `tags`, or `prefixes`."""
        return np.array([word in chosen for word in words], bool).take(self.codes[at])

    def tagged(self, tags: Collection[str]) -> Indices:
        """The elements with one of these tags."""
        return np.flatnonzero(self.among(self.tags, tags, slice(None)))

    def check_depth(self) -> None:
        """Raise past the limit, beyond which the tree is not sound."""
        for at in np.flatnonzero(self.depths >= NESTING.most)[:1]:
            raise NESTING.error(int(self.lines[at]))

    def skip(self, tags: Collection[str]) -> None:
        """Pass over the elements with these tags, and all that is within them."""
        at = self.tagged(tags)
        self._is_skipped = _covered(at, self.stops[at], len(self))
        self.holders[self._is_skipped] = NONE
        self._dropped_tags.update(tags)

    def want(self, tags: Collection[str]) -> None:
        """Take the elements with these tags from their parents."""
        at = self.tagged(tags)
        self._dropped_tags.update(tags)
        self.want_too(at[~self._is_skipped[at]])

    def want_too(self, at: Indices) -> None:
        """Take these from their parents."""
        self._is_wanted[at], self.holders[at] = True, NONE
        for derived in ("has_children", "_tops") if len(at) else ():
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

    def unfinished(self) -> Tags:
        """The tags that the next table needs: no skipped or wanted element's that has ended."""
        is_finished = self._is_wanted & self.has_ended
        kept = np.flatnonzero(~(is_finished[self._tops] | (self._is_skipped & self.has_ended)))
        ends = self._text_stops[kept[self.has_ended[kept] & ~self._is_one_tag[kept]]]
        heads = self._heads[self._head_codes[kept]].tolist()
        return Tags(heads, self.starts[kept], self.lines[kept], np.sort(ends))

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

    def texts(self, at: Indices | list[int]) -> list[str]:
        """All the text within each of some elements, without padding."""
        spans = zip(self._text_starts[at].tolist(), self._text_stops[at].tolist(), strict=True)
        contents = [self._text[start:stop] for start, stop in spans]
        texts = list(map(str.strip, texts_in(contents, self._dropped_tags)))
        return list(map(from_xml_safe, texts)) if "_x" in "".join(texts) else texts

    def attributes(self, at: Indices, names: Sequence[str]) -> Objects:
        """For each name a row with its value in each of some elements, or None."""
        heads, codes = np.unique(self._head_codes[at], return_inverse=True)
        found = attributes_in(self._heads[heads].tolist())
        return np.array([objects([each.get(name) for each in found]) for name in names])[:, codes]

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


def _covered(starts: Indices, stops: Indices, count: int) -> Bools:
    """Which places lie in one of these ranges."""
    opened, closed = (np.bincount(each, minlength=count + 1) for each in (starts, stops))
    return np.asarray((opened - closed).cumsum()[:count] > 0)
