"""Time and memory of a whole command."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

TONGUESYNTH = str(Path(sys.executable).with_name("tonguesynth"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # the peak, summed over the process and its workers


def measure(*command, stdin: str = "", poll: float = 0.05) -> Cost:
    peak, finished = 0, threading.Event()

    def watch():
        nonlocal peak
        while not finished.wait(poll):
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(True)]))

    started = time.perf_counter()
    process = psutil.Popen(
        list(map(str, command)),
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    threading.Thread(target=watch, daemon=True).start()
    _, errors = process.communicate(stdin)
    seconds = time.perf_counter() - started
    finished.set()
    if process.returncode:
        raise SystemExit(f"{command} failed:\n{errors}")
    return Cost(seconds, peak / 1e6)


def median_cost(*command, stdin: str = "", repeats: int = 3) -> Cost:
    costs = [measure(*command, stdin=stdin) for _ in range(repeats)]
    return sorted(costs, key=lambda cost: cost.seconds)[repeats // 2]


def side_by_side(jobs: dict, repeats: int) -> dict:
    """The median seconds of each (command, standard input). They take turns, so drift hits all alike."""
    rounds = [
        {key: measure(*command, stdin=stdin, poll=60).seconds for key, (command, stdin) in jobs.items()}
        for _ in range(repeats)
    ]
    return {key: sorted(each[key] for each in rounds)[repeats // 2] for key in jobs}


def median_seconds(action, repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return sorted(times)[repeats // 2]


def table(title: str, header: list[str], rows) -> None:
    """Print Markdown, each row as soon as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (
            f"{cell:.3g}"
            if isinstance(cell, float) and cell < 1000
            else f"{cell:.0f}"
            if isinstance(cell, float)
            else str(cell)
            for cell in row
        )
        print(f"| {' | '.join(cells)} |", flush=True)
