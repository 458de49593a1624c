"""From a Game or a Plan to files."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import BinaryIO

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
from pacroute.records.doubts import warn_of_image_elsewhere
from pacroute.run.split import part_path, split_plan
from pacroute.run.stale_parts import warn_of_stale_parts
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
    if options.split:
        warn_of_stale_parts(outputs, kept=[*paths, *inputs])
    write_together(files)
    return paths


def writers(
    subject: Game | Plan, outputs: Sequence[Output], options: WriteOptions
) -> list[tuple[str, Writer]]:
    """Each file's path, and the function that fills it. This touches no disk."""
    warn_of_image_elsewhere(
        subject.game if isinstance(subject, Plan) else subject, options.background
    )
    if not options.split:
        return [(path, partial(_write, subject, format, options)) for path, format in outputs]
    if not isinstance(subject, Plan):
        raise UsageError(
            f"Only a plan can be split by Pacman. Solve the game, or drop {named('split')}."
        )
    _require_files(outputs)
    parts = split_plan(subject)
    return [
        (part_path(path, label), partial(_write, part, format, options))
        for path, format in outputs
        for label, part in parts.items()
    ]


def render(subject: Game | Plan, format_name: str, options: WriteOptions) -> bytes:
    """The bytes that `save` would write."""
    format = format_named(format_name, ability_to_write(subject))
    return bytes_of(partial(_write, subject, format, options))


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


def _write(subject: Game | Plan, format: Format, options: WriteOptions, stream: BinaryIO) -> None:
    format.load(ability_to_write(subject))(subject, stream, options)
