"""Pictures and sound as H.264 and AAC in an MP4 file."""

from collections.abc import Iterable
from itertools import chain

import av
import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter

from articulatory.core.arrays import Floats, Ints
from articulatory.core.files import PathLike

AAC_RATE = 48000  # Hz; AAC has only a few rates, so every sound is resampled to this one
BT709 = 1  # the colour space that players assume for high definition
# Nothing fades or cuts. B-frames would save a seventh of the size for a quarter more time.
X264 = {"preset": "superfast", "crf": "21", "x264-params": "weightp=0:scenecut=0:bframes=0"}


def write_mp4(
    path: PathLike,
    pictures: Iterable[Ints],
    frame_rate: int,
    audio: Floats | None = None,
    sample_rate: int = 0,
) -> None:
    """Encode uint8 (height, width, 4) pictures of even height and width, each as it comes."""
    pictures = iter(pictures)
    first = next(pictures)
    with av.open(str(path), "w", "mp4", {"movflags": "+faststart"}) as file:
        video = file.add_stream("libx264", frame_rate, X264)
        codec = video.codec_context
        codec.height, codec.width, codec.pix_fmt = *first.shape[:2], "yuv420p"
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        codec.thread_type = "FRAME"  # encode on another core while the next picture is drawn
        sound = None if audio is None else file.add_stream("aac", AAC_RATE, layout="mono", bit_rate=96000)
        converter = VideoReformatter()
        for index, picture in enumerate(chain([first], pictures)):
            frame = av.VideoFrame.from_numpy_buffer(picture, "rgba")
            frame = converter.reformat(frame, format="yuv420p", dst_colorspace=Colorspace.ITU709, threads=1)
            frame.pts = index
            file.mux(video.encode(frame))
            start, end = index * sample_rate // frame_rate, (index + 1) * sample_rate // frame_rate
            if sound and audio is not None and start < len(audio):
                piece = av.AudioFrame.from_ndarray(
                    np.array(audio[None, start:end], np.float32), "fltp", "mono"
                )
                piece.sample_rate, piece.pts = sample_rate, start
                file.mux(sound.encode(piece))
        file.mux(video.encode())
        if sound:
            file.mux(sound.encode())
