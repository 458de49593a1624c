"""How far it is, and which way, on each kind of ground. Only the one in use loads its libraries."""

from pacroute.errors import PacrouteError
from pacroute.model.game import Game
from pacroute.model.grid import Grid
from pacroute.model.obstacles import Zones
from pacroute.terrain.ground import OpenGround, Terrain


def terrain_for(game: Game, clearance_m: float = 0.0) -> Terrain:
    """The ground that this game is played on. Ways keep `clearance_m` from every zone."""
    obstacles = game.obstacles
    if isinstance(obstacles, Grid):
        from pacroute.terrain.grid import GridTerrain

        return GridTerrain(obstacles)
    if isinstance(obstacles, Zones) and any(zone.shape.area for zone in obstacles):
        from pacroute.terrain.zones import ZonedGround

        try:
            return ZonedGround(obstacles, clearance_m, game.source.file)
        except PacrouteError as error:
            raise error.at(file=error.file or obstacles[-1].file or game.source.file) from None
    return OpenGround()
