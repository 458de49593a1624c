"""The patterns that pick games: those of `exclude`, and the names of a settings file's tables."""

import os
import re
from fnmatch import fnmatch
from pathlib import PurePath

WILDCARD = re.compile(r"[*?[]")
_ANY_FOLDERS = "**"


class Glob:
    """As in .gitignore: a pattern with no slash is a name at any depth, and any other starts at
    `folder`. `*` stays within a name, `**` crosses folders, and a folder stands for all below it.
    """

    def __init__(self, pattern: str, folder: str) -> None:
        text = pattern.replace("\\", "/").rstrip("/")
        parts = PurePath(text).parts
        self._is_name = len(parts) == 1 and "/" not in text and text != os.pardir
        self._parts: tuple[str, ...] = (_ANY_FOLDERS, text) if self._is_name else ()
        if not self._is_name:
            fixed = next((i for i, part in enumerate(parts) if WILDCARD.search(part)), len(parts))
            folder, self._parts = os.path.join(folder, *parts[:fixed]), parts[fixed:]
        self.base = os.path.abspath(folder)
        self._prefix = os.path.normcase(os.path.join(self.base, ""))

    def matches(self, path: str) -> bool:
        """Whether the pattern picks this file or folder."""
        whole = os.path.normcase(os.path.join(os.path.abspath(path), ""))
        if whole.startswith(self._prefix):
            return self._fits(whole.removeprefix(self._prefix).split(os.sep)[:-1])
        return self._is_name and self._fits([os.path.basename(path)])

    def _fits(self, names: list[str]) -> bool:
        used = {0}  # how many names the parts so far can stand for
        for part in self._parts:
            if part == _ANY_FOLDERS:
                used = set(range(min(used), len(names) + 1))
            else:
                used = {n + 1 for n in used if n < len(names) and _is_like(names[n], part)}
            if not used:
                return False
        return True


def _is_like(name: str, part: str) -> bool:
    return name == part or fnmatch(name, part)  # `day [2].csv` is also just that name
