"""A full disk and a killed process, both by a limit on the size of files."""

import errno
import signal
import subprocess
import sys

import pytest

from articulatory.render.formats import suffixes

resource = pytest.importorskip("resource")
# Python ignores the signal for a file that passes the limit. Left alone, it ends the process as kill -9 does.
KILLED = """
import resource, signal, sys
from synth import Synthesizer
speech = Synthesizer().say("Tea.")
speech.save(sys.argv[1])
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
speech.save(sys.argv[2])
"""


@pytest.mark.parametrize("suffix", suffixes())
def test_a_full_disk_keeps_the_old_file_and_names_it(clip, suffix, tmp_path):
    clip.save(path := tmp_path / f"a{suffix}")
    whole, limits = path.stat().st_size, resource.getrlimit(resource.RLIMIT_FSIZE)
    path.write_text("old")
    for room in (whole // 2, whole - 1):
        with pytest.raises(OSError) as caught:
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
            try:
                clip.save(path)
            finally:
                resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert (caught.value.errno, caught.value.filename) == (errno.EFBIG, str(path))
        assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_video_that_is_killed_half_way_keeps_the_old_one(tmp_path):
    (path := tmp_path / "out" / "a.mp4").parent.mkdir()
    path.write_text("old")
    assert (
        subprocess.run([sys.executable, "-c", KILLED, tmp_path / "b.mp4", path]).returncode == -signal.SIGXFSZ
    )
    assert [each.read_text() for each in path.parent.glob("[!.]*")] == ["old"]
