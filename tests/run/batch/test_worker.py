import os
import pickle
import subprocess
import sys

import pytest

from pacroute.run.batch.task import Task
from pacroute.settings.table import JobOptions
from pacroute.settings.values import InputFile
from tests.support.batches import game_text


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_tasks_come_through_a_duplicate_of_standard_input():
    command = [sys.executable, "-m", "pacroute.run.batch.worker"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        pickle.dump(Task(InputFile("a.csv", game_text().encode()), (), JobOptions()), worker.stdin)
        worker.stdin.flush()
        assert pickle.load(worker.stdout).result["fruits"] == 4
        assert os.readlink(f"/proc/{worker.pid}/fd/0") == os.devnull
