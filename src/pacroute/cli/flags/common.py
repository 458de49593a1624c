"""Single flags that many commands have, and `--strict` with `--allow`."""

from typing import Annotated

from typer import Argument, Option

from pacroute.settings.table import Strictness

GamePath = Annotated[
    str, Argument(metavar="GAME", help="The game's file, or - for standard input.")
]
ToFormat = Annotated[
    str | None, Option("--to", metavar="FORMAT", help="The output's format, whatever its name.")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object, on failure too.")]
Seed = Annotated[int, Option(min=0, metavar="N", help="The same seed gives the same result.")]


def strictness_flags(
    strict: Annotated[bool, Option("--strict", help="Make every warning an error.")] = False,
    allow: Annotated[
        list[str] | None,
        Option(metavar="CODE", help="A warning that --strict accepts. Repeatable."),
    ] = None,
) -> Strictness:
    """Which warnings fail the run."""
    return Strictness(strict=strict, allow=tuple(allow or ()))
