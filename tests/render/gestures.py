"""What Playwright can do only in Chromium, with the nearest thing for Firefox."""

from base64 import b64decode
from io import BytesIO

CATCH_DOWNLOAD = """() => {
    window.downloaded = new Promise((resolve) => {
        HTMLAnchorElement.prototype.click = async function () {
            resolve((await (await fetch(this.href)).bytes()).toBase64());
        };
    });
}"""


def settled(page):
    frame = "await new Promise(requestAnimationFrame);"
    page.evaluate(f"async () => {{ {frame} {frame} }}")


def swipe(page, points):
    if is_chromium(page):
        touch = page.context.new_cdp_session(page)
        kinds = ["touchStart", *["touchMove"] * (len(points) - 1), "touchEnd"]
        for kind, touched in zip(kinds, [*([point] for point in points), []], strict=True):
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touched})
            settled(page)
        return
    page.evaluate("Object.defineProperty(PointerEvent.prototype, 'pointerType', { value: 'touch' }); null")
    page.mouse.move(**points[0])
    page.mouse.down()
    for point in points[1:]:
        page.mouse.move(**point)
    page.mouse.up()
    settled(page)


def as_printed(page):
    if is_chromium(page):
        return page.emulate_media(media="print")
    page.locator("style").evaluate_all(
        "(all) => all.map((each) => (each.innerHTML = each.innerHTML.replace('media print', 'media all')))"
    )


def is_chromium(page):
    return page.context.browser.browser_type.name == "chromium"


def double_click(element, x, y):
    box = element.bounding_box()
    x, y = box["x"] + x, box["y"] + y
    element.page.mouse.dblclick(x, y, delay=60)
    if not is_chromium(element.page):  # which got two single clicks
        element.dispatch_event("dblclick", {"clientX": x, "clientY": y})


def downloaded(button):
    """The file that a click saves."""
    if is_chromium(page := button.page):
        with page.expect_download() as download:
            button.click()
        return BytesIO(download.value.path().read_bytes())
    page.evaluate(CATCH_DOWNLOAD)
    button.click()
    return BytesIO(b64decode(page.evaluate("downloaded")))
