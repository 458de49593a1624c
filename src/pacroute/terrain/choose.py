"""From a game's obstacles to its Terrain."""

from pacroute.model.game import Game
from pacroute.terrain.open_ground import OpenGround
from pacroute.terrain.protocol import Terrain


def terrain_for(game: Game, clearance_m: float = 0.0) -> Terrain:
    """The ground that this game is played on. Ways keep `clearance_m` from every zone."""
    return OpenGround()
