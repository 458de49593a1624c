"""The record that `--incremental` and `--prune` keep of what each game gave, and from what.

It holds digests and relative paths alone, so it is true in any clone. A repository may be a
stranger's, so nothing that it says is acted on outside the output folder.
"""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, is_dataclass
from functools import cache
from hashlib import file_digest, sha256
from pathlib import Path, PurePath
from typing import Any

from pacroute.errors import PacrouteError, PacrouteWarning, note
from pacroute.files.inputs import read_input
from pacroute.files.layers import file_of
from pacroute.files.outputs import write_together
from pacroute.formats.registry import PLAN_ENDINGS
from pacroute.run.batch.finding import is_within
from pacroute.run.batch.layout import Layout, folded
from pacroute.run.batch.task import Entry, Reply
from pacroute.run.opening import side_inputs
from pacroute.settings.table import Strictness
from pacroute.settings.values import InputFile

FILE_NAME = ".pacroute-exports.json"
_FORMAT = 1
_DIGEST_CHARS = 32


@dataclass(frozen=True, kw_only=True)
class _Record:
    """inputs: the digest of all that decided the outputs.
    files: the digest of each file that the game ever gave and that is still there.
    outputs, result: the files of its latest run, and what `--json` said of that run.
    """

    inputs: str
    files: dict[str, str]
    outputs: list[str]
    result: dict[str, Any]


class Ledger:
    """Knows games and files by their paths from the output folder."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._folder = layout, layout.batch.out_dir
        self._path = os.path.join(self._folder, FILE_NAME)
        self._settings_digests: dict[int, str] = {}
        self._text, self._records = b"", dict[str, _Record]()
        if os.path.islink(self._path):
            message = "This is a link, and would be written elsewhere. Delete it."
            raise PacrouteError("unwritable", message, self._path)
        try:
            self._text = read_input(self._path).data if os.path.isfile(self._path) else b""
            self._records = _parse(self._text) if os.path.exists(self._path) else {}
        except (PacrouteError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            note(
                "This is damaged, so every game is solved again and nothing is pruned.", self._path
            )

    @staticmethod
    def is_in(folder: str) -> bool:
        """Whether an earlier batch kept one there."""
        return os.path.isfile(os.path.join(folder, FILE_NAME))

    def recall(self, game: str) -> Entry | None:
        """The game's entry, if solving it would only write what is there."""
        record, options = self._records.get(self._name(game)), self._layout.games[game]
        with suppress(PacrouteError):
            is_file = os.path.isfile(file_of(game))
            if record and is_file and record.inputs == self._inputs(read_input(game)):
                spelt = {self._name(path): path for path in (game, *side_inputs(options))}
                result = _with_files(record.result, spelt)
                warnings = [PacrouteWarning(**warning) for warning in result["warnings"]]
                is_refused = bool(options.strictness.sort_out(warnings)[0])
                if not is_refused and all(self._is_intact(record, name) for name in record.outputs):
                    return {"input": game, "outputs": list(map(self._at, record.outputs)), **result}
        return None

    def makespan_s(self, game: str) -> float | None:
        """That of the game's outputs as they are now, if this record tells of them."""
        record = self._records.get(self._name(game))
        there = (
            [name for name in record.outputs if os.path.exists(self._at(name))] if record else []
        )
        if record and there and all(self._is_intact(record, name) for name in there):
            return float(record.result["makespan_s"])
        return None

    def record(self, game: InputFile, reply: Reply) -> None:
        """Remember files that have just been written."""
        files = {self._name(path): _digest(data) for path, data in reply.files.items()}
        earlier = self._records.get(name := self._name(game.file))
        kept = earlier.files.items() if earlier else ()
        read = (game.file, *side_inputs(self._layout.games[game.file]))
        was_cut_short = any(each["code"] == "interrupted" for each in reply.result["warnings"])
        self._records[name] = _Record(
            inputs="" if was_cut_short else self._inputs(game),
            files={old: digest for old, digest in kept if os.path.exists(self._at(old))} | files,
            outputs=list(files),
            result=_with_files(reply.result, {path: self._name(path) for path in read}),
        )

    def files_of(self, game: str) -> set[str]:
        """All that the game ever gave and that is still there."""
        record = self._records.get(self._name(game))
        return set(filter(os.path.exists, map(self._at, record.files if record else ())))

    def orphans(self, stale: Iterable[str], given: Iterable[str]) -> list[str]:
        """The files, still as they were written, of games that are gone or among the `stale`.

        None is `given` by this batch, as the outputs of a game that changed its format are.
        """
        stale_names = set(map(self._name, stale))
        gone = set(self._gone_games())
        living = (record for game, record in self._records.items() if game not in gone)
        wanted = {folded(name) for record in living for name in record.outputs}
        wanted.update(folded(self._name(path)) for path in given)
        return sorted(
            {
                self._at(name)
                for game, record in self._records.items()
                for name in record.files
                if (game in gone or name in stale_names)
                and folded(name) not in wanted
                and self._is_ours(record, name)
            }
        )

    def save(self) -> None:
        """Write it, if it has changed. A game is forgotten once it and its files are gone."""
        for game in list(self._gone_games()):
            if not any(self._is_ours(self._records[game], n) for n in self._records[game].files):
                del self._records[game]
        games = {game: _sealed(game, asdict(self._records[game])) for game in sorted(self._records)}
        text = json.dumps({"format": _FORMAT, "games": games}, indent=1).encode() + b"\n"
        if text != self._text:
            write_together([(self._path, lambda stream: stream.write(text))])

    def _gone_games(self) -> Iterator[str]:
        for game in self._records:
            try:
                os.lstat(file_of(os.path.normpath(self._at(game))))
            except (FileNotFoundError, NotADirectoryError):
                yield game
            except (OSError, ValueError):  # what cannot be seen may still be there
                continue

    def _is_ours(self, record: _Record, name: str) -> bool:
        path = self._at(name)
        return (
            name.endswith(PLAN_ENDINGS)
            and self._is_intact(record, name)
            and not (os.path.islink(path) or self._layout.is_input(path))
            and is_within(path, self._folder)
        )

    def _is_intact(self, record: _Record, name: str) -> bool:
        if not os.path.isfile(path := self._at(name)):
            return False
        with suppress(OSError), open(path, "rb") as stream:
            return file_digest(stream, sha256).hexdigest()[:_DIGEST_CHARS] == record.files.get(name)
        return False

    def _inputs(self, game: InputFile) -> str:
        options = self._layout.games[game.file]
        if id(options) not in self._settings_digests:  # most games share theirs
            self._settings_digests[id(options)] = _digest(repr(_essence(options)).encode())
        stem = self._name(self._layout.stems[game.file])
        parts = (_code_digest(), self._settings_digests[id(options)], stem, _digest(game.data))
        return _digest(ascii(parts).encode())

    def _name(self, path: str) -> str:
        return os.path.relpath(path, self._folder).replace(os.sep, "/")

    def _at(self, name: str) -> str:
        return str(PurePath(self._folder, name))


def _parse(text: bytes) -> dict[str, _Record]:
    whole, records = json.loads(text), {}
    for game, sealed in whole["games"].items():
        record = _Record(**{key: value for key, value in sealed.items() if key != "seal"})
        if whole["format"] != _FORMAT or sealed != _sealed(game, vars(record)):
            raise ValueError(game)
        records[game] = record
    return records


def _sealed(game: str, record: dict[str, Any]) -> dict[str, Any]:
    """A seal for each game shows damage, and lets git merge changes to different games."""
    return {**record, "seal": _digest(json.dumps([game, record], sort_keys=True).encode())}


def _with_files(result: Mapping[str, Any], renamed: Mapping[str, str]) -> dict[str, Any]:
    warnings = [
        {**each, "file": renamed.get(each["file"], each["file"])} for each in result["warnings"]
    ]
    return {**result, "warnings": warnings}


def _essence(value: Any) -> object:
    """What can change an output: no file's folder, and not how strictly warnings are taken."""
    if isinstance(value, InputFile):
        return os.path.basename(value.file), _digest(value.data)
    if isinstance(value, tuple):
        return tuple(map(_essence, value))
    if is_dataclass(value) and not isinstance(value, Strictness):
        return [(field.name, _essence(getattr(value, field.name))) for field in fields(value)]
    return None if isinstance(value, Strictness) else value


@cache
def _code_digest() -> str:
    package = Path(__file__).parents[2]
    files = (path for path in package.rglob("*") if path.suffix in (".py", ".js", ".css", ".html"))
    parts = {path.relative_to(package).as_posix(): _digest(path.read_bytes()) for path in files}
    return _digest(json.dumps(parts, sort_keys=True).encode())


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:_DIGEST_CHARS]
