"""The page in Chromium, in CPU time: loading it, and playing from its middle.

Script is all that the page's thread does within our code and three.js, with the browser's functions that
they call. The thread also lays out and paints. Without a GPU, those functions paint the 2D canvases and copy
pixels, and another process draws WebGL. To tell that from script, the page is also played with Chromium
taking its software renderer for a GPU, which it then leaves all pixels to, and with the triangles left out.
"""

from benchmarks import browsers
from benchmarks.speed.inputs import TEXTS, Inputs
from synth import Synthesizer

HEADER = [
    *("page", "s of speech", "MB", "load, s"),
    *("as with a GPU: script, ms a frame", "its thread", "in software: script", "the renderer"),
]
AS_WITH_GPU = [
    "--ignore-gpu-blocklist",
    "--use-gl=angle",
    "--use-angle=swiftshader",
    "--enable-gpu-rasterization",
]
WINDOW = {"width": 1280, "height": 800}
WARMING, FRAMES = 60, 40
# However slowly frames come, each is a sixtieth of a second further on.
PLAY = """async (element, [frames, triangles]) => {
    const [{ player }, context] = [element.viewer, WebGL2RenderingContext.prototype];
    window.drawing ??= { drawElements: context.drawElements, drawArrays: context.drawArrays };
    Object.assign(context, triangles ? drawing : { drawElements() {}, drawArrays() {} });
    for (let frame = 0; frame < frames; frame++) {
        player.time = (player.time + 1 / 60) % element.duration;
        player.refresh();
        await new Promise(requestAnimationFrame);
    }
}"""


def played(browser, path, triangles):
    """Seconds to load, then the ms that a frame takes in scripts, in their thread and in the renderer."""
    page = browser.new_page(viewport=WINDOW)
    page.set_default_timeout(0)
    session, processes = page.context.new_cdp_session(page), browser.new_browser_cdp_session()
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu_seconds():
        metrics = {each["name"]: each["value"] for each in session.send("Performance.getMetrics")["metrics"]}
        others = processes.send("SystemInfo.getProcessInfo")["processInfo"]
        renderer = sum(each["cpuTime"] for each in others if each["type"] == "GPU")
        return metrics["ScriptDuration"], metrics["TaskDuration"], renderer

    page.goto(path.as_uri())
    page.locator("#clock:not(:empty)").wait_for()
    loading, viewer = cpu_seconds()[1], page.locator("tongue-viewer")
    viewer.evaluate("(element) => element.seek(element.duration / 2)")
    viewer.evaluate(PLAY, [WARMING, False])  # while the scripts are compiled
    before = cpu_seconds()
    viewer.evaluate(PLAY, [FRAMES, triangles])
    after = cpu_seconds()
    page.close()
    return loading, *(1000 * (end - start) / FRAMES for start, end in zip(before, after, strict=True))


def page(inputs: Inputs):
    from playwright.sync_api import sync_playwright

    ten_minutes, path = " ".join([TEXTS["chapter"], *[TEXTS["paragraph"]] * 2]), inputs.folder / "page.html"
    with sync_playwright() as playwright:
        plain, with_gpu = (browsers.launch(playwright, "chromium", *flags) for flags in ([], AS_WITH_GPU))
        for name, text, head in (
            ("sentence", TEXTS["sentence"], None),
            ("ten minutes", ten_minutes, None),
            ("ten minutes, `--head`", ten_minutes, inputs.avatar),
        ):
            speech = Synthesizer(head=head).say(text)
            speech.save(path)
            loading, software, _, renderer = played(plain, path, True)
            _, script, thread, _ = played(with_gpu, path, False)
            yield (
                name,
                speech.duration,
                path.stat().st_size / 1e6,
                loading,
                script,
                thread,
                software,
                renderer,
            )
