import pacroute
from pacroute import Position
from tests.support.games import reference_distance


def test_the_seed_decides_the_game(cli):
    first, again, other = (
        cli("generate", "--pacmans", 2, "--fruits", 5, "--seed", seed).raw for seed in (1, 1, 2)
    )
    assert first == again != other


def test_a_square_may_lie_on_a_pole(cli):
    flags = "--center", "90,0", "--width", 100, "--speeds", "2,7", "-o", "game.csv"
    assert cli("generate", "--pacmans", 3, "--fruits", 200, *flags).code == 0
    game = pacroute.read_game("game.csv")
    assert [pacman.speed for pacman in game.pacmans] == [2, 7, 2]
    reaches_m = [reference_distance(Position(lat=90, lon=0), fruit) for fruit in game.fruits]
    assert len(reaches_m) == 200
    assert 60 < max(reaches_m) < 70.8


def test_a_wrong_centre_is_wrong_usage(cli):
    result = cli("generate", "--pacmans", 1, "--fruits", 1, "--center", "91,0")
    assert (result.code, result.out) == (2, "")
    assert "--center is '91,0'" in result.err
