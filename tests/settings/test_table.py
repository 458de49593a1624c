import ast
import inspect
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import FrozenInstanceError
from datetime import timedelta
from pathlib import Path

import pytest

import pacroute
from pacroute import Game, Game2KML, PacrouteError
from pacroute.model.rules import Rules
from pacroute.settings.table import (
    SETTINGS,
    BatchOptions,
    GameOptions,
    JobOptions,
    PlanOptions,
    ReadOptions,
    ScanOptions,
    SettingsChoice,
    SolveOptions,
    WriteOptions,
    chosen,
    settings_of,
)
from tests.support.command import PROJECT, SAMPLES

TINY = SAMPLES / "tiny.csv"
GROUND = {"zones", "within", "streets", "mode", "snap", "max_spur"}
ONLY_FLAGS = {"attribution", "image", "top_left", "bottom_right", "scheduler"}


def keywords(function):
    parameters = inspect.signature(function).parameters.values()
    return {p.name: p.default for p in parameters if p.kind is p.KEYWORD_ONLY}


def names(group):
    return {row.name for row in settings_of(group)} - ONLY_FLAGS


def test_the_public_functions_take_just_the_rows_of_their_groups():
    assert keywords(pacroute.read_game).keys() == names(ReadOptions)
    assert keywords(pacroute.solve).keys() == names(SolveOptions) | GROUND
    for function in (pacroute.plan_from_orders, pacroute.read_plan):
        assert keywords(function).keys() == names(PlanOptions) | GROUND
    assert keywords(pacroute.write).keys() == names(WriteOptions) | {"format"}
    own = set().union(*map(names, (BatchOptions, ScanOptions, SettingsChoice))) - {"out_dir"}
    own |= names(GameOptions) - names(JobOptions)
    assert keywords(pacroute.solve_files).keys() == own | {"executor"}


@pytest.mark.parametrize(
    "function",
    [
        pacroute.read_game,
        pacroute.solve,
        pacroute.plan_from_orders,
        pacroute.read_plan,
        pacroute.write,
        pacroute.solve_files,
        Game2KML,
        Game.from_records,
    ],
)
def test_a_keywords_default_is_its_rows(function):
    defaults = keywords(function)
    defaults.pop("executor", None)
    assert defaults
    for name, default in defaults.items():
        assert SETTINGS[name].checked(default) == SETTINGS[name].default, name


def test_every_row_is_a_flag_under_its_heading(cli):
    commands = ["solve", "batch", "check", "generate", "edit", "maze solve", "maze compare"]
    listed = set()
    for command in commands:
        for section in cli(*command.split(), "--help").out.split("\n\n"):
            heading, _, rows = section.partition(":\n")
            listed |= {(heading, flag) for flag in re.findall(r"^  (?:-\w, )?(--\S+)", rows, re.M)}
    assert {(row.group, row.flag) for row in SETTINGS.values()} <= listed


@pytest.mark.parametrize(
    ("keyword", "flag", "value", "exit_code", "code"),
    [
        ("dwell", "--dwell", -1, 1, "out-of-range"),
        ("clearance", "--clearance", float("nan"), 1, "not-a-number"),
        ("seed", "--seed", -1, 2, "usage"),
        ("time_limit", "--time-limit", 0, 2, "usage"),
        ("start_time", "--start-time", "soon", 2, "usage"),
    ],
)
def test_a_bad_value_names_the_flag_or_the_keyword(cli, keyword, flag, value, exit_code, code):
    result = cli("solve", TINY, flag, value, "--json")
    assert (result.code, result.json["error"]["code"]) == (exit_code, code)
    assert result.err.startswith(f"error: {flag} is ")
    with pytest.raises(PacrouteError, match=f"^{keyword} is ") as raised:
        pacroute.solve(pacroute.read_game(TINY), **{keyword: value})
    assert raised.value.code == code


def test_a_workers_message_is_worded_for_whoever_started_the_batch(cli):
    Path("pins.csv").write_text("lat,lon\n1,2\n")
    assert "give --pacman LAT,LON,SPEED." in cli("batch", "pins.csv", "--out-dir", "out").err
    with ThreadPoolExecutor(1) as threads:
        for executor in (None, threads):
            [entry] = pacroute.solve_files("pins.csv", "out", executor=executor)["files"]
            assert 'give pacmans=["LAT,LON,SPEED"].' in entry["error"]["message"]


def test_no_message_spells_out_a_flag_that_has_a_keyword():
    flags = {row.flag for group in (BatchOptions, GameOptions) for row in settings_of(group)}
    source, spelt = PROJECT / "src/pacroute", []
    for path in source.rglob("*.py"):
        if path.relative_to(source).parts[0] in ("cli", "maze", "settings"):
            continue
        nodes = list(ast.walk(ast.parse(path.read_text())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = (n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings)
        spelt += [(path.name, flag) for flag in re.findall(r"--[a-z-]+", str(list(texts)))]
    assert spelt, "some flags have no keyword"
    assert [(name, flag) for name, flag in spelt if flag in flags] == []


def test_a_plan_holds_its_frozen_rules():
    plan = pacroute.solve(pacroute.read_game(TINY), dwell="5", return_home=True, seed=3)
    assert plan.rules == Rules(dwell=5.0, return_home=True)
    with pytest.raises(FrozenInstanceError):
        plan.rules.dwell = 0


def test_a_seed_keeps_every_digit():
    assert chosen(SolveOptions, {"seed": 2**70 + 1}).seed == 2**70 + 1


def test_every_switch_has_an_opposite_and_the_last_one_wins(cli):
    switches = [row for row in SETTINGS.values() if row.type is bool]
    assert [row.flag for row in switches if not row.opposite] == ["--no-settings"]
    flags = ("--return-home", "--no-return-home", "--fruit", "--no-fruit", "--json")
    shown = cli("settings", TINY, *flags).json["settings"]
    assert shown["return-home"] == {"value": False, "source": "flag"}
    assert shown["no-fruit"] == {"value": True, "source": "flag"}


@pytest.mark.parametrize(
    ("name", "given", "value"),
    [
        ("dwell", "10min", 600),
        ("dwell", " 1 h 30 min", 5400),
        ("dwell", "0:01:30", 90),
        ("dwell", "1e2", 100),
        ("dwell", timedelta(minutes=2), 120),
        ("time_limit", ".5 Minutes", 30),
        ("speed", "3.6km/h", 1),
        ("speed", "3600 knots", 1852),
        ("clearance", "100ft", 30.48),
    ],
)
def test_a_quantity_takes_the_units_that_a_cell_does(name, given, value):
    assert SETTINGS[name].checked(given) == pytest.approx(value)


@pytest.mark.parametrize(
    "flag",
    ["--dwell=10m", "--dwell=1,5min", "--dwell=1:30", "--speed=3km", "--radius=1m2m", "--seed=1s"],
)
def test_a_unit_that_could_be_misread_is_refused(cli, flag):
    result = cli("solve", TINY, flag)
    assert (result.code, result.err.split(" is ")[0]) == (2, f"error: {flag.split('=')[0]}")


def test_a_pacmans_speed_and_radius_take_units():
    pacman = pacroute.read_game(TINY, pacmans="1,2,36km/h,10ft").pacmans[-1]
    assert (pacman.speed, pacman.radius) == pytest.approx((10, 3.048))
