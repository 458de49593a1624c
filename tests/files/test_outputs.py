import errno
import os

import pytest

from pacroute import PacrouteError
from pacroute.files.outputs import write_together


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
