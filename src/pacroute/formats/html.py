"""The replay: one page that needs no other file and no network."""

from html import escape
from typing import BinaryIO

from pacroute.model.plan import Plan
from pacroute.model.scenery import WIDE, Scenery
from pacroute.player import PLAYER, render_page
from pacroute.player.scene import backdrop_of, scene_of, scenery_of
from pacroute.records.briefing import title_of
from pacroute.settings.table import WriteOptions


def write_plan(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the replay."""
    page = render_page(
        title=escape(title_of(plan, options)) if options.title else "pacroute replay",
        panel=(PLAYER / "replay.html").read_text("utf-8"),
        entry="player/replay.js",
        data={
            "scene": scene_of(plan, options),
            "scenery": scenery_of(Scenery.of(plan, WIDE)),
            "backdrop": backdrop_of(options.background),
        },
    )
    stream.write(page.encode())
