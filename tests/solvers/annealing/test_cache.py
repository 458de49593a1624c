import errno
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from filelock import FileLock

from pacroute.solvers.annealing import cache

CODE = bytes(range(200))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "named"))
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    return tmp_path / "named/pacroute"


def test_it_is_in_the_users_cache_folder_unless_another_is_named(tmp_path, monkeypatch):
    cache.fill("a", lambda: CODE)
    monkeypatch.setenv("NUMBA_CACHE_DIR", "")
    cache.fill("b", lambda: CODE)
    kept = {path.stem: path.relative_to(tmp_path).parts[0] for path in tmp_path.rglob("*.kernel")}
    assert kept == {"a": "named", "b": "home"}
    assert (cache.read("a"), cache.read("b")) == (None, CODE)


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[:-1],
        lambda content: content[:32],
        lambda content: content[:100] + b"?" + content[101:],
        lambda content: bytes(len(content)),
    ],
)
def test_a_damaged_file_counts_as_missing_and_is_replaced(folder, damage):
    cache.fill("a", lambda: CODE)
    (folder / "a.kernel").write_bytes(damage((folder / "a.kernel").read_bytes()))
    assert cache.read("a") is None
    assert cache.fill("a", lambda: CODE) == cache.read("a") == CODE


def test_a_file_under_the_wrong_name_counts_as_missing(folder):
    cache.fill("a", lambda: CODE)
    (folder / "a.kernel").rename(folder / "b.kernel")
    assert cache.read("b") is None


@pytest.mark.parametrize(
    "blocked", ["named", "named/pacroute/a.kernel/x", "named/pacroute/a.lock/x"]
)
def test_it_gives_the_code_whatever_is_in_the_way(tmp_path, blocked):
    (tmp_path / blocked).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / blocked).touch()  # unlike a permission, this stops root too
    assert cache.read("a") is None
    assert cache.fill("a", lambda: CODE) == CODE


def test_it_gives_the_code_when_the_disk_is_full(monkeypatch):
    def no_room(path, content):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", no_room)
    assert (cache.fill("a", lambda: CODE), cache.read("a")) == (CODE, None)


def test_of_several_that_want_the_same_code_one_compiles():
    compilers, all_started = [], threading.Barrier(4)

    def compile_code():
        compilers.append(threading.current_thread())
        return CODE

    def want(_):
        all_started.wait()
        return cache.fill("a", compile_code)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(want, range(4))) == [CODE] * 4
    assert len(compilers) == 1


def test_a_compiler_that_hangs_is_not_waited_for_without_end(folder, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_WAIT_S", 0.01)
    folder.mkdir(parents=True)
    with FileLock(folder / "a.lock"), ThreadPoolExecutor(1) as other:
        assert other.submit(cache.fill, "a", lambda: CODE).result() == CODE


def test_it_keeps_the_32_that_were_used_last_and_touches_nothing_else(folder):
    folder.mkdir(parents=True)
    (folder / "notes.txt").touch()
    for number in range(40):
        cache.fill(str(number), lambda: CODE)
        os.utime(folder / f"{number}.kernel", (number, number))
        assert cache.read("0") == CODE
    assert {int(path.stem) for path in folder.glob("*.kernel")} == {0, *range(9, 40)}
    assert len(list(folder.glob("*.lock"))) <= 32
    assert (folder / "notes.txt").exists()
