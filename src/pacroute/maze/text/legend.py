"""What each symbol means. Where two meanings are likely, this refuses and names the option."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pacroute.errors import PacrouteError, quoted, warn
from pacroute.maze.text.sheet import Sheet, first_cell
from pacroute.settings.table import MazeReadOptions

WALLS = "#%█"
STARTS, GOALS = "MSAPR", "CGBEFT"
DIGITS = frozenset("01")

_HALLWAYS = frozenset(". ")
_MOVING_AI_WALLS, _MOVING_AI_HALLWAYS = frozenset("@OTW"), frozenset(".GS")
_BERKELEY_GHOSTS = frozenset("G1234")
_BERKELEY_SYMBOLS = frozenset("%.o " + STARTS + STARTS.lower()) | _BERKELEY_GHOSTS
_MOST_SYMBOLS_LISTED = 6

MOUSE, CHEESE = "M", "C"


@dataclass(frozen=True, kw_only=True)
class Legend:
    """The symbols of one maze, by meaning. With `is_binary`, either 0 or 1 is a wall too."""

    walls: set[str]
    hallways: set[str]
    starts: set[str]
    goals: set[str]
    is_binary: bool = False


def moving_ai_legend(sheet: Sheet, options: MazeReadOptions) -> Legend:
    """The format has no marks: its G is ground, its S swamp and its T a tree."""
    unnamed = sheet.present - options.named_symbols
    return _checked(sheet, options, unnamed & _MOVING_AI_WALLS, unnamed & _MOVING_AI_HALLWAYS)


def choose_legend(sheet: Sheet, options: MazeReadOptions, is_lay_file: bool, file: str) -> Legend:
    """The options' meanings, and for the other symbols the usual ones."""
    unnamed = sheet.present - options.named_symbols
    starts = set() if options.start_symbol else _letters(unnamed, STARTS)
    if _is_berkeley(unnamed, options, is_lay_file):
        if ghosts := unnamed & _BERKELEY_GHOSTS:
            place = sheet.drawing.place(first_cell(sheet.holds(ghosts)))
            message = "The ghosts of this Berkeley layout are ignored: the path may pass them."
            warn("ghosts", f"{message} Give --wall G to go round them.", file, *place)
        return _checked(sheet, options, {"%"}, unnamed - starts - set("%."), starts, {"."})
    goals = set() if options.goal_symbol else _letters(unnamed, GOALS)
    hallways = unnamed & _HALLWAYS
    if sheet.thin_walls is not None:
        return _checked(sheet, options, set(), hallways, starts, goals)

    walls = _commonest(sheet, unnamed & set(WALLS))
    digits = set() if walls else unnamed & DIGITS
    is_binary = False
    if DIGITS & set(options.wall):
        hallways |= digits
    elif DIGITS & set(options.hallway) or (len(digits) == 1 and hallways and not options.wall):
        walls |= digits
    elif digits and not options.wall:
        hallways, is_binary = hallways | {"0"}, True
    elif not walls and not options.wall:
        walls = _assumed_wall(sheet, unnamed - hallways - starts - goals, file)
    legend = _checked(sheet, options, walls, hallways, starts, goals, is_binary)
    _require_one_kind_of_hallway(sheet, hallways)
    return legend


def frame_symbol(sheet: Sheet) -> str | None:
    """The symbol that runs round the maze, but for a few gaps, if one does."""
    symbols = sheet.symbols
    if min(symbols.shape) < 3 or len(set(symbols[[0, 0, -1, -1], [0, -1, 0, -1]].tolist())) > 1:
        return None
    border = np.concatenate((symbols[0], symbols[-1], symbols[1:-1, 0], symbols[1:-1, -1]))
    gaps = np.count_nonzero(border != border[0])
    return chr(border[0]) if gaps <= max(2, len(border) // 10) else None


def listed(symbols: Iterable[str]) -> str:
    """Symbols for a message."""
    names = [quoted(symbol) for symbol in sorted(symbols)]
    more = " and more" if len(names) > _MOST_SYMBOLS_LISTED else ""
    return ", ".join(names[:_MOST_SYMBOLS_LISTED]) + more


def _is_berkeley(unnamed: set[str], options: MazeReadOptions, is_lay_file: bool) -> bool:
    """There a dot is food and G a ghost; elsewhere a dot is a hallway and G the goal."""
    if not ("." in unnamed and unnamed <= _BERKELEY_SYMBOLS) or options.goal_symbol:
        return False
    return (is_lay_file and "P" in unnamed) or (unnamed >= set("% ") and "G" not in unnamed)


def _letters(symbols: set[str], letters: str) -> set[str]:
    return symbols & {*letters, *letters.lower()}


def _commonest(sheet: Sheet, symbols: set[str]) -> set[str]:
    if len(symbols) < 2:
        return symbols
    return {max(sorted(symbols), key=lambda symbol: int(sheet.holds(symbol).sum()))}


def _assumed_wall(sheet: Sheet, unknown: set[str], file: str) -> set[str]:
    """The one symbol that is unknown, if it also frames the maze."""
    symbol = frame_symbol(sheet)
    if symbol is None or unknown != {symbol} or sheet.present.isdisjoint(_HALLWAYS):
        return set()
    warn_of_assumed_wall(sheet, symbol, "it runs round the maze", file)
    return unknown


def warn_of_assumed_wall(sheet: Sheet, symbol: str, reason: str, file: str) -> None:
    """Say that a wall was told from the maze's shape."""
    message = f"{quoted(symbol)} is taken for the wall, since {reason}. Give --wall to settle it."
    warn("assumed-wall", message, file, *sheet.drawing.place(first_cell(sheet.holds(symbol))))


def _require_one_kind_of_hallway(sheet: Sheet, hallways: set[str]) -> None:
    if len(hallways) > 1:
        rarest = min(sorted(hallways), key=lambda symbol: int(sheet.holds(symbol).sum()))
        raise sheet.error_at(
            first_cell(sheet.holds(rarest)),
            "ambiguous-symbols",
            f"Each of {listed(hallways)} could be the hallway. Give "
            f"--open {quoted(''.join(sorted(hallways)))} if all are, or name the others "
            "with --wall or --goal-symbol.",
        )


def _checked(
    sheet: Sheet,
    options: MazeReadOptions,
    walls: Iterable[str],
    hallways: Iterable[str],
    starts: Iterable[str] = (),
    goals: Iterable[str] = (),
    is_binary: bool = False,
) -> Legend:
    """The legend with the options' symbols added. Raises if any symbol is left over."""
    unnamed = sheet.present - options.named_symbols
    legend = Legend(
        walls=unnamed.intersection(walls) | set(options.wall),
        hallways=unnamed.intersection(hallways) | set(options.hallway),
        starts=unnamed.intersection(starts) | set(options.start_symbol),
        goals=unnamed.intersection(goals) | set(options.goal_symbol),
        is_binary=is_binary,
    )
    unknown = unnamed.difference(walls, hallways, starts, goals, DIGITS if is_binary else ())
    if unknown:
        raise _unknown_symbol(sheet, unknown)
    return legend


def _unknown_symbol(sheet: Sheet, unknown: set[str]) -> PacrouteError:
    cell = first_cell(np.isin(sheet.symbols, [ord(symbol) for symbol in unknown]))
    symbol = sheet.symbol_at(cell)
    others = f" (also unknown: {listed(unknown - {symbol})})" if len(unknown) > 1 else ""
    return sheet.error_at(
        cell,
        "unknown-symbol",
        f"The symbol {quoted(symbol)} is unknown{others}. Correct it, or say what it is with "
        "--wall, --open, --start-symbol or --goal-symbol.",
    )
