"""How exact, and how large, zones may be. 1e-7 degrees are 1.1 cm at most."""

from pacroute.errors import PacrouteError

# Each of these must stay below the next. The rules allow a leg 5 cm into a zone.
WALL_SAG_DEG = 2.5e-7  # how far a wall may stray from the edge that it stands for
TOUCHING_DEG = 3e-7  # a narrower gap is closed
PLANNED_DEPTH_DEG = 4e-7  # no plan goes deeper into a zone, and a deeper point is inside
ALLOWED_DEPTH_DEG = 4.4e-7

MOST_CORNERS = 5_000  # the table of distances between them takes 200 MB
MOST_WALLS = 4 * MOST_CORNERS


def require_few_given_corners(count: int) -> None:
    """Refuse zones with too many corners, before any work is done on them."""
    if count > MOST_CORNERS:
        raise PacrouteError(
            "too-many-corners",
            f"The zones have {count:,} corners, and the limit is {MOST_CORNERS:,}. Simplify them "
            "(ogr2ogr -simplify does), or leave out those that are far from the game.",
        )


def require_few_made_corners(count: int, most: int) -> None:
    """Refuse zones whose curves take too many corners to follow."""
    if count > most:
        raise PacrouteError(
            "too-many-corners",
            f"The zones need more than {MOST_CORNERS:,} corners, the limit, since long edges curve "
            "on the globe and --clearance rounds each corner. Clip the zones to the game's "
            "surroundings, simplify them, or lower the clearance.",
        )
