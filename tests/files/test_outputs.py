import errno
import os
import signal
import sys
import tempfile

import pytest

from pacroute import PacrouteError
from pacroute.files.outputs import write_together
from tests.support.batches import tree


def write_new(stream):
    stream.write(b"new")


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "full"), PacrouteError)],
)
def test_a_failure_in_one_output_leaves_all_as_they_were(tmp_path, capfd, failure, raised):
    def fail_midway(stream):
        stream.write(b"half")
        raise failure

    (tmp_path / "a").write_bytes(b"old")
    writers = [("-", write_new), (f"{tmp_path}/a", write_new), (f"{tmp_path}/b", fail_midway)]
    with pytest.raises(raised):
        write_together(writers)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a": b"old"}
    assert capfd.readouterr().out == ""


def test_a_link_and_its_targets_permissions_survive(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(mode=0o600)
    link.symlink_to(target)
    write_together([(str(link), write_new)])
    assert link.is_symlink()
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_named_pipe_is_written_into_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_together([(str(tmp_path / "pipe"), write_new)])
    assert os.read(reader, 10) == b"new"
    os.close(reader)


@pytest.fixture
def three(tmp_path):
    """Writers for `a` and `c`, which exist, and for `b`, which does not."""
    for name in "ac":
        (tmp_path / name).write_bytes(b"old")
    return [(str(tmp_path / name), write_new) for name in "abc"]


def before_each_rename(monkeypatch, act):
    replace = os.replace
    monkeypatch.setattr(os, "replace", lambda *paths: (act(*paths), replace(*paths)))


def lock(monkeypatch, is_locked):
    def refuse(source, target):
        if is_locked(source, target):
            raise PermissionError(errno.EACCES, "Access is denied")

    before_each_rename(monkeypatch, refuse)


@pytest.mark.parametrize("locked", "abc")
def test_a_file_that_cannot_be_replaced_takes_the_others_back(
    tmp_path, three, monkeypatch, capfd, locked
):
    os.utime(tmp_path / "a", (1, 1))
    lock(monkeypatch, lambda _, target: target == str(tmp_path / locked))
    with pytest.raises(PacrouteError, match="close it") as refusal:
        write_together([("-", write_new), *three])
    assert refusal.value.file == str(tmp_path / locked)
    assert tree(tmp_path) == {"a": b"old", "c": b"old"}
    assert ((tmp_path / "a").stat().st_mtime, capfd.readouterr().out) == (1, "")


def test_what_cannot_be_taken_back_is_kept_and_named(tmp_path, three, monkeypatch):
    lock(monkeypatch, lambda source, target: target.endswith("c") or source.endswith(".old.tmp"))
    with pytest.raises(PacrouteError, match="cannot be taken back") as refusal:
        write_together(three)
    [kept] = tmp_path.glob(".*")
    assert (kept.read_bytes(), str(kept) in refusal.value.message) == (b"old", True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_device_takes_the_files_back(tmp_path, three):
    with pytest.raises(PacrouteError, match="No space"):
        write_together([*three, ("/dev/full", write_new)])
    assert tree(tmp_path) == {"a": b"old", "c": b"old"}


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_temporary_folder_is_named(monkeypatch):
    with open("/dev/full", "r+b") as full:
        monkeypatch.setattr(tempfile, "TemporaryFile", lambda: full)
        with pytest.raises(PacrouteError, match="TMPDIR"):
            write_together([("-", write_new)])


def test_a_callers_signal_waits_until_all_files_are_in_place(tmp_path, three, monkeypatch):
    seen = []
    before = signal.signal(signal.SIGTERM, lambda *_: seen.append((tmp_path / "c").read_bytes()))
    before_each_rename(monkeypatch, lambda *_: signal.raise_signal(signal.SIGTERM))
    try:
        write_together(three)
    finally:
        signal.signal(signal.SIGTERM, before)
    assert set(seen) == {b"new"}
    assert tree(tmp_path) == dict.fromkeys("abc", b"new")
