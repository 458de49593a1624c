"""The flags that say how to solve a game."""

from functools import partial
from typing import Annotated

from typer import Option

from pacroute.settings.table import SolveOptions

_Rule = partial(Option, rich_help_panel="Rules")
_Search = partial(Option, rich_help_panel="Search")

StartTime = Annotated[
    str,
    _Rule(metavar="ISO|now", help="When all Pacmans set off. With no zone it is UTC."),
]
ReturnHome = Annotated[bool, _Rule("--return-home", help="Each Pacman ends where it began.")]
Dwell = Annotated[
    float, _Rule(metavar="S", help="Seconds at each fruit; a Dwell column overrides it.")
]
Clearance = Annotated[float, _Rule(metavar="M", help="Metres to keep from every zone.")]
SkipUnreachable = Annotated[
    bool, _Rule("--skip-unreachable", help="Leave out the fruits that nobody can reach.")
]


def solving_flags(
    start_time: StartTime = "2000-01-01T00:00:00Z",
    return_home: ReturnHome = False,
    dwell: Dwell = 0.0,
    clearance: Clearance = 0.0,
    skip_unreachable: SkipUnreachable = False,
    optimize: Annotated[
        bool, _Search("--optimize", help="Search for a better plan than the greedy's.")
    ] = False,
    effort: Annotated[
        float | None, _Search(metavar="X", help="Multiplies the search's fixed amount of work.")
    ] = None,
    time_limit: Annotated[
        float | None, _Search(metavar="S", help="Stop the search by the clock instead.")
    ] = None,
    seed: Annotated[int, _Search(metavar="N", help="The same seed gives the same plan.")] = 0,
) -> SolveOptions:
    """How to solve a game."""
    from pacroute.settings.table import parse_start_time

    return SolveOptions(
        start_time=parse_start_time(start_time),
        return_home=return_home,
        dwell=dwell,
        clearance=clearance,
        skip_unreachable=skip_unreachable,
        optimize=optimize,
        effort=effort,
        time_limit=time_limit,
        seed=seed,
    )
