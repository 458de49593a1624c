"""Plan who goes where, and export the routes. The public names, each loaded on first use."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from pacroute.services import VERSION as _VERSION

_MODULE_OF = {
    "Fruit": "model.pieces",
    "Game": "model.game",
    "Game2KML": "api",
    "GameToCSV": "api",
    "Map": "geometry.map",
    "Pacman": "model.pieces",
    "PacrouteError": "errors",
    "PacrouteWarning": "errors",
    "Path": "model.route",
    "Plan": "model.plan",
    "Point3D": "geometry.points",
    "Position": "geometry.points",
    "Route": "model.route",
    "add_enu": "geometry.frames",
    "azimuth_elevation_distance": "geometry.frames",
    "distance": "geometry.geodesic",
    "enu_vector": "geometry.frames",
    "from_ecef": "geometry.frames",
    "is_valid_position": "geometry.points",
    "plan_from_orders": "api",
    "read_game": "api",
    "read_plan": "api",
    "solve": "api",
    "solve_files": "api",
    "to_ecef": "geometry.frames",
    "verify": "api",
    "write": "api",
}
__all__ = list(_MODULE_OF)
__version__ = _VERSION

if TYPE_CHECKING:
    from pacroute.api import Game2KML as Game2KML
    from pacroute.api import GameToCSV as GameToCSV
    from pacroute.api import plan_from_orders as plan_from_orders
    from pacroute.api import read_game as read_game
    from pacroute.api import read_plan as read_plan
    from pacroute.api import solve as solve
    from pacroute.api import solve_files as solve_files
    from pacroute.api import verify as verify
    from pacroute.api import write as write
    from pacroute.errors import PacrouteError as PacrouteError
    from pacroute.errors import PacrouteWarning as PacrouteWarning
    from pacroute.geometry.frames import add_enu as add_enu
    from pacroute.geometry.frames import azimuth_elevation_distance as azimuth_elevation_distance
    from pacroute.geometry.frames import enu_vector as enu_vector
    from pacroute.geometry.frames import from_ecef as from_ecef
    from pacroute.geometry.frames import to_ecef as to_ecef
    from pacroute.geometry.geodesic import distance as distance
    from pacroute.geometry.map import Map as Map
    from pacroute.geometry.points import Point3D as Point3D
    from pacroute.geometry.points import Position as Position
    from pacroute.geometry.points import is_valid_position as is_valid_position
    from pacroute.model.game import Game as Game
    from pacroute.model.pieces import Fruit as Fruit
    from pacroute.model.pieces import Pacman as Pacman
    from pacroute.model.plan import Plan as Plan
    from pacroute.model.route import Path as Path
    from pacroute.model.route import Route as Route
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'pacroute' has no attribute {name!r}")
        globals()[name] = getattr(_import_module(f"pacroute.{_MODULE_OF[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
