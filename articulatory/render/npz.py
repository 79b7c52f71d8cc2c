"""Everything in a clip as plain NumPy arrays, in the frame of the recordings."""

from pathlib import Path

import numpy as np

from articulatory.core.files import write_arrays
from articulatory.core.timing import FRAME_RATE
from articulatory.tract.animation import Clip
from articulatory.tract.channels import POSE


def write(clip: Clip, path: Path) -> None:
    coils = clip.tongue.coils()
    arrays = clip.tongue.mouth.arrays() | {
        "frame_rate": np.array(FRAME_RATE),
        "times": coils.times,
        "pose": clip.tongue.pose.astype(np.float32),
        "coils": coils.positions.astype(np.float32),
        "coil_names": np.array(coils.coils),
        "text": np.array(clip.text),
        "note": np.array(clip.note),
        "terms": np.array(clip.tongue.shape().notice),
    }
    for kind, intervals in (("phone", clip.phones), ("word", clip.words)):
        arrays[f"{kind}s"] = np.array([item.label for item in intervals], str)
        arrays[f"{kind}_times"] = np.array([(item.start, item.end) for item in intervals]).reshape(-1, 2)
    channels = clip.tongue.channels
    arrays["channel_names"] = np.array(list(channels))
    arrays["channel_origins"] = np.array([channel.origin for channel in channels.values()])
    for name in [name for name in channels if name not in (POSE, *coils.coils)]:
        arrays[f"channel.{name}"] = clip.tongue[name].astype(np.float32)
    if clip.audio is not None:
        arrays |= {"audio": np.asarray(clip.audio, np.float32), "sample_rate": np.array(clip.sample_rate)}
    if clip.measured is not None:
        arrays["measured"] = clip.measured.positions.astype(np.float32)
        arrays["measured_names"] = np.array(clip.measured.coils)
    write_arrays(path, arrays)
