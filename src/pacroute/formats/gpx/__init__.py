"""GPX: 1.1 is written, and 1.0 is read too."""

from pacroute.formats.gpx.game_writing import write_game
from pacroute.formats.gpx.plan_writing import write_plan
from pacroute.formats.gpx.reading import read_game

__all__ = ["read_game", "write_game", "write_plan"]
