"""Reading recordings as studios, phones, browsers and pipes write them. FFmpeg decodes them, through PyAV."""

import shutil
import tempfile
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike as OsPath
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

import numpy as np
import soxr

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError, naming
from articulatory.core.files import PathLike
from articulatory.ema.mview import read_contents

LONGEST = 3600  # seconds
LOWEST_RATE, HIGHEST_RATE = 8000, 192_000  # Hz
BLOCK = 2**16  # samples decoded at a time
# No playlists among them: those would have FFmpeg open other files and addresses.
CONTAINERS = (
    "wav,w64,flac,aiff,nistsphere,au,caf,ircam,voc,ogg,mp3,aac,mov,matroska,asf,amr,avi,mpeg,mpegts,wv,shn"
)
EXACT_LENGTH = {"flac", "mov", "nistsphere"}  # containers whose length, if they give one, is no estimate
UNKNOWN_SIZE = 10**9  # bytes; from here up, a WAV's size is what a pipe writes for "not known yet"
SHORTFALL = 0.25  # s by which a codec's padding may make the header's length exceed the sound's


def read_audio(
    source: PathLike | IO[bytes],
    sample_rate: int | None = None,
    *,
    longest: float = LONGEST,
    name: str | None = None,
) -> tuple[Floats, int]:
    """(samples,) mono float32 and its rate, which is `sample_rate` if that is given.

    `source` is a path or an open binary file, which messages call `name`. Its content decides the format.
    A recording of over `longest` seconds is refused before it is decoded.
    """
    if not isinstance(source, str | OsPath):
        with naming(name or "the recording"), _seekable(source) as file:
            return _read(file, sample_rate, longest)
    if Path(source).suffix.lower() == ".mat":
        inside = read_contents(Path(source))
        if inside.audio is None or inside.sample_rate <= 0 or not np.isfinite(inside.audio).all():
            raise InputError(f"{source}: it holds no usable audio.")
        rate = sample_rate or inside.sample_rate
        return resample(inside.audio, inside.sample_rate, rate), rate
    with Path(source).open("rb") as file:
        return read_audio(file, sample_rate, longest=longest, name=name or str(source))


def resample(samples: Floats, rate: int, new_rate: int) -> Floats:
    return samples if rate == new_rate else soxr.resample(samples, rate, new_rate)


def _read(file: IO[bytes], sample_rate: int | None, longest: float) -> tuple[Floats, int]:
    """In passes, so that nothing but the result is ever held in memory."""
    rate, channels = _survey(file, longest)
    _check_wav_size(file)
    weights = _mixing(_blocks(file, longest)) if channels > 1 else np.ones(1, np.float32)
    resampler = soxr.ResampleStream(rate, sample_rate, 1) if sample_rate and sample_rate != rate else None
    gathered, peak = array("f"), 1.0
    for block in _blocks(file, longest):
        mono = block @ weights if channels > 1 else block.ravel()
        peak = max(peak, np.abs(mono).max())
        gathered.frombytes((resampler.resample_chunk(mono) if resampler else mono).tobytes())
    if resampler:
        gathered.frombytes(resampler.resample_chunk(np.empty(0, np.float32), last=True).tobytes())
    samples = np.frombuffer(gathered, np.float32)
    # Floating-point files can go past full scale, some by the 32768 of the integers that they came from.
    samples /= peak
    return samples, sample_rate or rate


def _survey(file: IO[bytes], longest: float) -> tuple[int, int]:
    """The rate and channels. Packets are counted, since a pipe leaves the header's length wrong or empty."""
    with _sound_track(file) as track:
        rate, channels = track.codec_context.sample_rate, track.codec_context.layout.nb_channels
        if not LOWEST_RATE <= rate <= HIGHEST_RATE:
            raise InputError(f"its sample rate is {rate} Hz, outside {LOWEST_RATE} to {HIGHEST_RATE} Hz.")
        ticks, tick = 0, float(track.time_base)
        for packet in track.container.demux(track):
            ticks += packet.duration or 0
            _check_length(ticks * tick - SHORTFALL, longest)
        return rate, channels


def _mixing(blocks: Iterator[Floats]) -> Floats:
    """(channels,) weights for the mean, or for the loudest channel where others are silent or cancel it."""
    products: Any = 0
    for block in blocks:
        centred = block - block.mean(axis=0, dtype=float)
        products = products + centred.T @ centred
    powers = np.diag(products)
    if products.mean() > 0.7**2 * powers.max():
        return np.full(len(powers), 1 / len(powers), np.float32)
    return np.eye(len(powers), dtype=np.float32)[powers.argmax()]


def _blocks(file: IO[bytes], longest: float) -> Iterator[Floats]:
    """(samples, channels) float32, from start to end."""
    from av import AudioResampler

    with _sound_track(file) as track:
        to_floats, seconds = AudioResampler("flt", frame_size=BLOCK), 0.0
        rate, channels = track.codec_context.sample_rate, track.codec_context.layout.nb_channels
        for frame in _frames(track):
            if frame and (frame.rate, frame.layout.nb_channels) != (rate, channels):
                raise InputError("its sample rate or its channels change on the way. Save it again as WAV.")
            for converted in to_floats.resample(frame):
                block = converted.to_ndarray().reshape(-1, channels)
                if not np.isfinite(block).all():
                    raise InputError("damaged: some of its samples are not numbers.")
                seconds += len(block) / rate
                _check_length(seconds, longest)
                yield block
        if not seconds:
            raise InputError("holds no sound.")
        stated = float((track.duration or 0) * track.time_base)
        if track.container.format.name.split(",")[0] in EXACT_LENGTH and seconds < stated - SHORTFALL:
            raise InputError(f"it is cut short: {seconds:.2f} s of its {stated:.2f} s are there.")


def _frames(track: Any) -> Iterator[Any]:
    """Decoded frames, then None. Only an MP3's tags, or a cut at either end, may spoil a packet."""
    from av import InvalidDataError

    seconds, spoiled = 0.0, False
    for packet in track.container.demux(track):
        try:
            frames = packet.decode()
        except InvalidDataError:
            spoiled |= seconds > 0 and not bytes(packet).startswith((b"ID3", b"TAG"))
            continue
        for frame in frames:
            if spoiled and packet.size:
                raise InputError(f"it is damaged at {seconds:.2f} s.")
            seconds += frame.samples / frame.rate
            frame.pts = None
            yield frame
    yield None


def _check_wav_size(file: IO[bytes]) -> None:
    """FFmpeg reads half a WAV file without a word. Many writers are a few bytes out."""
    size = file.seek(0, 2)
    file.seek(0)
    start = file.read(8)
    if start[:4] == b"RIFF" and size + 1024 < (stated := int.from_bytes(start[4:], "little")) < UNKNOWN_SIZE:
        raise InputError(f"it is cut short: {size} of its {stated + 8} bytes are there.")


def _check_length(seconds: float, longest: float) -> None:
    if seconds > longest:
        limit = f"{longest / 60:g} minutes" if longest > 120 else f"{longest:g} s"
        raise InputError(f"it lasts over {limit}, which is the limit. Cut it into shorter recordings.")


@contextmanager
def _sound_track(file: IO[bytes]) -> Iterator[Any]:
    import av

    def seek(offset: int, whence: int) -> int:
        """A damaged header may point anywhere. FFmpeg expects -1 for that, not an exception."""
        place = offset + (0, file.tell(), size)[whence]
        return file.seek(place) if 0 <= place < 2**40 else -1

    size = file.seek(0, 2)
    file.seek(0)
    # Without a name, so that a wrong suffix does not mislead FFmpeg.
    nameless: Any = SimpleNamespace(read=file.read, tell=file.tell, seek=seek)
    options = {"format_whitelist": CONTAINERS, "protocol_whitelist": "none"}
    if file.read(4) == b"RIFF":  # seeking S/PDIF in a short WAV file takes longer than decoding it
        options["max_probe_packets"] = "1"
    file.seek(0)
    # Before release 19, PyAV fails on a tag that is not UTF-8 unless it is told not to.
    lenient: Any = {"metadata_errors": "ignore"} if int(av.__version__.partition(".")[0]) < 19 else {}
    try:
        with av.open(nameless, container_options=options, **lenient) as container:
            tracks = [track for track in container.streams.audio if track.codec_context]
            if not tracks:
                raise InputError("it has no sound track that can be decoded.")
            yield tracks[0]
    except av.FFmpegError as error:
        raise InputError(
            "cannot be read as audio: it is damaged, cut short, or not a sound file"
            f" ({error.strerror}). Save it as WAV or FLAC."
        ) from error


@contextmanager
def _seekable(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """The file, or a copy of a pipe: it is read more than once, and an .m4a keeps its index at the end."""
    if file.seekable():
        yield file
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(file, copy)
        yield copy
