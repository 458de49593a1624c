"""Outputs of several files: one for each Pacman under `--split`, or a mission for each trip."""

import os
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pacroute.model.pieces import Pacman

if TYPE_CHECKING:
    from pacroute.formats.mission.flights import Flight
    from pacroute.model.plan import Plan


_LONGEST_LABEL_BYTES = 60
# `.routes.csv` stays whole, since that ending is how a folder scan tells routes from games.
_ENDING = re.compile(r"(\.routes|\.stops)?\.[^.]*$|$", re.IGNORECASE)
# With no other dash in a label, a mission's name tells which output it is a part of.
_MISSION_LABEL = "[^-./\\\\]+-[0-9]{2,}"


def split_plan(plan: "Plan") -> "dict[str, Plan]":
    """Each Pacman's own plan, under its label."""
    labels = pacman_labels(plan.game.pacmans)
    return {
        label: replace(plan, routes=(route,), skipped_fruits=())
        for label, route in zip(labels, plan.routes, strict=True)
    }


def split_missions(plan: "Plan") -> "dict[str, Flight]":
    """Each trip that eats a fruit, under a label such as `Drone_1-07`. These sort by trip."""
    from pacroute.formats.mission.flights import flights_of

    flights = flights_of(plan)
    names = _distinct([label.replace("-", "_") for label in pacman_labels(plan.game.pacmans)])
    digits = [max(2, len(str(len(route.trips)))) for route in plan.routes]
    return {
        f"{names[flight.pacman_index]}-{flight.trip.number:0{digits[flight.pacman_index]}}": flight
        for flight in flights
    }


def is_mission_label(label: str) -> bool:
    """Whether `split_missions` could give it."""
    return bool(re.fullmatch(_MISSION_LABEL, label))


def without_mission_label(stem: str) -> str:
    """`out/day-Van-01` gives `out/day`."""
    return re.sub(f"-{_MISSION_LABEL}$", "", stem)


def pacman_labels(pacmans: Sequence[Pacman]) -> list[str]:
    """Their ids, made safe for file names and kept distinct."""
    return _distinct([_safe(pacman.id) or str(index) for index, pacman in enumerate(pacmans)])


def is_label_of(label: str, pacman_id: str) -> bool:
    """Whether `pacman_labels` could give this id that label, among some other Pacmans."""
    return bool(re.fullmatch(f"{re.escape(_safe(pacman_id)) or '[0-9]+'}(_[0-9]+)?", label))


def part_path(path: str, label: str) -> str:
    """`out/day.gpx` and `Van` give `out/day-Van.gpx`."""
    return label.join(_around_label(path))


def parts_on_disk(path: str) -> list[str]:
    """The labels for which `part_path` is a file."""
    folder, name = os.path.split(path)
    before, after = _around_label(name)
    pattern = re.compile(f"{re.escape(before)}([^.]+){re.escape(after)}")
    try:
        names = sorted(os.listdir(folder or os.curdir))
    except OSError:  # a folder may take files and yet not show them
        return []
    labels = [found[1] for found in map(pattern.fullmatch, names) if found]
    return [label for label in labels if os.path.isfile(part_path(path, label))]


def _around_label(path: str) -> tuple[str, str]:
    name = os.path.basename(path)
    cut = len(path) - len(name) + next(_ENDING.finditer(name)).start()
    return f"{path[:cut]}-", path[cut:]


def _is_safe(character: str) -> bool:
    """Letters, their accents and digits, in any script."""
    return character in "-_" or unicodedata.category(character)[0] in "LMN"


def _safe(text: str) -> str:
    spaced = "".join(c if _is_safe(c) else " " for c in unicodedata.normalize("NFC", text))
    return "_".join(spaced.split()).encode()[:_LONGEST_LABEL_BYTES].decode(errors="ignore")


def _distinct(labels: Sequence[str]) -> list[str]:
    """Distinct also on disks that ignore letter case, as those of Windows and macOS do."""
    uses: dict[str, int] = {}
    distinct = []
    for label in labels:
        candidate = label
        while _folded(candidate) in uses:
            uses[_folded(label)] += 1
            candidate = f"{label}_{uses[_folded(label)]}"
        uses[_folded(candidate)] = 1
        distinct.append(candidate)
    return distinct


def _folded(label: str) -> str:
    return unicodedata.normalize("NFKD", label.upper().casefold())
