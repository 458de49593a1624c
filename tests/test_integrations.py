"""The hooks under the real pre-commit, and the action's steps in a shell. Both install a clone."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from pacroute.formats.registry import FORMATS
from pacroute.run.batch.finding import has_game_name
from tests.support.batches import BAD_GAME, game_text, put, put_games, tree
from tests.support.command import PROJECT
from tests.support.programs import clone_project, git
from tests.support.runner import commands

HOSTILE = "$(touch hacked) `touch hacked`; ::x"


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    clone_project(folder := tmp_path_factory.mktemp("clone"))
    return folder


def run(command, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "PIP_COMPILE": "0", "PYTHONPATH": "", **variables}
    return subprocess.run(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def documented(first_key):
    blocks = re.findall(r"```yaml\n(.*?)```", (PROJECT / "docs/ci.md").read_text(), re.DOTALL)
    return yaml.safe_load(next(block for block in blocks if block.startswith(first_key)))


def test_pre_commit_runs_both_hooks(cli, clone, tmp_path_factory):
    config, home = documented("repos"), tmp_path_factory.mktemp("pre-commit")
    config["repos"][0].update(repo=str(clone), rev=git("rev-parse", "HEAD", cwd=clone).strip())
    put(".pre-commit-config.yaml", yaml.safe_dump(config))
    put("pacroute.toml", 'exclude = ["games/drafts/**"]')
    put("games/drafts/bad.csv", BAD_GAME)
    put("package.json", "{}")
    put_games("games/a.csv", f"games/{HOSTILE}.csv")
    cli("convert", "games/a.csv", "-o", "games/book.xlsx")
    git("init")

    def verdicts():
        git("add", "--all")
        log = run([sys.executable, "-m", "pre_commit", "run"], PRE_COMMIT_HOME=str(home)).stdout
        return re.findall(r"^pacroute \w+\.+(?:\(.*\))?(\w+)$", log, re.MULTILINE), log

    assert verdicts()[0] == ["Passed", "Failed"]
    cli("batch", "games", "--out-dir", "exports")
    assert verdicts()[0] == ["Passed", "Passed"]
    git("commit", "-m", "Games")
    os.remove("games/a.csv")
    assert verdicts()[0] == ["Skipped", "Failed"]
    put("games/a.csv", BAD_GAME)
    found, log = verdicts()
    assert (found, "games/a.csv, line 2, column Lat" in log) == (["Failed", "Failed"], True)


def test_the_games_hook_takes_every_extension_that_a_scan_does():
    hook = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())[0]
    for form in FORMATS:
        for extension in form.extensions:
            name = f"a{extension.upper()}"
            assert bool(re.search(hook["files"], name)) == has_game_name(name)


def test_the_actions_steps_check_and_export(cli, clone, tmp_path_factory):
    action, scratch = (
        yaml.safe_load((clone / "action.yml").read_text()),
        tmp_path_factory.mktemp("runner"),
    )
    install, _, work = action["runs"]["steps"]
    in_the_manual = documented("name")["jobs"]["exports"]["steps"][-1]["with"]
    assert in_the_manual.keys() <= action["inputs"].keys()

    def step(which, **given):
        inputs = (
            {name: each["default"] for name, each in action["inputs"].items()}
            | in_the_manual
            | given
        )
        context = {f"inputs.{name}": value for name, value in inputs.items()} | {
            "github.action_path": str(clone)
        }
        variables = {name: context[text.strip("${ }")] for name, text in which["env"].items()}
        assert (which["shell"], "${{" in which["run"]) == ("bash", False)
        put(scratch / "step.sh", which["run"])
        shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", scratch / "step.sh"]
        places = {"RUNNER_TEMP": str(scratch), "GITHUB_STEP_SUMMARY": str(scratch / "summary")}
        done = run(shell, **variables, **places, GITHUB_WORKSPACE=os.getcwd())
        return done.returncode, [
            (level, place.get("file")) for level, place, _ in commands(done.stdout)
        ]

    assert (
        step(install, extras=f"xlsx,{HOSTILE}")
        == step(work, command=HOSTILE)
        == (2, [("error", None)])
    )
    assert step(install) == (0, [])
    put_games("games/a.csv", "more/b.csv")
    cli("convert", "more/b.csv", "-o", "games/b.xlsx")
    assert step(work, args="--to csv") == (
        1,
        [("error", f"exports/{name}.routes.csv") for name in "ab"],
    )
    assert step(work, command="export") == step(work) == (0, [])
    assert "| games/b.xlsx | ok | 2 | 4 |" in (scratch / "summary").read_text()

    put(f"-{HOSTILE}/{HOSTILE}\n.csv", BAD_GAME)
    put(f"-{HOSTILE}/c.csv", game_text())
    hostile = {
        "paths": f"-{HOSTILE}\nmore\n",
        "out-dir": HOSTILE,
        "args": "--title $(touch${IFS}hacked)",
    }
    expected = (1, [("error", f"-{HOSTILE}/{HOSTILE}\n.csv")])
    assert step(work, command="export", **hostile) == expected
    assert step(work, command="check-games", paths=hostile["paths"]) == expected
    assert (len(tree(HOSTILE)), Path("hacked").exists()) == (4, False)


@pytest.mark.parametrize("named", ["", "elsewhere"])
def test_the_action_keeps_the_folder_that_the_search_is_cached_in(tmp_path, named):
    _, keep, work = yaml.safe_load((PROJECT / "action.yml").read_text())["runs"]["steps"]
    assert keep["uses"].startswith("actions/cache@")
    assert keep["with"]["key"].startswith(keep["with"]["restore-keys"])
    put(program := tmp_path / "pacroute/bin/pacroute", '#!/bin/sh\nprintf %s "$NUMBA_CACHE_DIR"')
    program.chmod(0o755)
    variables = {"COMMAND": "check", "RUNNER_TEMP": str(tmp_path), "NUMBA_CACHE_DIR": named}
    kept = keep["with"]["path"].replace("${{ runner.temp }}", str(tmp_path))
    assert run(["bash", "-c", work["run"]], **variables).stdout == (named or kept)
