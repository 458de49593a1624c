from concurrent.futures import ThreadPoolExecutor

import pytest

from pacroute import solve_files
from pacroute.errors import recorded_warnings


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def batch():
    """`solve_files` into `out`, on threads, which start faster than processes."""

    def run(paths, out_dir="out", **options):
        with ThreadPoolExecutor(2) as threads, recorded_warnings(lambda _: None):
            return solve_files(paths, out_dir, **{"executor": threads, **options})

    return run
