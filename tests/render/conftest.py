import os
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from articulatory.core.timeline import Phone, Timeline, Word
from articulatory.tract.animation import join_animations
from benchmarks import browsers
from synth.simulation.movement import simulate
from synth.synthesizer import Speech

SAMPLE_RATE = 16000
WITHOUT_WEBGL = """{
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind) {
        return kind === "2d" ? getContext.call(this, kind) : null;
    };
}"""


def is_error(message, webgl):
    return message.type == "error" and (webgl or "WebGL" not in message.text)


@pytest.fixture(scope="session")
def clip():
    """ "car team", with 0.2 s for each phone, and a tone during [t] alone."""
    labels = ["", "k", "ɑ", "t", "i", "m", ""]
    phones = tuple(Phone(label, index / 5, (index + 1) / 5) for index, label in enumerate(labels))
    times = np.arange(round(phones[-1].end * SAMPLE_RATE)) / SAMPLE_RATE
    audio = (0.5 * np.sin(2 * np.pi * 440 * times) * ((times >= 0.6) & (times < 0.8))).astype(np.float32)
    words = (Word("car", 0.2, 0.6), Word("team", 0.6, 1.2))
    tongue = simulate(Timeline(phones, words, "Car team."))
    return Speech(tongue, audio, SAMPLE_RATE, "The movement is simulated.")


@pytest.fixture(scope="session")
def relabelled(clip):
    """The clip with other words or another text."""
    return lambda **labels: replace(
        clip, tongue=replace(clip.tongue, timeline=replace(clip.timeline, **labels))
    )


@pytest.fixture(scope="session")
def recorded(clip):
    """The same as `register` gives it: in a tilted frame, with measured coils and a dropout, but no sound."""
    matrix = np.eye(4)
    matrix[:3] = np.column_stack(
        [Rotation.from_euler("xz", [25, 70], degrees=True).as_matrix(), [30, -80, 12]]
    )
    pose = clip.tongue.pose.copy()
    pose[-20:] = np.nan
    tongue = replace(
        clip.tongue.changed(clip.tongue.mouth, {"pose": pose}).placed(matrix), timeline=Timeline()
    )
    return Speech(tongue, None, measured=tongue.coils())


@pytest.fixture(scope="session")
def ten_minutes(clip):
    repeats = int(600 / clip.duration) + 1

    return Speech(join_animations([clip.tongue] * repeats, ""), np.tile(clip.audio, repeats), SAMPLE_RATE)


@pytest.fixture(scope="session")
def require():
    """Skip for lack of a tool, except in CI, which must run everything."""

    def check(found, advice):
        if not found:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(advice)

    return check


@pytest.fixture(scope="session")
def launched():
    """A browser by its name, started when it is first needed."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)  # WebGL in software is slow on a busy machine
    with sync_playwright() as playwright:
        yield cache(partial(browsers.launch, playwright))


@pytest.fixture(params=browsers.PROGRAMS)
def browser(request, launched, require):
    require(browsers.program(request.param), f"needs {request.param} on PATH")
    return launched(request.param)


@pytest.fixture
def visit(browser):
    """Open an address. The page gains `errors` and `requests`, lists of all that it logged and fetched."""
    context = browser.new_context()

    def open_page(address, width=720, height=600, webgl=False):
        page = context.new_page()
        if not webgl:  # in software it is slow, and the viewer does without
            page.add_init_script(WITHOUT_WEBGL)
        page.set_viewport_size({"width": width, "height": height})
        page.errors, page.requests = [], []
        page.on("console", lambda message: is_error(message, webgl) and page.errors.append(message.text))
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.on("request", lambda request: page.requests.append(request.url))
        page.goto(address)
        return page

    yield open_page
    context.close()


@pytest.fixture
def show(visit, tmp_path):
    """Open a clip's page from file://."""

    def open_clip(clip, **options):
        path = tmp_path / "it's a #1 🙂.html"
        clip.save(path)
        page = visit(path.as_uri(), **options)
        page.get_by_text(f"0.00 / {clip.duration:.2f} s").wait_for()
        return page

    return open_clip
