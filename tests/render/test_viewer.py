"""The viewer as a teacher uses it, in real browsers."""

import json
import re
from base64 import b64decode
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from articulatory.core.phones import is_syllabic
from articulatory.render.page import page_data, viewer_script
from articulatory.shape.model import built_in_shape
from articulatory.tract.animation import join_animations
from articulatory.tract.measures import measure
from synth import Synthesizer
from tests.render.gestures import as_printed, double_click, settled, swipe

PLACES = "bilabial|labiodental|dental|alveolar|palatal|velar|uvular"


@pytest.fixture(scope="module")
def say():
    return Synthesizer().say


@pytest.fixture(scope="module")
def long_clip(clip):
    """Forty times "Car team.", each 1.4 s."""
    tongue = join_animations([clip.tongue] * 40, "Car team. " * 40)
    return replace(clip, tongue=tongue, audio=np.tile(clip.audio, 40))


def now(page):
    return page.locator("#sound").evaluate("sound => sound.currentTime")


def steps(page, speech):
    """The phone, caption, breath and time at each press of the right arrow."""
    for _ in speech.timeline.spoken():
        page.keyboard.press("ArrowRight")
        settled(page)
        yield page.locator("#viewer").evaluate(
            """(viewer) => [...["phone", "place", "breath"].map((id) => viewer.querySelector(`#${id}`).value),
                viewer.querySelector("audio").currentTime]"""
        )


def test_narrowings_have_a_place_too(say, show):
    speech = say("She sells thin red leather.")
    seen = {phone: f"{place}, {breath}" for phone, place, breath, _ in steps(show(speech), speech)}
    for phone, wanted in {
        "ʃ": "voiceless postalveolar.*mouth",
        "s": "voiceless alveolar",
        "z": "voiced alveolar",
        "ɹ": "alveolar|palatal|retroflex",
        "ð": "voiced dental",
        "n": "nose",
        "l": "alveolar.*sides",
    }.items():
        assert re.search(wanted, seen[phone]), (phone, seen[phone])


def test_a_vowel_never_has_its_neighbour_s_place(say, show):
    speech = say("About lazy groups.")
    seen = list(steps(show(speech), speech))
    vowels = [place for phone, place, *_ in seen if is_syllabic(phone)]
    assert len(vowels) == 5 and not re.search(PLACES, " ".join(vowels))
    assert seen[-1][0] == "s" and "alveolar" in seen[-1][1]


def test_a_step_stops_at_the_constriction_and_the_word_s_loop_holds_it(say, show):
    speech = say("Light, this, very.")
    page, tract = show(speech), measure(speech.tongue)
    times = {phone: time for phone, *_, time in steps(page, speech)}
    for phone, articulator in (("l", "tip_degree"), ("ð", "tip_degree"), ("v", "lip_aperture")):
        gaps, frame = tract.variables[articulator], round(200 * times[phone])
        assert gaps[frame] < gaps[frame - 20 : frame + 20].min() + 1, phone
    page.locator("#sound").evaluate("sound => { sound.play = async () => {}; }")
    double_click(page.get_by_text("this", exact=True), 5, 10)
    assert speech.words[1].start - 0.06 < now(page) < speech.words[1].start - 0.02


def test_the_timeline_stays_still_under_the_pointer(long_clip, show):
    page = show(long_clip)
    box = page.locator("#timeline").bounding_box()
    y, edge = box["y"] + 15, box["x"] + 2.5 * 260  # the second "team", near the right end
    assert edge > box["x"] + 0.9 * box["width"]
    page.mouse.move(edge - 20, y)
    page.mouse.down()
    for pixels in range(0, 21, 4):
        page.mouse.move(edge - 20 + pixels, y)
        settled(page)
    page.mouse.up()
    assert now(page) == pytest.approx(2.5, abs=0.02)
    double_click(page.locator("#timeline"), edge - box["x"], 15)
    expect(page.locator("#loop")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Space")
    settled(page)
    assert 1.95 <= now(page) <= 2.9


def test_the_keys_work_after_any_control(clip, show):
    page = show(clip, height=800)
    for use in (
        lambda: (page.focus("#speed"), page.select_option("#speed", "0.5")),
        lambda: page.click("#show-head"),
        lambda: page.drag_and_drop("#solid-view", "#cut"),
        lambda: page.get_by_label("palate height").click(),
        lambda: page.click("#scrubber"),
        lambda: page.click("#next"),
    ):
        use()
        for key, phone in (("Home", ""), ("ArrowRight", "k"), ("ArrowDown", "t")):
            page.keyboard.press(key)
            expect(page.locator("#phone")).to_have_text(phone)
        with_sound = page.locator("#sound")
        page.keyboard.press("Space")
        assert not with_sound.evaluate("sound => sound.paused")
        page.keyboard.press("Space")
    assert page.input_value("#speed") == "0.5" and not page.is_checked("#show-head")

    page.focus("#loop")
    page.keyboard.press("Tab")  # but the keyboard can still work the controls that it reaches
    page.keyboard.press("ArrowDown")
    assert page.input_value("#speed") == "0.75"


def test_a_finger_scrolls_the_timeline_and_a_tap_seeks(long_clip, show):
    page = show(long_clip, width=390, height=800)
    box = page.locator("#timeline").bounding_box()

    def finger(*places):
        swipe(page, [{"x": box["x"] + x, "y": box["y"] + 60} for x in places])

    finger(300, 250, 150, 40)
    assert now(page) == 0
    finger(130)
    assert now(page) == pytest.approx((260 + 130) / 260, abs=0.02)


def test_a_long_text_follows_the_speech_and_can_be_clicked(long_clip, show):
    page = show(long_clip, width=390, height=800)
    page.keyboard.press("End")
    last = page.locator("#sentence span").last
    expect(last).to_have_attribute("aria-current", "true")
    expect(last).to_be_in_viewport(ratio=0.9)
    expect(page.locator("#sentence span").first).not_to_be_in_viewport()
    page.locator("#sentence span").nth(41).click()
    assert now(page) == pytest.approx(20 * 1.4 + 0.6)


def test_words_keep_their_spelling_and_lose_their_markup(say, show):
    speech = say('It costs $23, <break time="0.1s"/> *they* [say](/seɪ/). 2 * 3 < 7 or /θ/ > 1!')
    page, shown = show(speech), "It costs $23, they say. 2 * 3 < 7 or /θ/ > 1!"
    assert page.locator("#sentence").text_content() == shown and page.title().startswith(shown)
    page.get_by_text("$23").click()
    assert now(page) == pytest.approx(speech.words[2].start)


def test_paper_keeps_the_shapes(clip, show):
    page = show(clip, width=1200)
    page.evaluate("window.requestAnimationFrame = () => 1; null")  # printing waits for no script
    as_printed(page)
    page.set_viewport_size({"width": 680, "height": 1100})
    shapes = []
    cut = page.locator("#cut")
    box = cut.bounding_box()
    for content in (
        b64decode(cut.evaluate("cut => cut.toDataURL()").partition(",")[2]),
        page.screenshot(clip=box),
    ):
        pixels = np.array(Image.open(BytesIO(content)).convert("RGB")).astype(int)
        rows, columns = np.ptp(np.argwhere(np.abs(pixels - (229, 138, 141)).max(axis=2) < 4), axis=0)
        shapes.append(rows / columns)
    assert shapes[1] == pytest.approx(shapes[0], rel=0.08)


def test_a_foreign_model_shows_its_terms_as_text_and_claims_no_contact_in_another_anatomy(clip, show):
    shape = replace(built_in_shape(), terms="Research only <b>", traits=())
    page = show(
        replace(clip, tongue=replace(clip.tongue, shape=lambda: shape), warning="The text was <i>forced.")
    )
    expect(page.get_by_role("alert")).to_have_text("The text was <i>forced.")
    page.get_by_text("Terms of the tongue model").click()
    expect(page.get_by_text("Research only <b>")).to_be_visible()
    page.keyboard.press("ArrowRight")
    for value, caption in (("1", "not measured"), ("0", "velar")):
        page.get_by_label("mode 1").fill(value)
        expect(page.locator("#place")).to_contain_text(caption)


def test_the_footer_has_no_jargon(say, show):
    footer = show(say("a")).locator("footer").inner_text()
    assert "Simulated" in footer and not re.search("coil|recipe|mocha|mngu0", footer, re.IGNORECASE)


def test_two_viewers_share_a_page_and_send_events(clip, visit, tmp_path):
    data = json.dumps(page_data(clip))
    (tmp_path / "two.html").write_text(
        f"""<meta charset=utf-8><div></div><div></div><script type=module>{viewer_script()}
        const viewers = [...document.querySelectorAll("div")].map((host) => new Viewer(host));
        await Promise.all(viewers.map((viewer) => viewer.load({data})));
        window.heard = [];
        for (const name of ["word", "phone"]) {{
            viewers[1].host.addEventListener(name, (event) => heard.push(event.detail.label));
        }}
        viewers[1].seek(0.7);
        </script>""",
        "utf-8",
    )
    page = visit((tmp_path / "two.html").as_uri())
    expect(page.locator("#phone")).to_have_text(["", "t"])
    assert page.evaluate("[heard, typeof THREE, typeof Viewer]") == [["team", "t"], "undefined", "undefined"]
    page.locator("#next").first.click()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#phone")).to_have_text(["ɑ", "t"])
    assert page.errors == []
