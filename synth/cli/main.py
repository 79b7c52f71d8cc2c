"""The `tonguesynth` command. Only the chosen command's module is imported, which keeps start-up short."""

import argparse
import atexit
import gc
import io
import logging
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from articulatory.core.errors import EnvironmentFault, InputError, needing_extras, needing_memory

COMMANDS = {
    "say": "speak text, with the tongue",
    "animate": "put the tongue on a recording",
    "voices": "list the built-in voices",
    "download": "fetch a speaker of an open EMA corpus",
    "train": "train a voice and a motion model by a recipe",
    "evaluate": "score a voice or a motion model on a corpus",
    "experiments": "run the thesis's experiments on a corpus",
    "register": "fit the tongue to EMA recordings",
    "shape": "build and evaluate shape models",
    "mri": "extract tongue meshes from MRI",
    "contour": "reconstruct the midsagittal contour from pellets",
    "serve": "run the studio and the HTTP API",
}


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tonguesynth", description="Speech with a synchronized 3D tongue.")
    if "--version" in arguments[:1]:  # looking it up would slow every other start
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=version("tonguesynth"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name in arguments[:1]:
            import_module(f"synth.cli.{name}").add_arguments(command)
    return parser.parse_args(arguments)


def program() -> int:
    """`main` in a process of its own. `say` is so brief that Python's own overheads count."""
    if sys.argv[1:2] != ["say"]:
        return main()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # sentences are spread over the cores instead
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    status = None

    @atexit.register  # first, so that it runs last
    def skip_teardown() -> None:
        if status == 0:
            with suppress(OSError, AttributeError):  # Python's own exit reports a broken stream
                sys.stdout.flush()
                os._exit(0)

    status = main()
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows code page lacks most letters
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.basicConfig(format="%(message)s")
    for package in ("synth", "articulatory"):
        logging.getLogger(package).setLevel(logging.INFO)
    try:
        with needing_extras(), needing_memory():
            options = parse(sys.argv[1:] if arguments is None else arguments)
            from synth.cli.paths import sparing_inputs  # it needs NumPy, which `--help` does not

            with sparing_inputs(options):
                import_module(f"synth.cli.{options.command}").run(options)
            if sys.stdout:
                sys.stdout.flush()
    except (InputError, EnvironmentFault) as error:
        return fail(str(error))
    except BrokenPipeError:  # its reader has seen enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 141
    except OSError as error:
        return fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    return 0


def fail(message: str) -> int:
    print(f"error: {message}", file=sys.stderr)
    return 1
