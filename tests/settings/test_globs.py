import subprocess

import pytest

from pacroute.settings.globs import Glob
from tests.support.programs import find_program

PATHS = [
    "a.csv",
    "games/a.csv",
    "games/park 1.kml",
    "games/drafts/a.csv",
    "games/drafts/old/b.csv",
    "x/games/a.csv",
]
PATTERNS = [
    "*.csv",
    "a.csv",
    "games/*.csv",
    "games/park*",
    "games/drafts",
    "drafts/",
    "games/drafts/**",
    "**/old/*",
    "games/**/a.csv",
    "*/games",
    "g?mes/[ab].csv",
    "park",
    "/a.csv",
    "/games/drafts",
    "games/[^a]*",
    "games/*/a.csv",
]


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_glob_picks_what_git_would_ignore(tmp_path, pattern):
    git = find_program("git")
    subprocess.run([git, "init", "-q"], cwd=tmp_path, check=True)
    (tmp_path / ".gitignore").write_text(pattern)
    ignored = subprocess.run(
        [git, "check-ignore", *PATHS], cwd=tmp_path, capture_output=True, text=True
    )
    glob = Glob(pattern, str(tmp_path))
    assert [
        path for path in PATHS if glob.matches(str(tmp_path / path))
    ] == ignored.stdout.splitlines()


@pytest.mark.parametrize(
    ("pattern", "path", "is_picked"),
    [
        ("./a.csv", "/top/here/a.csv", True),
        ("./a.csv", "/top/here/sub/a.csv", False),
        ("../games/*", "/top/games/a.csv", True),
        ("games/*", "/top/games/a.csv", False),
        ("{a,b}/{c,d}*", "/top/here/b/c.csv", True),
        ("{a,b}/{c,d}*", "/top/here/b/a.csv", False),
        ("/top/here/a*", "/top/here/a.csv", True),
        ("top", "/top/here/a.csv", False),
        ("day [2].csv", "/top/here/day [2].csv", True),
        (r"games\park*", "/top/here/games/park.csv", True),
    ],
)
def test_a_glob_starts_at_its_folder(pattern, path, is_picked):
    assert Glob(pattern, "/top/here").matches(path) is is_picked
