import pytest

import pacroute
from pacroute import GameToCSV, PacrouteError
from tests.support.tables import ONE_PACMAN


def test_a_game_may_replace_its_file_but_its_routes_may_not(tmp_path):
    path = tmp_path / "game.csv"
    path.write_text(ONE_PACMAN + "F,Mill,48.6,11.2\n")
    game = pacroute.read_game(path)
    with pytest.raises(PacrouteError, match="never overwritten"):
        GameToCSV(pacroute.solve(game)).write(path)
    with pytest.raises(PacrouteError, match="never overwritten"):
        pacroute.write(pacroute.solve(game), path)
    assert pacroute.read_game(path) == game
    GameToCSV(game).write(path)
    assert path.read_text() == GameToCSV(game).to_string()
