"""The editor's page, with everything inside it: the server has no files to hand out."""

from importlib.resources import files
from pathlib import PurePath

from pacroute.editor.answers import problem_json
from pacroute.editor.document import ORIGIN, document_of, inspector_fields
from pacroute.editor.fields import PAGE_SETTINGS, form_values, with_fields
from pacroute.editor.ground import FixedGround
from pacroute.editor.guard import LARGEST_REQUEST_BYTES
from pacroute.files.layers import file_of
from pacroute.formats.registry import FORMATS, Ability
from pacroute.model.colors import FRUIT_COLOR, pacman_colors
from pacroute.model.game import Game, zones_of
from pacroute.model.obstacles import Zones
from pacroute.model.pieces import ROLES, RULES
from pacroute.player import render_page
from pacroute.player.scene import backdrop_of
from pacroute.records.flatten import Json
from pacroute.settings.table import JobOptions

_EDITOR = files("pacroute.editor") / "static"
_COLORS_BEFORE_SOLVING = 256


def editor_page(ground: FixedGround, options: JobOptions) -> str:
    """The page, open on the game that the ground came with."""
    game = ground.editable_game
    data = {
        "file": PurePath(file_of(game.source.file or "game.csv")).name,
        "game": _first_document(game),
        "beside": ground.first_files,
        "warnings": [problem_json(warning) for warning in game.source.warnings],
        "backdrop": backdrop_of(options.writing.background),
        "rules": form_values(options),
        "chosen_colors": options.solving.colors,
        "needs": {name: row.needs for name, row in PAGE_SETTINGS.items() if row.needs},
        "colors": {"pacmans": pacman_colors(_COLORS_BEFORE_SOLVING), "fruit": FRUIT_COLOR},
        "zone_style": {"title": Zones.title, "color": Zones.color, "opacity": Zones.opacity},
        "formats": {
            "game": _formats("read_game", "write_game"),
            "plan": _formats("write_plan"),
        },
        "roles": ROLES,
        "rule_roles": [*RULES],
        "fields": inspector_fields(),
        "largest_request_bytes": LARGEST_REQUEST_BYTES,
    }
    return render_page(
        title="pacroute editor",
        panel=with_fields((_EDITOR / "panel.html").read_text("utf-8")),
        overlay=(_EDITOR / "overlay.html").read_text("utf-8"),
        entry="editor/main.js",
        folders={"editor": _EDITOR},
        data=data,
    )


def _first_document(game: Game) -> Json:
    """With the zones of `--zones` marked as those that the page imports are."""
    document = document_of(game)
    for piece, zone in zip(document["zone"], zones_of(game), strict=True):
        if zone.file not in (None, game.source.file):
            piece[ORIGIN] = PurePath(str(zone.file)).name
    return document


def _formats(*abilities: Ability) -> list[Json]:
    return [
        {"name": known.name, "extensions": known.extensions}
        for known in FORMATS
        if (known.extensions or known.plan_ending) and all(map(known.can, abilities))
    ]
