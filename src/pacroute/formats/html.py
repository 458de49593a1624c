"""The replay: one page that needs no other file and no network."""

from html import escape
from typing import BinaryIO

from pacroute.model.arrays import Indices
from pacroute.model.plan import Plan, clock_of
from pacroute.model.scenery import WIDE, Scenery
from pacroute.player import PLAYER, render_page
from pacroute.player.scene import backdrop_of, scene_of, scenery_of, shown_fruits
from pacroute.records.briefing import names_of, title_of
from pacroute.records.rule_words import rule_label, rule_text
from pacroute.settings.table import WriteOptions

Columns = list[tuple[str, list[str]]]


def write_plan(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the replay."""
    title = title_of(plan, options) if options.title else ""
    scene = scene_of(plan, options)
    scene["fruits"]["columns"] = _fruit_columns(plan, shown_fruits(plan, options))
    scene["pacman_columns"] = _pacman_columns(plan)
    page = render_page(
        title=escape(title) or "pacroute replay",
        panel=(PLAYER / "replay.html").read_text("utf-8"),
        entry="player/replay.js",
        data={
            "title": title,
            "scene": scene,
            "scenery": scenery_of(Scenery.of(plan, WIDE)),
            "backdrop": backdrop_of(options.background),
        },
    )
    stream.write(page.encode())


def _fruit_columns(plan: Plan, shown: Indices) -> Columns:
    """The user's columns, the rules, the altitudes if they differ, and the ids."""
    fruits, clock = plan.game.fruits, clock_of(plan)
    columns = [(header, cells[shown].tolist()) for header, cells in fruits.extra.items()]
    for role, values in fruits.rules.items():
        texts = [rule_text(role, value, clock) for value in values[shown]]
        columns.append((rule_label(role), texts))
    if len(alts_m := fruits.alt[shown]) and alts_m.min() < alts_m.max():
        columns.append(("Altitude", [f"{round(alt_m, 1) + 0.0:g} m" for alt_m in alts_m.tolist()]))
    columns.append(("Id", fruits.ids[shown].tolist()))
    return _beside_names(columns, names_of(fruits, shown).tolist())


def _pacman_columns(plan: Plan) -> Columns:
    pacmans = [route.pacman for route in plan.routes]
    headers = dict.fromkeys(header for pacman in pacmans for header in pacman.extra)
    columns = [(header, [each.extra.get(header, "") for each in pacmans]) for header in headers]
    columns.append(("Id", [pacman.id for pacman in pacmans]))
    return _beside_names(columns, [pacman.shown_name for pacman in pacmans])


def _beside_names(columns: Columns, names: list[str]) -> Columns:
    """Without the columns that are empty, or only repeat the names."""
    return [
        (header, cells)
        for header, cells in columns
        if any(cell not in ("", name) for cell, name in zip(cells, names, strict=True))
    ]
