"""Reads a step's output by the rules of GitHub's runner."""

import re
from urllib.parse import unquote


def commands(log):
    """Each as its name, its properties and its message."""
    found = []
    for line in re.split(r"\r\n|\r|\n", log):
        if command := re.fullmatch(r"\s*::([^ :]*) ?(.*?)::(.*)", line):
            pairs = (pair.partition("=") for pair in command[2].split(",") if pair)
            found.append(
                (command[1], {key: unquote(text) for key, _, text in pairs}, unquote(command[3]))
            )
        elif older := re.search(r"##\[(.*?)\]", line):
            found.append((older[1], {}, line))
    return found
