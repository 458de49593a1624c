"""The replay: one page that needs no other file and no network."""

from typing import BinaryIO

from pacroute.formats.html.backdrop import backdrop_of
from pacroute.formats.html.page import PLAYER, render_page
from pacroute.formats.html.scene import scene_of
from pacroute.formats.write_options import WriteOptions
from pacroute.model.plan import Plan


def write_plan(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the replay."""
    page = render_page(
        title="pacroute replay",
        panel=(PLAYER / "replay.html").read_text("utf-8"),
        entry="player/replay.js",
        data={"scene": scene_of(plan, options), "backdrop": backdrop_of(options.background)},
    )
    stream.write(page.encode())
