"""The system's own Chromium and Firefox, both driven by Playwright, with no display, GPU or sound card."""

import os
import shutil

PROGRAMS = {
    "chromium": ["chromium", "chromium-browser", "google-chrome"],
    "firefox": ["firefox-esr", "firefox"],
}
CHROMIUM_FLAGS = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--enable-unsafe-swiftshader",
]
FIREFOX_PREFERENCES = {
    "webgl.force-enabled": True,  # Mesa's software renderer is otherwise refused
    "media.cubeb.force_mock_context": True,  # a sound card that plays nothing
}
FIREFOX_VARIABLES = {"MOZ_WEBGL_FORCE_EGL": "1", "EGL_PLATFORM": "surfaceless"}


def program(name):
    return next(filter(None, map(shutil.which, PROGRAMS[name])), None)


def launch(playwright, name, *flags):
    if name == "chromium":
        return playwright.chromium.launch(executable_path=program(name), args=[*CHROMIUM_FLAGS, *flags])
    return playwright.firefox.launch(
        channel="moz-firefox",  # an unpatched Firefox, over WebDriver BiDi
        executable_path=program(name),
        args=list(flags),
        firefox_user_prefs=FIREFOX_PREFERENCES,
        env=os.environ | FIREFOX_VARIABLES,
    )
