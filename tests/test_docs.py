"""The manual's examples run as written, its links lead somewhere, and it lists every code."""

import ast
import re
import shlex
import shutil
import subprocess
import sys
from collections import defaultdict
from itertools import product
from pathlib import Path

import pytest

import pacroute
from tests.support.command import PROJECT, SAMPLES

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def commands(block):
    return [line for line in block.replace("\\\n", "").splitlines() if "pacroute" in line.split()]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda p: p.name)
def test_the_examples_run(page, cli):
    shutil.copytree(SAMPLES, "sample_games")
    names = {}
    for language, block in blocks(page):
        if language == "python":
            exec(block, names)
            continue
        for command in commands(block):
            if re.search(r"[|<>*]", command):
                shell_function = f'pacroute() {{ {shlex.quote(sys.executable)} -m pacroute "$@"; }}'
                script = f"set -o pipefail; {shell_function}; {command}"
                subprocess.run(["bash", "-c", script], check=True, capture_output=True)
            else:
                result = cli(*shlex.split(command, comments=True)[1:])
                assert result.code == 0, f"{command}\n{result.err}"


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\]\((docs/[^)#]+\.md)", PAGES[0].read_text()))
    assert listed == {str(Path("docs", page.name)) for page in PAGES[1:]}


def test_the_library_page_has_every_public_name():
    named = re.findall(r"`(\w+)", prose(PROJECT / "docs/library.md"))
    assert not set(pacroute.__all__) - set(named)


def nodes(tree, kind):
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def last_name(node):
    """`c` of `a.b.c`."""
    return getattr(node, "attr", None) or getattr(node, "id", None)


def parameters(definition):
    """Of a function, or of a class with fields or an `__init__`."""
    if isinstance(definition, ast.FunctionDef):
        return [each.arg for each in definition.args.args if each.arg not in ("self", "cls")]
    for member in definition.body:
        if getattr(member, "name", None) == "__init__":
            return parameters(member)
    return [last_name(each.target) for each in definition.body if isinstance(each, ast.AnnAssign)]


class Codes:
    """Finds codes by following each argument for a parameter `code` back to its literals.

    It raises on an argument that it cannot follow, so that no code goes unseen.
    """

    def __init__(self, sources):
        self.modules = [ast.parse(source) for source in sources]
        self.definitions = defaultdict(list)
        for module in self.modules:
            for definition in nodes(module, ast.FunctionDef | ast.ClassDef):
                self.definitions[definition.name].append((module, definition))

    def found(self):
        """Each code, paired with "error" or "warning"."""
        return {
            (code, "warning" if "warn" in last_name(call.func).lower() else "error")
            for module in self.modules
            for call, argument in self.arguments("code", module)
            if ast.unparse(call.func) != "warnings.warn"  # Python's, not ours
            for code in self.values(argument, module)
        }

    def named(self, name, module):
        """The module's own definitions of a name, or else everybody's."""
        everywhere = self.definitions.get(name, [])
        return [pair for pair in everywhere if pair[0] is module] or everywhere

    def signatures(self, name, module):
        for home, definition in self.named(name, module):
            if own := parameters(definition):
                yield own
            else:
                for base in getattr(definition, "bases", ()):
                    yield from self.signatures(last_name(base), home)

    def arguments(self, parameter, module):
        """What the module's calls pass for a parameter of this name."""
        for call in nodes(module, ast.Call):
            names = [last_name(call.func)]
            if names == ["__init__"]:  # of super()
                owner = innermost(ast.ClassDef, call, module)
                names = [last_name(base) for base in owner.bases]
            for signature in (each for name in names for each in self.signatures(name, module)):
                given = dict(zip(signature, call.args, strict=False))
                given |= {keyword.arg: keyword.value for keyword in call.keywords}
                if parameter in signature and parameter in given:
                    yield call, given[parameter]

    def values(self, node, module, item=None):
        """The texts that an expression can be, or its `item` if it is a tuple."""
        match node:
            case ast.Constant(str(text)):
                return {text}
            case ast.IfExp(_, one, other):
                return self.values(one, module, item) | self.values(other, module, item)
            case ast.Tuple(items) if item is not None:
                return self.values(items[item], module)
            case ast.JoinedStr(parts):
                return set(map("".join, product(*(self.values(p, module) for p in parts))))
            case ast.FormattedValue(value):
                return self.values(value, module)
            case ast.Call(ast.Attribute(value, "lower")):
                return {text.lower() for text in self.values(value, module)}
            case ast.Attribute(_, "code"):  # of a problem that was made elsewhere
                return set()
            case ast.Name("code") if "code" in parameters(innermost(ast.FunctionDef, node, module)):
                return set()  # the callers give it
        origins = list(self.origins(node, module, item))
        assert origins, f"cannot tell which code {ast.unparse(node)} is"
        return set().union(*(self.values(*origin) for origin in origins))

    def origins(self, node, module, item):
        """What a call returns, what a variable is assigned, or what a parameter or field gets."""
        if isinstance(node, ast.Call):
            for home, function in self.named(last_name(node.func), module):
                yield from ((each.value, home, item) for each in nodes(function, ast.Return))
            return
        name = last_name(node)
        for assignment in nodes(innermost(ast.FunctionDef, node, module), ast.Assign):
            target = assignment.targets[0]
            unpacked = [last_name(each) for each in getattr(target, "elts", ())]
            if name in unpacked:
                yield assignment.value, module, unpacked.index(name)
            elif name == last_name(target):
                yield assignment.value, module, item
        if name != "code":
            yield from ((argument, module, item) for _, argument in self.arguments(name, module))


def innermost(kind, node, module):
    return [each for each in nodes(module, kind) if node in ast.walk(each)][-1]


def test_the_codes_page_lists_what_the_source_can_produce_and_nothing_else():
    found = Codes(path.read_bytes() for path in (PROJECT / "src").rglob("*.py")).found()
    # The verifier makes this one as an error, and `check` passes it on as a warning.
    found = {(code, "warning" if code == "wrong-distance" else kind) for code, kind in found}
    rows = re.findall(r"^\| `(.+?)` \| (.+?) \| \S", prose(PROJECT / "docs/codes.md"), re.MULTILINE)
    listed = {(code, kind) for code, kinds in rows for kind in kinds.split(", ")}
    assert not found - listed, "missing from the page"
    assert not listed - found, "not in the source"
    assert len(dict(rows)) == len(rows), "a code has two rows"


DECLARATIONS = """
class Problem:
    def __init__(self, code, message): ...
class Error(Problem): ...
def warn(code, message): ...
"""


def test_codes_are_found_however_they_are_built():
    uses = """
class Usage(Error):
    def __init__(self, message):
        super().__init__("inherited", message)
def at(cell, code):
    return Error(code, "")
def fault():
    return "returned", ""
def missing(noun):
    return Error(f"no-{noun.lower()}", "")
def work(x):
    warn(code="warned", message="")
    at(0, "this" if x else "that")
    code, message = fault()
    missing("Mouse")
    raise Error(code, message)
"""
    errors = {(code, "error") for code in ("inherited", "this", "that", "returned", "no-mouse")}
    assert Codes([DECLARATIONS, uses]).found() == {*errors, ("warned", "warning")}


def test_a_code_that_cannot_be_followed_is_not_passed_over():
    with pytest.raises(AssertionError, match="cannot tell"):
        Codes([DECLARATIONS, "def work(x): warn(CODES[x], '')"]).found()
