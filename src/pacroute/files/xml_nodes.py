"""XML as a stream of elements, many at a time, that know their lines.

Expat never opens a file or a connection by itself, and with no DTD there are no entities to
expand. Prefixes are not resolved, since Earth opens files that forget to declare them.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pacroute.errors import PacrouteError, quoted
from pacroute.files.limits import OPEN_ELEMENTS
from pacroute.files.xml_table import NONE, ElementTable
from pacroute.files.xml_tags import TagFinder, Tags
from pacroute.model.arrays import Bools, Indices, Objects, objects
from pacroute.settings.table import named


class Node(NamedTuple):
    """One element, for what is too rare or too varied to be read as a column."""

    table: ElementTable
    at: int

    @property
    def tag(self) -> str:
        """Its name, without the prefix."""
        return self.table.tags[self.table.codes[self.at]]  # type: ignore[no-any-return]

    @property
    def line(self) -> int:
        """Where it begins."""
        return int(self.table.lines[self.at])

    @property
    def start(self) -> int:
        """Where it begins in the text."""
        return int(self.table.starts[self.at])

    @property
    def depth(self) -> int:
        """The root's is 0."""
        return int(self.table.depths[self.at])

    @property
    def parent(self) -> "Node | None":
        """The element round it."""
        at = int(self.table.parents[self.at])
        return None if at == NONE else Node(self.table, at)

    @property
    def children(self) -> list["Node"]:
        """Those right within it, but for the wanted and the skipped ones."""
        return [Node(self.table, at) for at in self.table.children(self.at)]

    @property
    def text(self) -> str:
        """All the text within, without padding."""
        return self.table.texts([self.at])[0]

    def find_all(self, tag: str) -> list["Node"]:
        """The children with this tag."""
        return [child for child in self.children if child.tag == tag]

    def text_of(self, tag: str) -> str:
        """The text of the first child with this tag, if there is one."""
        return next((child.text for child in self.children if child.tag == tag), "")

    def descendants(self) -> Iterator["Node"]:
        """All that is within, in the file's order."""
        for child in self.children:
            yield child
            yield from child.descendants()


class Nodes:
    """Some elements, as columns. `rows` tells for each which of the numbered ones it lies in."""

    def __init__(self, table: ElementTable, at: Indices, rows: Indices | None = None) -> None:
        self._table, self.at = table, at
        self.rows = np.arange(len(at)) if rows is None else rows

    def __len__(self) -> int:
        return len(self.at)

    def __iter__(self) -> Iterator[Node]:
        return (Node(self._table, at) for at in self.at.tolist())

    def __getitem__(self, chosen: Bools | Indices | slice) -> "Nodes":
        return Nodes(self._table, self.at[chosen], self.rows[chosen])

    def __or__(self, other: "Nodes") -> "Nodes":
        """Both, in the file's order."""
        at, rows = np.append(self.at, other.at), np.append(self.rows, other.rows)
        return Nodes(self._table, at, rows)[np.argsort(at, kind="stable")]

    def numbered(self) -> "Nodes":
        """The same, each as a row of its own."""
        return Nodes(self._table, self.at)

    @property
    def lines(self) -> Indices:
        """Where each begins."""
        return self._table.lines[self.at]

    def tags(self, worded: Callable[[str], str] = str) -> Objects:
        """Their names without prefixes, or what a function makes of those."""
        return objects(map(worded, self._table.tags))[self._table.codes[self.at]]

    def are(self, *tags: str) -> Bools:
        """Which have one of these tags."""
        return self._table.among(self._table.tags, tags, self.at)

    def have_prefix(self, *prefixes: str) -> Bools:
        """Which have one of these prefixes."""
        return self._table.among(self._table.prefixes, prefixes, self.at)

    def have_children(self) -> Bools:
        """Which have elements within them."""
        return self._table.has_children[self.at]

    def attributes(self, *names: str) -> Objects:
        """For each name a row with its value in each element, or None."""
        return self._table.attributes(self.at, names)

    def texts(self) -> Objects:
        """All the text within each, without padding."""
        return objects(self._table.texts(self.at))

    def text_of(self, tag: str) -> Objects:
        """For each, the text of its first child with this tag, if there is one."""
        found = self.numbered().children(tag)
        rows, firsts = np.unique(found.rows, return_index=True)
        texts = np.full(len(self), "", object)
        texts[rows] = found[firsts].texts()
        return texts

    def parents(self) -> "Nodes":
        """The element round each. The root stands for its own."""
        return Nodes(self._table, self._table.parents[self.at].clip(0), self.rows)

    def children(self, *tags: str) -> "Nodes":
        """Those with these tags, or all, in the file's order; no wanted or skipped ones."""
        if not len(self):
            return self
        table = self._table
        at = table.tagged(tags) if tags else np.arange(len(table))
        row_of = np.full(len(table) + 1, NONE)  # the last place is that of NONE
        row_of[self.at] = self.rows
        rows = row_of[table.holders[at]]
        return Nodes(table, at, rows)[rows != NONE]

    def opened(self, is_holder: Callable[["Nodes"], Bools]) -> "Nodes":
        """These, with each holder replaced by its children, at any depth."""
        if not (holds := is_holder(self)).any():
            return self
        return self[~holds] | self[holds].children().opened(is_holder)


def read_nodes(
    text: str,
    roots: Sequence[str],
    wanted: Collection[str],
    skipped: Collection[str] = (),
    are_wanted_too: Callable[[Nodes], Bools] | None = None,
) -> Iterator[Nodes]:
    """Yield the elements whose tag is `wanted`, in the order in which they end, and forget them.

    roots: the tags that the outermost element may have; the first names the format.
    skipped: tags of elements to pass over, with all that is within them.
    are_wanted_too: judges by their content the elements that lie in no wanted one.
    """
    finder, kept = TagFinder(text), 0
    parts: list[Tags] = []

    def sorted_out() -> ElementTable:
        table = ElementTable(text, Tags.joined(parts))
        _require_root(table, roots)
        table.check_depth()
        table.skip(skipped)
        table.want(wanted)
        if are_wanted_too and len(others := table.outside_wanted()):
            table.want_too(others[are_wanted_too(Nodes(table, others))])
        for at in np.flatnonzero(table.held_counts() > OPEN_ELEMENTS.most)[:1]:
            raise OPEN_ELEMENTS.error(int(table.lines[at]))
        return table

    for tags in finder:
        parts.append(tags)
        # Where many are kept, to work them all out again for each chunk would take ages.
        if finder.is_done or sum(len(part.heads) for part in parts) > 2 * kept:
            table = sorted_out()
            if finder.fault:  # only now, since a fault that comes earlier is the one to tell
                raise finder.fault
            yield Nodes(table, table.finished())
            parts[:] = [table.unfinished()]
            kept = len(parts[0].heads)


def _require_root(table: ElementTable, roots: Sequence[str]) -> None:
    if len(table) and (root := Node(table, 0)).tag not in roots:
        message = (
            f"This is no {roots[0].upper()}: its outermost element is {quoted(table.names[0])}. "
            f"Give the right file, or name its format with {named('format')}."
        )
        raise PacrouteError("wrong-format", message, line=root.line)
