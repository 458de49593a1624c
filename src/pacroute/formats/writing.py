"""From a Game or a Plan to files."""

from collections.abc import Iterable, Sequence
from functools import partial
from io import BytesIO
from typing import BinaryIO, NamedTuple

from pacroute.errors import PacrouteError, UsageError
from pacroute.formats.registry import Ability, Format, format_named, format_names, format_of
from pacroute.formats.staging import STANDARD_OUTPUT, check_writable, is_same_file, write_together
from pacroute.formats.write_options import WriteOptions
from pacroute.model.game import Game
from pacroute.model.plan import Plan


class Output(NamedTuple):
    """A path, or `-` for standard output, and the format to write there."""

    path: str
    format: Format


def choose_outputs(
    paths: Sequence[str], to: str | None, ability: Ability, fallback: str | None = None
) -> list[Output]:
    """Give each path its format: `to`, else its extension's, else `fallback`; `-` gets CSV.

    Among several paths, `to` is only for those whose extension names no format, if there are any.
    """
    if to and not paths:
        raise UsageError("--to names the format of an output. Add -o FILE, or -o - for a pipe.")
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
                f"The extension names no format. Use one of {format_names(ability)}, or add --to."
            ).at(file=path)
        outputs.append(Output(path, format_named(name, ability)))
    return outputs


def check_outputs(outputs: Sequence[Output], inputs: Iterable[str | None]) -> None:
    """Refuse outputs that cannot be written, or would replace an input or each other."""
    read_paths = [path for path in inputs if path]
    for index, (path, _) in enumerate(outputs):
        if any(is_same_file(path, read_path) for read_path in read_paths):
            message = "This is an input, and inputs are never overwritten. Choose another output."
            raise PacrouteError("overwrites-input", message, path)
        if any(path == other.path or is_same_file(path, other.path) for other in outputs[:index]):
            raise UsageError("This output is given twice. Give it once.").at(file=path)
        check_writable(path)


def save(subject: Game | Plan, outputs: Sequence[Output], options: WriteOptions) -> list[str]:
    """Write all the outputs or none, and return their paths."""
    write_together([(path, partial(_write, subject, format, options)) for path, format in outputs])
    return [output.path for output in outputs]


def render(subject: Game | Plan, format_name: str, options: WriteOptions) -> bytes:
    """The bytes that `save` would write."""
    stream = BytesIO()
    _write(subject, format_named(format_name, ability_to_write(subject)), options, stream)
    return stream.getvalue()


def ability_to_write(subject: Game | Plan) -> Ability:
    """What a format must be able to do with this subject."""
    if not isinstance(subject, Game | Plan):
        raise TypeError(f"expected a Game or a Plan, not {type(subject).__name__}")
    return "write_plan" if isinstance(subject, Plan) else "write_game"


def _write(subject: Game | Plan, format: Format, options: WriteOptions, stream: BinaryIO) -> None:
    format.load(ability_to_write(subject))(subject, stream, options)
