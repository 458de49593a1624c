"""The search behind `optimize` under rules or on streets. `search.RosterSearch` is its way in."""

from pacroute.errors import PacrouteError
from pacroute.model.game import Game
from pacroute.settings.table import named

MOST_FRUITS = 5_000
MOST_PACMANS = 500


def require_searchable(game: Game) -> None:
    """Refuse a game whose matrix of ways would be too large."""
    for noun, count, most in (
        ("fruits", len(game.fruits), MOST_FRUITS),
        ("Pacmans", len(game.pacmans), MOST_PACMANS),
    ):
        if count > most:
            message = (
                f"{'On streets' if game.streets else 'Under rules'}, {named('optimize')} takes up "
                f"to {most:,} {noun}, and the game has {count:,}. Split the game, or solve it "
                f"without {named('optimize')}."
            )
            raise PacrouteError("too-large", message, game.source.file)
