import os
import subprocess
import sys

import psutil
import pytest

from articulatory.core.errors import EnvironmentFault, InputError
from synth.training.workers import workers
from synth.training.workspace import Workspace

WAITING = """
import os, time
from joblib import Parallel, delayed
from synth.training.workers import workers
with workers(2, None):
    print(*Parallel()(delayed(os.getpid)() for _ in range(2)), flush=True)
    time.sleep(60)
"""


def test_workers_end_when_their_run_is_killed():
    with subprocess.Popen([sys.executable, "-c", WAITING], stdout=subprocess.PIPE) as run:
        left = [psutil.Process(int(number)) for number in run.stdout.readline().split()]
        run.kill()
        alive = psutil.wait_procs(left, timeout=15)[1]
    assert left and all(each.status() == psutil.STATUS_ZOMBIE for each in alive)


def test_a_killed_worker_gives_a_message(tmp_path):
    with pytest.raises(EnvironmentFault, match="fewer --jobs"), workers(2, None):
        Workspace(tmp_path, 2).each("stage", lambda path, number: os._exit(9), {"a": (1,)})


def test_a_file_that_was_refused_for_lack_of_memory_is_tried_again(tmp_path):
    def short(path):
        raise InputError("it is damaged") from MemoryError()

    assert not Workspace(tmp_path, 1).each("stage", short, {"a": ()})
    assert Workspace(tmp_path, 1).each("stage", lambda path: path.touch(), {"a": ()})
