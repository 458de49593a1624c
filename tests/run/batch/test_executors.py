import multiprocessing
from concurrent.futures import Executor, Future, ProcessPoolExecutor

from pacroute.run import job
from tests.support.batches import error_codes, make_deadly, put_games, tree

GAMES = [f"in/{number}.csv" for number in range(5)]


class Losing(Executor):
    """Runs each task at once, but loses it as often as `losses` says for its game."""

    def __init__(self, losses):
        self.losses, self.search_threads = losses, set()

    def submit(self, function, given):
        future, game = Future(), given.game.file
        self.search_threads.add(given.options.solving.workers)
        if self.losses.get(game):
            self.losses[game] -= 1
            future.set_exception(ConnectionError("gone"))
        else:
            future.set_result(function(given))
        return future


def test_a_lost_game_is_tried_once_more(batch):
    put_games(*GAMES)
    executor = Losing({"in/1.csv": 1, "in/3.csv": 2})
    report = batch("in", executor=executor)
    assert (report["ok"], error_codes(report)) == (4, {"in/3.csv": "worker-died"})
    assert "ConnectionError: gone" in report["files"][3]["error"]["message"]
    assert executor.search_threads == {1}


def test_a_death_that_breaks_a_process_pool_costs_only_its_game(batch, monkeypatch):
    put_games(*GAMES)
    batch("in", "expected")
    make_deadly(monkeypatch, "in/1.csv")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        report = batch("in", executor=pool, jobs=1)
    assert error_codes(report) == {"in/1.csv": "worker-died"}
    assert [warning["code"] for warning in report["warnings"]] == ["broken-executor"]
    assert tree("out") == {k: v for k, v in tree("expected").items() if not k.startswith("1.")}


def test_a_fault_of_ours_costs_only_its_game(batch, monkeypatch):
    put_games(*GAMES)
    parse = job.parse_game
    monkeypatch.setattr(job, "parse_game", lambda *a: 1 / 0 if a[0].file == GAMES[2] else parse(*a))
    assert error_codes(batch("in")) == {GAMES[2]: "internal"}
