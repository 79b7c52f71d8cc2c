"""Recording in the studio, and dropping a file on it."""

from base64 import b64encode

import pytest
from playwright.sync_api import expect

from synth import Synthesizer
from tests.render.test_studio import address  # noqa: F401

BYTES = "Uint8Array.from(atob(wav), (letter) => letter.charCodeAt(0))"
# A microphone that says the file once. The browser's own recorder encodes it.
MICROPHONE = f"""wav => {{
    navigator.mediaDevices.getUserMedia = async () => {{
        const context = new AudioContext();
        const buffer = await context.decodeAudioData({BYTES}.buffer);
        const source = new AudioBufferSourceNode(context, {{ buffer }});
        window.microphone = source.connect(context.createMediaStreamDestination()).stream;
        source.onended = () => (window.said = true);
        source.start(context.currentTime + 0.5);
        return window.microphone;
    }};
}}"""
DROP = f"""(target, wav) => {{
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([{BYTES}], "said.wav"));
    target.dispatchEvent(new DragEvent("drop", {{ dataTransfer, bubbles: true, cancelable: true }}));
}}"""


@pytest.fixture(scope="module")
def sink(tmp_path_factory):
    path = tmp_path_factory.mktemp("said") / "sink.wav"
    Synthesizer().say("I sink so.").save(path)
    return b64encode(path.read_bytes()).decode()


def test_a_recording_is_compared_and_a_dropped_file_heard(visit, address, sink):  # noqa: F811
    page = visit(address, 1200, 900)
    page.fill("#text", "I think so.")
    page.evaluate(MICROPHONE, sink)
    page.click("#record")
    page.wait_for_function("() => window.said")
    page.click("#record")
    wrong = page.get_by_role("button", name="think: θ heard as s: tip behind the teeth")
    expect(wrong).to_be_visible()
    assert not page.evaluate("window.microphone.active")
    wrong.click()
    expect(page.locator("#phone")).to_have_text("s")

    page.uncheck("#compare")
    page.locator("#text").evaluate(DROP, sink)
    expect(wrong).to_be_hidden()
    expect(page.get_by_text("inferred from the sound, not measured")).to_be_visible()
    assert not page.errors
