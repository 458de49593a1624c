"""From a Game or a Plan to files."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from io import BytesIO
from pathlib import PurePath
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pacroute.errors import UsageError
from pacroute.files.outputs import (
    PIPES,
    STANDARD_OUTPUT,
    Writer,
    bytes_of,
    check_paths,
    write_together,
)
from pacroute.formats.registry import Ability, Format, Output, format_named, format_names, format_of
from pacroute.model.game import Game
from pacroute.model.plan import Plan
from pacroute.model.rules import Rules
from pacroute.records.doubts import warn_of_image_elsewhere
from pacroute.run.split import part_path, split_missions, split_plan
from pacroute.run.stale_parts import warn_of_stale_parts
from pacroute.services import counted
from pacroute.settings.table import SETTINGS, WriteOptions, named


def choose_outputs(
    paths: Sequence[str], to: str | None, ability: Ability, fallback: str | None = None
) -> list[Output]:
    """Give each path its format: `to`, else its extension's, else `fallback`; `-` gets CSV.

    Among several paths, `to` is only for those whose extension names no format, if there are any.
    """
    if to and not paths:
        raise UsageError(
            f"{named('output_format')} names the format of an output. Add -o FILE, "
            "or -o - for a pipe."
        )
    some_unnamed = any(format_of(path) is None for path in paths)
    outputs = []
    for path in paths:
        known = format_of(path)
        if known and (some_unnamed or not to):
            name: str | None = known.name
        else:
            name = to or fallback or ("csv" if path == STANDARD_OUTPUT else None)
        if name is None:
            raise UsageError(
                f"The extension names no format. Use one of {format_names(ability)}, "
                f"or add {named('output_format')}."
            ).at(file=path)
        if name.lower() == "stops" and known and known.name == "xlsx":
            name = "stops-xlsx"
        outputs.append(Output(path, format_named(name, ability)))
    return outputs


def choose_stop_list(path: str | None) -> list[Output]:
    """The output of `--stops`, if it is given."""
    if path is not None and path not in PIPES and not path.lower().endswith((".csv", ".xlsx")):
        raise SETTINGS["stops"].refusal(path, "a path that ends in .csv or .xlsx")
    return [] if path is None else choose_outputs([path], "stops", "write_plan")


def choose_leftovers(path: str | None, rules: Rules) -> list[Output]:
    """The output of `--leftovers`, if it is given."""
    if path is not None and not (rules.partial or rules.skip_unreachable):
        raise UsageError(
            f"{named('leftovers')} is for a plan that may leave fruits. Add {named('partial')}."
        )
    return [] if path is None else choose_outputs([path], None, "write_game")


def check_outputs(
    outputs: Sequence[Output], inputs: Iterable[str | None], split: bool = False
) -> None:
    """Refuse, before any work, the outputs that `save` would refuse."""
    if split:
        _require_files(outputs)
    check_paths([output.path for output in outputs], inputs)


def save(
    subject: Game | Plan,
    outputs: Sequence[Output],
    options: WriteOptions,
    inputs: Iterable[str | None] = (),
) -> list[str]:
    """Write all the outputs or none, and return their paths.

    None may be one of the `inputs`. A game may replace its own file, but its plan may not.
    """
    own_file = subject.game.source.file if isinstance(subject, Plan) else None
    return save_files(writers(subject, outputs, options), outputs, options, [own_file, *inputs])


def save_files(
    files: Sequence[tuple[str, Writer]],
    outputs: Sequence[Output],
    options: WriteOptions,
    inputs: Sequence[str | None],
) -> list[str]:
    """`save`, for the `writers` of these outputs."""
    paths = [path for path, _ in files]
    check_paths(paths, inputs)  # a split names its files only now
    in_parts = [output for output in outputs if _has_parts(output, options)]
    warn_of_stale_parts(in_parts, kept=[*paths, *inputs])
    write_together(files)
    return paths


def writers(
    subject: Game | Plan, outputs: Sequence[Output], options: WriteOptions
) -> list[tuple[str, Writer]]:
    """Each file's path, and the function that fills it. This touches no disk."""
    warn_of_image_elsewhere(
        subject.game if isinstance(subject, Plan) else subject, options.background
    )
    ability = ability_to_write(subject)
    return [
        (path, partial(_write, part, format, ability, options))
        for path, format, part in _files(subject, outputs, options)
    ]


def _files(
    subject: Game | Plan, outputs: Sequence[Output], options: WriteOptions
) -> Iterator[tuple[str, Format, object]]:
    """Each file's path, its format, and what it holds."""
    if isinstance(subject, Game):
        if options.split:
            raise UsageError(
                f"Only a plan can be split by Pacman. Solve the game, or drop {named('split')}."
            )
        yield from ((path, format, subject) for path, format in outputs)
        return
    if options.split:
        _require_files(outputs)
    plans = split_plan(subject) if options.split else {}
    flights = split_missions(subject) if has_missions(outputs) else {}
    for output in outputs:
        path, format = output
        parts = flights if format.is_mission else plans
        if _has_parts(output, options):
            yield from ((part_path(path, label), format, part) for label, part in parts.items())
        elif not format.is_mission:
            yield path, format, subject
        elif len(flights) == 1:
            yield path, format, next(iter(flights.values()))
        else:
            raise UsageError(
                f"A pipe takes one mission, and this plan has {counted(len(flights), 'mission')}. "
                f"Name their files with {named('output', f'NAME{format.extensions[0]}')}."
            )


def _has_parts(output: Output, options: WriteOptions) -> bool:
    """Whether its path is only what the names of its files begin and end with."""
    return (options.split or output.format.is_mission) and output.path not in PIPES


def has_missions(outputs: Sequence[Output]) -> bool:
    """Whether the plan will have to be one that a drone can fly."""
    return any(output.format.is_mission for output in outputs)


def render(subject: Game | Plan, format_name: str, options: WriteOptions) -> bytes:
    """The bytes that `save` would write. Missions come in a ZIP, named after the game."""
    format = format_named(format_name, ability := ability_to_write(subject))
    if not (format.is_mission and isinstance(subject, Plan)):
        return bytes_of(partial(_write, subject, format, ability, options))
    name = PurePath(subject.game.source.file or "game").stem + format.extensions[0]
    with ZipFile(packed := BytesIO(), "w") as archive:
        for path, write in writers(subject, [Output(name, format)], options):
            archive.writestr(ZipInfo(path), bytes_of(write), ZIP_DEFLATED)  # not dated by the clock
    return packed.getvalue()


def ability_to_write(subject: Game | Plan) -> Ability:
    """What a format must be able to do with this subject."""
    if not isinstance(subject, Game | Plan):
        raise TypeError(f"expected a Game or a Plan, not {type(subject).__name__}")
    return "write_plan" if isinstance(subject, Plan) else "write_game"


def _require_files(outputs: Sequence[Output]) -> None:
    if not outputs or any(output.path in PIPES for output in outputs):
        raise UsageError(
            f"{named('split')} writes a file for each Pacman. "
            f"Name them with {named('output', 'FILE')}."
        )


def _write(
    subject: object, format: Format, ability: Ability, options: WriteOptions, stream: BinaryIO
) -> None:
    format.load(ability)(subject, stream, options)
