"""`tonguesynth serve`: the studio and the HTTP API."""

import argparse
import logging
import socket
from pathlib import Path

from articulatory.core.errors import EnvironmentFault, InputError
from synth.cli.options import add_head_options
from synth.server import MAX_CHARACTERS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--voice",
        action="append",
        default=[],
        metavar="[NAME=]VOICE",
        help="also offer this one, such as af_heart; may repeat",
    )
    add("--motion", type=Path, metavar="FOLDER", help="a motion folder from `train` (default: built in)")
    add("--lexicon", type=Path, metavar="FILE", help="your own pronunciations")
    add_head_options(parser)
    add("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    add("--port", type=int, default=8000, help="0 picks a free one (default: %(default)s)")
    add("--allow-host", action="append", default=[], metavar="NAME", help="another name of this machine")
    add("--allow-origin", action="append", default=[], metavar="URL", help="a site that may call the API")
    add(
        "--max-characters",
        type=int,
        default=MAX_CHARACTERS,
        metavar="N",
        help="of one text (default: %(default)s)",
    )


def run(options: argparse.Namespace) -> None:
    import uvicorn
    from threadpoolctl import threadpool_limits

    from synth.server.app import create_app, load_voices

    if not 0 <= options.port <= 65535 or options.max_characters < 1:
        raise InputError("--port must lie from 0 to 65535, and --max-characters must be at least 1.")
    is_ipv6 = ":" in options.host
    host = f"[{options.host}]" if is_ipv6 else options.host
    voices = load_voices(options.voice, options.motion, options.lexicon, options.head, options.head_fit)
    logging.getLogger("synth.synthesizer").setLevel(logging.ERROR)  # notices go to the client
    app = create_app(
        voices,
        max_characters=options.max_characters,
        hosts=[host, *options.allow_host],
        origins=options.allow_origin,
    )
    try:
        family = socket.AF_INET6 if is_ipv6 else socket.AF_INET
        listener = socket.create_server((options.host, options.port), family=family)
    except OSError as error:
        raise EnvironmentFault(
            f"cannot listen on {host}: {error.strerror}. See --host and --port."
        ) from error
    # Connections inherit this. Without it, the end of each answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with listener, threadpool_limits(1, "blas"):  # requests have threads of their own
        print(f"The studio is at http://{host}:{listener.getsockname()[1]}/ (Ctrl-C stops it)", flush=True)
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
