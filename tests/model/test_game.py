import math
import pickle
from dataclasses import FrozenInstanceError

import pytest

from pacroute import Fruit, Game, Pacman, PacrouteError, PacrouteWarning
from pacroute.model.fruits import Fruits


def fruits_named(*ids):
    return [Fruit(id=name, lat=1, lon=2) for name in ids]


def test_a_missing_id_is_the_index_within_its_type():
    game = Game(pacmans=[Pacman(lat=0, lon=0, speed=1)], fruits=fruits_named("", "oak", ""))
    assert [piece.id for piece in (*game.pacmans, *game.fruits)] == ["0", "0", "oak", "2"]


def test_repeated_ids_are_numbered_with_one_warning():
    with pytest.warns(PacrouteWarning, match="repeated") as warnings:
        game = Game(fruits=fruits_named(7, "7", "a", "7", "a", "a (2)"))
    assert [fruit.id for fruit in game.fruits] == ["7", "7 (2)", "a", "7 (3)", "a (3)", "a (2)"]
    assert len(warnings) == 1


def test_fruits_come_back_as_they_went_in():
    fruits = [
        Fruit(id="a", lat=1, lon=2, alt=3, weight=4, dwell=0, extra={"Note": "ripe"}),
        Fruit(id="b", lat=5, lon=6),
    ]
    game = Game(fruits=fruits)
    assert list(game.fruits) == fruits
    assert game.fruits[-1] == fruits[1]
    assert game == pickle.loads(pickle.dumps(game)) != Game(fruits=fruits[:1])


def test_a_game_is_immutable():
    game = Game(fruits=fruits_named("a"))
    with pytest.raises(FrozenInstanceError):
        game.fruits = ()
    with pytest.raises(ValueError, match="read-only"):
        game.fruits.lat[0] = 5


@pytest.mark.parametrize(
    "wrong", [{"speed": 0}, {"speed": math.inf}, {"radius": -1}, {"lat": 91}, {"lon": None}]
)
def test_an_impossible_pacman_is_refused(wrong):
    with pytest.raises(PacrouteError):
        Pacman(**{"lat": 0, "lon": 0, "speed": 1, **wrong})


def test_columns_are_checked_like_single_fruits():
    with pytest.raises(PacrouteError, match="latitude 91 "):
        Fruits(lat=[1, 91], lon=[2, 2])


def test_a_column_of_fruits_cannot_be_replaced():
    with pytest.raises(AttributeError):
        Game(fruits=[Fruit(lat=1, lon=2)]).fruits.lat = [3]
