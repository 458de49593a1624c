"""A new user's ways in. These tests install from the package index, into a scratch folder."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.command import SAMPLES
from tests.support.kml import valid_kml
from tests.support.programs import clone_project


def run(*command, cwd):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "PIP_COMPILE": "0"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A copy of the project in which the README's first command has run."""
    folder = tmp_path_factory.mktemp("clone")
    clone_project(folder)
    lines = (folder / "README.md").read_text().splitlines()
    run("bash", "-c", next(line for line in lines if line.startswith("python3 ")), cwd=folder)
    return folder


def test_the_readmes_first_command_gives_kml_and_csv(clone):
    valid_kml((clone / "campus.kml").read_bytes())
    assert (clone / "campus.routes.csv").read_text().count(",eat,") == 64


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_solves_a_game_outside_the_checkout(clone, source, tmp_path):
    pip, pacroute = clone / ".venv/bin/pip", clone / ".venv/bin/pacroute"
    if source == "wheel":
        run(pip, "wheel", "--no-deps", clone, cwd=tmp_path)
        [package] = tmp_path.glob("*.whl")
    else:
        package = f"git+{clone.as_uri()}"
    run(pip, "install", "--force-reinstall", "--no-deps", package, cwd=tmp_path)
    outputs = "-o", "plan.kml", "-o", "plan.kmz", "-o", "plan.html"
    assert "Makespan" in run(pacroute, "solve", SAMPLES / "tiny.csv", *outputs, cwd=tmp_path)
    assert (tmp_path / "plan.kml").read_text().count("<gx:Track>") == 2
