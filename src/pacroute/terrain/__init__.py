"""How far it is, and which way, on each kind of ground. Only the one in use loads its libraries."""

from pacroute.geometry.points import Position
from pacroute.model.game import Game
from pacroute.model.grid import Grid
from pacroute.terrain.ground import OpenGround, Terrain


def terrain_for(game: Game, clearance_m: float = 0.0, end: Position | None = None) -> Terrain:
    """The ground that this game is played on. Ways keep `clearance_m` from every zone.

    `end` is the one of the rules, to which ways lead as they do to the game's own places.
    """
    if isinstance(game.obstacles, Grid):
        from pacroute.terrain.grid import GridTerrain

        return GridTerrain(game.obstacles)
    if game.streets:
        from pacroute.terrain.streets import StreetGround

        return StreetGround(game, game.streets, clearance_m, end)
    if game.obstacles:
        from pacroute.terrain.zones import zoned_ground

        return zoned_ground(game, clearance_m) or OpenGround()
    return OpenGround()
