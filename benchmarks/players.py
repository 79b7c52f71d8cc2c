"""The .glb in Blender and three.js, and the stream in Chromium.

python -m benchmarks.players HEADS OUT [files|stream]
OUT gets pictures to look at.
"""

import json
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from articulatory.render.avatar.head import Head
from articulatory.render.avatar.lipsync import KEY_RATE
from articulatory.tract.measures import measure
from benchmarks import browsers
from benchmarks.avatars import READY_PLAYER_ME, SCANNED, Played
from benchmarks.heads import scanned_head
from synth import Synthesizer

ROOT = Path(__file__).parents[1]
# Taps what the example sends to the loudspeaker and what it draws, each on the clock of the sound.
TAP = """{
  const { connect } = AudioNode.prototype;
  const worklet = `registerProcessor("tap", class extends AudioWorkletProcessor {
    process([[input]]) {
      if (input) this.port.postMessage([currentTime, Math.hypot(...input)]);
      return true;
    } })`;
  Object.assign(window, { levels: [], drawn: [] });
  window.AudioContext = class extends AudioContext {
    async resume() {
      const script = new Blob([worklet], { type: "text/javascript" });
      await this.audioWorklet.addModule(URL.createObjectURL(script));
      window.tap = new AudioWorkletNode(this, "tap");
      tap.port.onmessage = ({ data }) => levels.push(data);
      connect.call(tap, this.destination);
      return super.resume();
    }
  };
  AudioBufferSourceNode.prototype.connect = function (to) {
    connect.call(this, tap);
    return connect.call(this, to);
  };
  window.__THREE_DEVTOOLS__ = new EventTarget();
  __THREE_DEVTOOLS__.addEventListener("observe", ({ detail: renderer }) => {
    const { render } = renderer;
    if (render) renderer.render = (scene, camera) => {
      const weights = scene.getObjectByName("tonguesynth_tongue").morphTargetInfluences;
      const pose = weights.slice(1).map((weight) => 10 * weight - 5);
      const { contextTime, performanceTime } = window.tap?.context.getOutputTimestamp() ?? {};
      if (contextTime) drawn.push([contextTime + (performance.now() - performanceTime) / 1000, ...pose]);
      if (!window.tap) render.call(renderer, scene, camera); // in software, a picture takes too long
    };
  });
}"""


def in_blender(path, times):
    out = path.with_suffix(".points")
    script = ["-P", Path(__file__).with_name("in_blender.py"), "--", path, out, *map(str, times)]
    subprocess.run(
        ["blender", "-b", "-t", "1", "--python-exit-code", "1", *script],
        check=True,
        stdout=subprocess.DEVNULL,
        env={"PATH": "/usr/bin:/bin"},
    )
    return json.loads(out.read_text())


def in_three(path, times):
    script = Path(__file__).with_name("in_three.mjs")
    return json.loads(subprocess.check_output(["node", script, path, *map(str, times)]))


def files(heads, out):
    speech = Synthesizer().say("Pam thinks five blue moons see a calm father.")
    made = measure(speech.tongue).articulations
    times = [next(each.frame for each in made if each.label == phone) / 200 for phone in "pθfuiɑ"]
    frames = np.rint(np.array(times) * KEY_RATE).astype(int)
    cases = {
        "avatar": (heads / "ready-player-me" / "brunette-t.glb", READY_PLAYER_ME),
        "scanned": (scanned_head(heads / "ict-facekit", out / "source.glb"), SCANNED),
    }
    for name, (source, known) in cases.items():
        replace(speech, head=Head(source)).save(path := out / f"{name}.glb")
        played = Played(path.read_bytes(), *known)
        for player in (in_blender, in_three):
            errors = []
            for frame, found in zip(frames, player(path, frames / KEY_RATE), strict=True):
                for mesh in played.meshes:
                    points = 1000 * np.array(found[mesh]) - played.edge
                    near = points[np.linalg.norm(points, axis=1) < 90]  # other bones move the shoulders
                    errors += list(KDTree(played.mesh(mesh, frame).vertices).query(near)[0])
            print(f"{name} {player.__name__}: within {max(errors):.3f} mm of the file's vertices")
    speech.save(path := out / "ordinary.glb")
    points = np.array(in_blender(path, times[1:2])[0]["tongue"])[:, [0, 2, 1]] * (1000, -1000, 1000)
    errors = KDTree(speech.tongue.in_model_frame().vertices(times[1])).query(points)[0]
    print(f"ordinary .glb: Blender's tongue lies within {errors.max():.3f} mm of ours")


@contextmanager
def examples(head):
    """Serve them, and `serve --head`, on free ports. Yields their folder's address."""

    class Files(SimpleHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith("/examples/"):
                return super().do_GET()
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(
                (ROOT / self.path[1:]).read_text().replace("http://127.0.0.1:8000/", api).encode()
            )

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=ROOT)) as files:
        origin = f"http://127.0.0.1:{files.server_port}"
        command = [
            sys.executable,
            "-m",
            "synth",
            "serve",
            "--port",
            "0",
            "--allow-origin",
            origin,
            "--head",
            head,
        ]
        threading.Thread(target=files.serve_forever, daemon=True).start()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                api = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
                yield f"{origin}/examples"
            finally:
                server.kill()
                files.shutdown()


def lateness(page, text, last=4.0):
    """ms by which the picture follows the sound in the last seconds of avatar.html, which TAP listens to.

    The tapped sound and the drawn poses are each matched to those of `say`, not to the module's clock.
    """
    speech = Synthesizer().say(text)
    page.fill("input", text)
    page.evaluate("document.querySelector('button').onclick()")
    levels, drawn = (np.array(page.evaluate(name)) for name in ("levels", "drawn"))
    levels, drawn = (rows[rows[:, 0] > levels[-1, 0] - last] for rows in (levels, drawn))
    own = np.sqrt(np.convolve(speech.audio**2, np.ones(speech.sample_rate // 350), "same"))
    clock = np.arange(len(own)) / speech.sample_rate
    drawn = drawn[drawn[:, 0] < levels[-1, 0] - 0.1]  # after the sound the mouth is let go
    starts = levels[-1, 0] - speech.duration + np.arange(-1, 1, 0.002)
    sound = [np.interp(levels[:, 0] - start, clock, own) @ levels[:, 1] for start in starts]
    frames = np.rint((drawn[:, 0] - starts[:, None]) * 200).astype(int).clip(0, len(speech.tongue.pose) - 1)
    picture = np.abs(speech.tongue.pose[frames] - drawn[:, 1:]).mean(axis=(1, 2))
    return 1000 * (starts[picture.argmin()] - starts[np.argmax(sound)]), speech.duration


def stream(heads, out):
    from playwright.sync_api import sync_playwright

    text = " ".join((ROOT / "benchmarks" / "sentences" / "test.txt").read_text().splitlines()[:45])
    with examples(heads / "ready-player-me" / "brunette-t.glb") as address, sync_playwright() as playwright:
        page = browsers.launch(playwright, "chromium").new_page()
        page.add_init_script(TAP)
        page.goto(f"{address}/avatar.html")
        page.locator("button:enabled").wait_for(timeout=120_000)
        page.screenshot(path=out / "avatar.png", timeout=120_000)
        print("the picture is {:.0f} ms late at the end of {:.0f} s".format(*lateness(page, text)))


if __name__ == "__main__":
    Path(sys.argv[2]).mkdir(exist_ok=True)
    for part in sys.argv[3:] or ("files", "stream"):
        {"files": files, "stream": stream}[part](Path(sys.argv[1]), Path(sys.argv[2]))
