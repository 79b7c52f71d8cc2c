"""The page in real browsers, from file://."""

from base64 import b64decode
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from articulatory.core.errors import InputError
from articulatory.core.timeline import Word
from articulatory.render import page as page_module
from articulatory.render.lighting import COLOURS, rgb
from articulatory.render.video import LEFT, SPLIT, STRIP, Painter
from articulatory.tract.measures import measure

ODD = """</script><script>window.hacked = 1</script><!-- "q" 'r' & $data 🙂 \u2028"""


def sound(page, expression):
    return page.locator("#sound").evaluate(f"sound => {expression}")


def picture(page, canvas):
    """(rows, columns, 4) of what the canvas holds after the next refresh."""
    content = page.locator(canvas).evaluate(
        """async (canvas) => {
            await new Promise(requestAnimationFrame);
            return canvas.toDataURL();
        }"""
    )
    return np.array(Image.open(BytesIO(b64decode(content.partition(",")[2])))).astype(int)


def where(pixels, colour):
    return np.argwhere(np.abs(pixels[..., :3] - 255 * rgb(COLOURS[colour])).max(axis=2) < 12)


def outline(mask, size=60):
    """A silhouette cut to its bounds and scaled to a square, so that pictures of any size compare."""
    image = Image.fromarray(mask)
    return np.array(image.crop(image.getbbox()).resize((size, size)))


def test_it_loads_offline_and_keeps_text_as_text(relabelled, clip, show):
    page = show(replace(relabelled(text=ODD, words=(Word(ODD, 0.2, 1.2),)), note=ODD))
    assert page.locator("#sentence").text_content() == ODD
    assert page.locator("#note").text_content().startswith(ODD)
    assert page.evaluate("window.hacked") is None
    assert page.errors == []
    assert {address for address in page.requests if not address.startswith("blob:")} <= {page.url}


def test_a_seek_shows_the_phone_and_the_pose_that_the_video_shows(clip, show):
    page, painter = show(clip, width=900, height=640, webgl=True), Painter(clip)
    width = page.locator("#timeline").evaluate("canvas => canvas.clientWidth")
    page.keyboard.press("m")  # the tongue alone
    moments = [(0.3, "k", "velar"), (0.5, "ɑ", "vowel"), (0.7, "t", "alveolar")]
    seen, painted, solids = [], [], []
    for time, phone, place in moments:
        page.click("#timeline", position={"x": time / clip.duration * width, "y": 40})
        expect(page.locator("#phone")).to_have_text(phone)
        expect(page.locator("#place")).to_contain_text(place)
        assert sound(page, "sound.currentTime") == pytest.approx(time, abs=0.005)
        for shapes, pixels in (
            (seen, picture(page, "#cut")),
            (painted, painter.paint(round(time * 200))[:-STRIP, SPLIT:]),
        ):
            shapes.append(outline(np.abs(pixels[..., :3] - 255 * rgb(COLOURS["tongue"])).max(axis=2) < 30))
        solids.append(np.argwhere(picture(page, "#solid")[..., 3])[:, 0].min())
    differences = (np.array(seen)[:, None] != np.array(painted)).mean(axis=(2, 3))
    assert differences.argmin(axis=1).tolist() == [0, 1, 2] and differences.diagonal().max() < 0.05
    assert solids[0] + 10 < solids[1]  # the top of the 3D tongue, for [k] and [ɑ]
    assert page.errors == []


def test_the_keyboard_steps_slows_and_loops(clip, show):
    page = show(clip)
    for key, phone in [
        ("ArrowRight", "k"),
        ("ArrowRight", "ɑ"),
        ("ArrowDown", "t"),
        ("End", ""),
        ("ArrowLeft", "m"),
    ]:
        page.keyboard.press(key)
        expect(page.locator("#phone")).to_have_text(phone)
    before = sound(page, "sound.currentTime")
    page.keyboard.type("..")
    assert sound(page, "sound.currentTime") == pytest.approx(before + 0.01, abs=1e-4)

    page.keyboard.type("m----")
    assert sound(page, "[sound.playbackRate, sound.preservesPitch]") == [0.25, True]
    page.locator("#sound").evaluate(
        """(sound) => {
            const { get, set } = Object.getOwnPropertyDescriptor(HTMLMediaElement.prototype, "currentTime");
            window.seeks = [];
            const note = (time) => seeks.push(time) && set.call(sound, time);
            Object.defineProperty(sound, "currentTime", { get, set: note });
        }"""
    )
    page.keyboard.type("+++l")
    page.wait_for_function("seeks.length >= 3", polling=100)
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Play")
    assert page.evaluate("seeks")[:3] == pytest.approx([0.56] * 3)  # the mouth is on its way to "team"


def test_playing_runs_to_the_end_and_then_draws_nothing(clip, show):
    page = show(clip, width=650, height=400)
    page.click("#play")
    expect(page.locator("#clock")).to_have_text("1.40 / 1.40 s")
    expect(page.locator("#play")).to_have_text("Play")
    page.wait_for_timeout(300)
    page.evaluate("window.asked = 0; window.requestAnimationFrame = () => asked++; null")
    page.wait_for_timeout(300)
    assert page.evaluate("asked") == 0


def test_the_picture_never_steps_back_with_a_clock_that_does(clip, show):
    """As Safari's does just after the sound starts. A seek by a media key does go back."""
    page = show(clip)
    times = page.locator("tongue-viewer").evaluate(
        """async (element) => {
            const [{ sound }, shown] = [element.viewer.player, []];
            let clock = 0;
            Object.defineProperties(sound, { paused: { value: false }, currentTime: { get: () => clock } });
            const steps = [[0.5, "play"], [0.54], [0.51, "timeupdate"], [0.2], [0.53], [0.6]];
            for (const [time, event] of [...steps, [0.1, "seeking"], [0.15]]) {
                clock = time;
                if (event) sound.dispatchEvent(new Event(event));
                await new Promise(requestAnimationFrame);
                shown.push(element.time);
            }
            return shown;
        }"""
    )
    assert times == [0.5, 0.54, 0.54, 0.54, 0.54, 0.6, 0.1, 0.15]


def test_the_palate_follows_a_slider_and_the_contact_stays(clip, show):
    page = show(clip, width=900, height=640, webgl=True)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("4")
    before, solid = where(picture(page, "#cut")[:-60], "contact"), picture(page, "#solid")
    page.get_by_label("palate height").fill("2")
    after, changed = where(picture(page, "#cut")[:-60], "contact"), picture(page, "#solid")
    assert after[:, 0].mean() < before[:, 0].mean() - 3
    expect(page.locator("#place")).to_contain_text("velar")
    stained = [(pixels[..., 2] > pixels[..., 0] + 60).sum() for pixels in (solid, changed)]
    assert stained[0] > 100 and 0.6 < stained[1] / stained[0] < 1.6
    assert (changed != solid).mean() > 0.02
    page.click("#reset")
    np.testing.assert_array_equal(picture(page, "#solid"), solid)


def test_a_silent_recording_shows_its_coils_and_its_dropout_at_phone_width(recorded, show):
    page = show(recorded, width=360, height=700, webgl=True)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for canvas in ("#solid", "#cut"):
        assert page.locator(canvas).bounding_box()["width"] > 318
        assert len(where(picture(page, canvas), "coil")) > 20
    expect(page.locator("#place")).not_to_contain_text("not recorded")
    page.keyboard.press("Space")
    expect(page.locator("#clock")).to_have_text("1.40 / 1.40 s")
    expect(page.locator("#place")).to_contain_text("not recorded")
    marked = np.flatnonzero((np.abs(picture(page, "#timeline")[5] - (255, 201, 51, 128)) < 4).all(axis=1))
    assert marked.min() / picture(page, "#timeline").shape[1] == pytest.approx(1.3 / 1.4, abs=0.01)
    assert page.errors == []


def test_a_notebook_shows_the_viewer_in_a_frame(relabelled, clip, visit, tmp_path):
    (tmp_path / "notebook.html").write_text(
        f"<meta charset=utf-8>{relabelled(text=ODD, words=())._repr_html_()}", "utf-8"
    )
    page = visit((tmp_path / "notebook.html").as_uri())
    frame = page.frame_locator("iframe")
    frame.locator("#next").click()
    expect(frame.locator("#phone")).to_have_text("k")
    assert frame.locator("#sentence").text_content() == ODD
    assert page.errors == []


def test_the_end_of_ten_minutes_is_in_step(ten_minutes, show):
    page = show(ten_minutes, width=650, height=400)
    for key in ("End", "ArrowLeft", "ArrowLeft", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.locator("#phone")).to_have_text("t")
    expect(page.locator("#place")).to_contain_text("alveolar")
    assert sound(page, "sound.currentTime") == pytest.approx(
        [made for made in measure(ten_minutes.tongue).articulations if made.label == "t"][-1].time, abs=0.001
    )


def test_more_sound_than_a_browser_holds_is_refused(ten_minutes, monkeypatch, tmp_path):
    monkeypatch.setattr(page_module, "MOST_SAMPLES", 300 * ten_minutes.sample_rate)
    with pytest.raises(InputError, match="at most 5 minutes"):
        ten_minutes.save(tmp_path / "a.html")


def test_the_page_and_the_video_draw_the_same_cut_away_and_it_turns(clip, show):
    page = show(clip, width=1000, height=760, webgl=True)
    page.keyboard.press("ArrowRight")
    seen = picture(page, "#solid")
    painted = Painter(clip).paint(round(200 * sound(page, "sound.currentTime")))[:-STRIP, LEFT:SPLIT]
    halves = []
    for pixels in (seen, painted):
        side = min(pixels.shape[:2])
        top, left = (np.array(pixels.shape[:2]) - side) // 2
        square = Image.fromarray(pixels[top : top + side, left : left + side, :3].astype(np.uint8))
        halves.append(np.array(square.resize((60, 60), Image.BOX)).astype(int)[5:-5, 25:-8])
    assert np.median(np.abs(halves[0] - halves[1])) <= 2 and np.abs(halves[0] - halves[1]).mean() < 8
    front = picture(page, "#front")
    assert (np.abs(front[..., :3] - 255 * rgb(COLOURS["complexion"])).max(axis=2) < 40).mean() > 0.4
    page.keyboard.press("Shift+ArrowLeft")
    assert (picture(page, "#solid") != seen).mean() > 0.05
    expect(page.locator("#phone")).to_have_text("k")
    assert page.errors == []
