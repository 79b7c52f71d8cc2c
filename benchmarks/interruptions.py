"""Stop a command at each place in the code where it writes, by kill -9 and by a disk that takes no more.

    python -m benchmarks.interruptions FOLDER train demo --out run --jobs 1

The command runs in copies of FOLDER, which holds its inputs. After each stop it is run again, and must in the
end leave what it leaves undisturbed. Linux and macOS only.
"""

import os
import resource
import shutil
import signal
import sys
import time
import traceback
from contextlib import chdir, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

from articulatory.core import files
from synth.cli.main import main

EVENTS = {"kill -9": ("os.mkdir", "os.rename", "os.symlink"), "full disk": ("os.mkdir", "open")}
# The ends of the names of files that tell when they were made, or how the run went.
TIMED = ("metrics.json", "report.html", ".written.json", files.RESULTS, ".mat", ".svg")


def contents(folder: Path) -> dict[str, str]:
    """Of the results. A run's stages are its own business, but they may hold no drafts."""
    return {
        str(path.relative_to(folder)): "" if path.name.endswith(TIMED) else files.checksum(path)
        for path in folder.rglob("*")
        if path.is_file() and ("stages" not in path.parts or ".draft" in str(path))
    }


def place() -> int:
    frames = traceback.walk_stack(sys._getframe())
    return hash(
        tuple(
            (at.f_code, line)
            for at, line in frames
            if "synth/" in at.f_code.co_filename or "articulatory/" in at.f_code.co_filename
        )
    )


def stopped(command: list[str], fault: str, passed: set[int]) -> tuple[int, str]:
    """The exit status and output of one run, which meets the fault at the first place not yet `passed`."""
    (heard, said), (met, meets) = os.pipe(), os.pipe()
    if not (child := os.fork()):
        armed = [True]

        def strike(event: str, arguments: tuple) -> None:
            if not armed or event not in EVENTS[fault] or (event == "open" and not arguments[2] & os.O_CREAT):
                return
            if "__pycache__" not in str(arguments[0]) and (here := hash((event, place()))) not in passed:
                armed.clear()
                os.write(meets, str(here).encode())
                if fault == "kill -9":
                    os.kill(os.getpid(), signal.SIGKILL)
                resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

        try:
            for stream in (1, 2):
                os.dup2(said, stream)
            sys.stdout = os.fdopen(1, "w")
            sys.dont_write_bytecode, files._STARTED = True, time.time()
            files._leftovers.cache_clear()
            sys.addaudithook(strike)
            os._exit(main(command))
        except BaseException:
            traceback.print_exc()
        os._exit(2)
    os.close(said)
    os.close(meets)
    with os.fdopen(heard) as output, os.fdopen(met) as where:
        text = output.read()
        passed.update(map(int, where.read().split()))
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), text


def faults(inputs: Path, command: list[str]) -> list[str]:
    found = []
    with TemporaryDirectory() as scratch:
        with chdir(folder := shutil.copytree(inputs, Path(scratch, "work"))), redirect_stdout(sys.stderr):
            if main(command):
                return ["it fails undisturbed"]
        expected = contents(folder)
        for fault in EVENTS:
            shutil.rmtree(folder)
            passed: set[int] = set()
            with chdir(shutil.copytree(inputs, folder)):
                while True:
                    count = len(passed)
                    status, text = stopped(command, fault, passed)
                    last, now = text.strip().rpartition("\n")[2], contents(folder)
                    if "Traceback" in text or status not in (0, 1, -signal.SIGKILL):
                        found.append(f"{fault}: exit {status}\n{text[-1500:]}")
                    elif status == 1 and (
                        len(passed) == count or "File too large" not in last or last.count(":") < 2
                    ):
                        found.append(f"{fault}: the message gives no file or another cause: {last}")
                    shown = (name for name in now.keys() & expected.keys() if "/." not in f"/{name}")
                    found += [
                        f"{fault}: {name} is not whole" for name in shown if now[name] != expected[name]
                    ]
                    if len(passed) == count:
                        break
            found += [
                f"{fault}: {name} differs" for name in {name for name, _ in now.items() ^ expected.items()}
            ]
            print(f"{fault} at {len(passed)} places", flush=True)
    return list(dict.fromkeys(found))


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]).resolve(), sys.argv[2:])) or 0)
