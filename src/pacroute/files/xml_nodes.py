"""XML as a stream of small trees that know their lines.

Expat never opens a file or a connection by itself, and with no DTD there are no entities to
expand. Prefixes are not resolved, since Earth opens files that forget to declare them.
"""

from collections.abc import Callable, Collection, Iterator
from xml.parsers import expat

from pacroute.errors import PacrouteError, quoted
from pacroute.files.escaping import from_xml_safe
from pacroute.files.limits import NESTING, OPEN_ELEMENTS
from pacroute.settings.table import named

_CHUNK_CHARS = 1 << 20


class Node:
    """An element. `tag` is without its `prefix`, and the root's `depth` is 0.

    Nodes inside a wanted one have no `parent`, so that no tree waits for the garbage collector.
    """

    __slots__ = ("attributes", "children", "depth", "line", "parent", "pieces", "prefix", "tag")

    def __init__(self, name: str, attributes: dict[str, str], line: int, depth: int) -> None:
        self.prefix, _, self.tag = name.rpartition(":")
        self.attributes, self.line, self.depth = attributes, line, depth
        self.parent: Node | None = None
        self.children: list[Node] = []
        self.pieces: list[str | Node] = []

    @property
    def text(self) -> str:
        """All the text within, without padding."""
        text = self._raw_text().strip()
        return from_xml_safe(text) if "_x" in text else text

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

    def _raw_text(self) -> str:
        return "".join([p if isinstance(p, str) else p._raw_text() for p in self.pieces])


def read_nodes(
    text: str,
    roots: Collection[str],
    wanted: Collection[str],
    skipped: Collection[str] = (),
    is_wanted_too: Callable[[Node], bool] = lambda node: False,
) -> Iterator[Node]:
    """Yield each element whose tag is `wanted`. Its parent does not keep it, which saves memory.

    roots: the tags that the outermost element may have; the first names the format.
    skipped: tags of elements to pass over, with all that is within them.
    is_wanted_too: judges by its content an element that lies in no wanted one.
    """
    trees = _Trees(roots, wanted, skipped, is_wanted_too, text)
    try:
        for start in range(trees.start, len(text), _CHUNK_CHARS):
            trees.parser.Parse(text[start : start + _CHUNK_CHARS], False)
            yield from trees.take()
        trees.parser.Parse("", True)
    except expat.ExpatError as error:
        message = (
            f"This is not well-formed XML ({expat.ErrorString(error.code)}). "
            "Mend it here, or export the file again."
        )
        line = error.lineno + trees.blank_lines
        raise PacrouteError("bad-xml", message, line=line, column=error.offset + 1) from None
    yield from trees.take()


class _Trees:
    def __init__(
        self,
        roots: Collection[str],
        wanted: Collection[str],
        skipped: Collection[str],
        is_wanted_too: Callable[[Node], bool],
        text: str,
    ) -> None:
        self._roots, self._wanted, self._skipped = roots, wanted, skipped
        self._is_wanted_too = is_wanted_too
        # XML allows nothing before its declaration, but pasted text often has a blank line.
        self.start = len(text) - len(text.lstrip())
        self.blank_lines = text.count("\n", 0, self.start)
        self._open: list[tuple[Node, int]] = []  # each with the count of nodes held before it
        self._held = self._skipped_depth = self._wanted_depth = 0
        self._done: list[Node] = []
        self.parser = expat.ParserCreate("utf-8")
        self.parser.buffer_text = True
        self.parser.StartDoctypeDeclHandler = self._refuse_dtd
        self.parser.StartElementHandler = self._begin
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._add_text

    def take(self) -> list[Node]:
        done, self._done = self._done, []
        return done

    def _refuse_dtd(self, name: str, system: str | None, public: str | None, inner: bool) -> None:
        if system or public or inner:
            message = "This XML has a DTD, whose entities are never read. Remove the <!DOCTYPE>."
            line = self.parser.CurrentLineNumber + self.blank_lines
            raise PacrouteError("xml-dtd", message, line=line)

    def _begin(self, name: str, attributes: dict[str, str]) -> None:
        line = self.parser.CurrentLineNumber + self.blank_lines
        if len(self._open) + self._skipped_depth >= NESTING.most:
            raise NESTING.error(line)
        if self._skipped_depth:
            self._skipped_depth += 1
            return
        node = Node(name, attributes, line, len(self._open))
        if not self._open and node.tag not in self._roots:
            message = (
                f"This is no {next(iter(self._roots)).upper()}: its outermost element is "
                f"{quoted(name)}. Give the right file, or name its format with {named('format')}."
            )
            raise PacrouteError("wrong-format", message, line=line)
        if node.tag in self._skipped:
            self._skipped_depth = 1
            return
        if self._open and not self._wanted_depth:
            node.parent = self._open[-1][0]
        self._wanted_depth += node.tag in self._wanted
        self._open.append((node, self._held))
        self._held += 1
        if self._held > OPEN_ELEMENTS.most:
            raise OPEN_ELEMENTS.error(line)

    def _end(self, name: str) -> None:
        if self._skipped_depth:
            self._skipped_depth -= 1
            return
        node, held_before = self._open.pop()
        parent = self._open[-1][0] if self._open else None
        if node.tag in self._wanted or (node.parent and self._is_wanted_too(node)):
            self._wanted_depth -= node.tag in self._wanted
            self._done.append(node)
            self._held = held_before
        elif parent:
            parent.children.append(node)
            parent.pieces.append(node)

    def _add_text(self, text: str) -> None:
        if not self._skipped_depth:
            self._open[-1][0].pieces.append(text)
