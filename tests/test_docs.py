"""Every command and example in the README and the docs runs as written."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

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


@every_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\]\((docs/[^)#]+\.md)", PAGES[0].read_text()))
    assert listed == {str(Path("docs", page.name)) for page in PAGES[1:]}
