"""Where the per-utterance stages run: this machine's cores or a Dask cluster."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from uuid import UUID, uuid4

import psutil
from joblib import parallel_config
from joblib.externals.loky.process_executor import TerminatedWorkerError
from threadpoolctl import threadpool_limits

from articulatory.core.errors import EnvironmentFault

CONNECTION_SECONDS = 10


@contextmanager
def workers(jobs: int, scheduler: str | None) -> Iterator[None]:
    """Within this block, `Workspace.each` uses these workers."""
    # Matrices here are small: BLAS threads would only spin, and make results depend on their number.
    with threadpool_limits(1, "blas"):
        if scheduler is None:
            options = {"initializer": _follow, "initargs": (os.getpid(), uuid4()), "inner_max_num_threads": 1}
            try:
                with parallel_config("loky", n_jobs=jobs, idle_worker_timeout=30, **options):
                    yield
            except TerminatedWorkerError as error:
                raise EnvironmentFault(
                    "a worker was killed, most likely for lack of memory. Run the command again with fewer "
                    "--jobs, and it goes on where it stopped."
                ) from error
            return
        from distributed import Client

        try:
            client = Client(scheduler, timeout=CONNECTION_SECONDS)
        except (OSError, ValueError) as error:
            raise EnvironmentFault(f"no Dask scheduler answers at {scheduler} ({error}).") from error
        with client, parallel_config("dask", n_jobs=-1, wait_for_workers_timeout=0):
            yield


def _follow(parent: int, run: UUID) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even by kill -9.

    Another `run` gets new workers, which remember no file that has changed since.
    """

    def watch() -> None:
        # Not os.getppid(): on Windows it goes on giving the number of a parent that has died.
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
