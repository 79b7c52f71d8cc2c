"""`tonguesynth serve` as a process, used from browsers and over a real connection."""

import json
import re
import subprocess
import sys

import httpx
import numpy as np
import pytest
import soundfile
import trimesh
from playwright.sync_api import expect

from synth import Synthesizer
from synth.server.chart import chart
from tests.render.gestures import downloaded


@pytest.fixture(scope="module")
def address():
    command = [sys.executable, "-m", "synth", "serve", "--port", "0", "--max-characters", "1000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.kill()


def duration(page):
    return page.locator("#sound").evaluate("sound => sound.duration")


def played(page):
    expect(page.locator("#sound")).to_have_js_property("ended", True)


def speak(page, text):
    page.fill("#text", text)
    page.press("#text", "Enter")
    expect(page.locator("#sentence")).to_have_text(text)
    played(page)


def fetched(page, suffix):
    page.click("#saving summary")
    return downloaded(page.get_by_text(suffix, exact=True))


@pytest.fixture
def studio(address, visit):
    page = visit(address, width=1000, height=900)
    expect(page.locator("#play")).to_be_visible()
    return page


def test_typed_text_is_spoken_shown_and_downloaded(address, visit):
    page = visit(address)
    expect(page.locator("#play")).to_be_visible()
    page.fill("#text", "Key")
    page.press("#text", "Enter")
    expect(page).to_have_title(re.compile("^Key"))
    played(page)
    page.keyboard.press("ArrowLeft")  # Enter has handed the keys to the viewer
    expect(page.locator("#phone")).to_have_text("i")
    assert soundfile.info(fetched(page, ".wav")).duration == pytest.approx(duration(page))
    assert page.errors == []
    assert all(request.removeprefix("blob:").startswith(address) for request in page.requests)

    page.fill("#text", "a " * 501)
    page.click("#speak")
    expect(page.get_by_role("alert")).to_contain_text("the limit here is 1000")


def test_the_first_sentence_arrives_without_waiting_for_the_rest(address):
    # Hours of speech, of which one sentence is read: a server that finished first would time out.
    order = {"text": "Go. " + "It is a long way. " * 2000, "rate": 0.25}
    with httpx.stream("POST", f"{address}api/stream", json=order, timeout=20, trust_env=False) as answer:
        assert json.loads(next(answer.iter_lines()))["words"][0]["label"].lower() == "go"


def test_downloads_are_what_is_on_screen_and_other_text_is_marked(studio):
    speak(studio, "Key")
    studio.fill("#text", "A much longer text that has not been spoken")
    expect(studio.get_by_role("status").first).to_contain_text("Not spoken yet")
    assert soundfile.info(fetched(studio, ".wav")).duration == pytest.approx(duration(studio))

    widths = []
    for value in ("0", "2"):
        studio.get_by_label("width").fill(value)
        scene = trimesh.load(fetched(studio, ".glb"), "glb")
        widths.append(np.ptp(scene.geometry["palate"].vertices[:, 0]))
    assert widths[1] / widths[0] == pytest.approx(1.14, abs=0.02)

    studio.evaluate("const own = fetch; window.fetch = (to, what) => own(to, (window.sent = what)); null")
    studio.select_option("#voice", "bdl")
    expect(studio.locator("#sentence")).to_contain_text("A much longer")
    assert json.loads(studio.evaluate("sent.body"))["voice"] == "bdl"
    expect(studio.locator("#status")).to_be_empty()


def test_the_later_of_two_texts_wins_and_a_wait_is_shown(studio):
    held = []
    studio.route("**/studio/view", lambda route: held.append(route), times=1)
    studio.fill("#text", "One")
    studio.press("#text", "Enter")
    expect(studio.locator("#status")).to_have_text("Working…")
    speak(studio, "Two")
    held[0].continue_()
    expect(studio.locator("#status")).to_be_empty()
    expect(studio.locator("#sentence")).to_have_text("Two")
    expect(studio.locator("#problem")).to_be_hidden()


def test_reload_and_back_keep_text_and_voice(studio):
    speak(studio, "One")
    studio.fill("#text", "Two")
    studio.select_option("#voice", "bdl")
    expect(studio).to_have_title(re.compile("^Two"))
    for move, text, voice in ((studio.reload, "Two", "bdl"), (studio.go_back, "One", "slt")):
        move()
        expect(studio.locator("#sentence")).to_have_text(text)
        assert [studio.input_value("#text"), studio.input_value("#voice")] == [text, voice]


def test_every_target_suits_a_finger_at_phone_width(address, visit):
    page = visit(address, width=390, height=800, webgl=True)
    page.click("#show-chart")
    page.click("#saving summary")
    expect(page.locator("#angles button")).to_have_count(4)
    sizes = page.locator(
        "button, summary, select, textarea, [type=range], label:has([type=checkbox])"
    ).evaluate_all(
        """(all) => all.map((each) => [each.id || each.textContent, each.offsetWidth, each.offsetHeight])"""
    )
    assert len(sizes) > 100 and [size for size in sizes if 0 < min(size[1:]) < 44] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_two_words_are_stepped_together(studio):
    studio.fill("#other-text", "lice")
    speak(studio, "rice")
    studio.keyboard.press("Home")
    for phone, other in (("ɹ", "lice: l, voiced alveolar"), ("aɪ", "lice: aɪ"), ("s", "lice: s")):
        studio.keyboard.press("ArrowRight")
        expect(studio.locator("#phone")).to_have_text(phone)
        expect(studio.locator("#other")).to_contain_text(other)
    studio.click("#swap")
    expect(studio.locator("#sentence")).to_have_text("lice")
    expect(studio.locator("#other")).to_contain_text("rice")


def test_the_chart_says_a_sound_stops_on_it_and_compares_it(studio):
    studio.click("#show-chart")
    for letter, caption in (("k", "voiceless velar"), ("ʃ", "voiceless postalveolar"), ("u", "vowel")):
        studio.get_by_role("button", name=letter, exact=True).click()
        expect(studio.locator("#sentence")).to_contain_text(letter)
        expect(studio.locator("#play")).to_have_text("Play")
        expect(studio.locator("#phone")).to_have_text(letter)
        expect(studio.locator("#place")).to_contain_text(caption)
    studio.get_by_role("button", name="i", exact=True).click(modifiers=["Shift"])
    expect(studio.locator("#other")).to_contain_text("close front")


def test_every_letter_of_the_chart_is_read_as_itself():
    offered, voice = chart(), Synthesizer().voice
    sounds = [sound for row in offered["consonants"].values() for cell in row for sound in cell] + offered[
        "vowels"
    ]
    for sound in sounds:
        phones = next(iter(voice.sentences(sound["text"], None))).spoken()
        assert phones[len(phones) // 2].label == sound["letter"]


def test_both_kinds_of_r_can_be_chosen(studio):
    speak(studio, "a ray")
    tips = {}
    for shape in ("bunched", "tip-up"):
        studio.select_option("#r", shape)
        expect(studio.locator("#status")).to_be_empty()
        studio.locator("#sound").evaluate("sound => sound.pause()")
        for key in ("Home", "ArrowRight", "ArrowRight"):
            studio.keyboard.press(key)
        expect(studio.locator("#phone")).to_have_text("ɹ")
        tips[shape] = studio.locator("#cut").evaluate("cut => cut.toDataURL()")
    assert tips["bunched"] != tips["tip-up"]
