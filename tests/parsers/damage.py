"""Ways in which a good file goes bad, and the limits within which its reader must answer."""

import io
import json
import re
import signal
import sys
from contextlib import contextmanager

import numpy as np
import psutil
from hypothesis import strategies as st

SECONDS, MEMORY = 8, 2**30  # of processor time, and bytes, for a sample of a few kB and 100 kB of damage
NUMBERS = [
    "0",
    "-1",
    "0.5",
    "99999999",
    "1e308",
    "-1e999",
    "1e-320",
    "nan",
    "inf",
    "9" * 30,
    "9" * 5000,
    "²",
    "٣",
]
MARKS = [
    *"\n\t ,;:=|#%\"'`()[]{}<>/\\*&!?-_.~\0\ufeff\u2028\u0361\u0301",
    "",
    "a",
    "ʃ",
    "İ",
    "👅",
    "null",
    "\\ud800",
]
VALUES = [
    None,
    True,
    -1,
    0,
    0.5,
    10**400,
    1e308,
    float("nan"),
    "",
    "a",
    "../a",
    "\0",
    "\ud800",
    [],
    [[]],
    ["a"],
    {},
]

# Uniform, where hypothesis's integers would nearly always choose the start of the file.
shares = st.integers(0, 2**16).map(lambda number: number * 0.6180339887 % 1)


def _place(draw, size):
    return int(draw(shares) * size)


@st.composite
def spliced(draw, content):
    reach = draw(st.sampled_from([len(content), min(len(content), 1500)]))  # the header counts for more
    at, junk = _place(draw, reach), draw(st.binary(max_size=4) | st.just(b"\xff\xff\xff\x7f"))
    return content[:at] + junk + content[at + draw(st.sampled_from([len(junk), 0, 9, len(content)])) :]


@st.composite
def retyped(draw, content):
    """With up to three numbers, words, marks or lines replaced, lost, moved or endlessly repeated."""
    text = content.decode("utf-8", "surrogateescape")
    for _ in range(draw(st.integers(1, 3))):
        unit = draw(st.sampled_from([r"-?\d[\d.]*", r"\w+", r"\W", r".+\n?"]))
        if pieces := list(re.finditer(unit, text)):
            piece, other = (pieces[_place(draw, len(pieces))] for _ in range(2))
            new = draw(
                st.sampled_from(NUMBERS) | st.sampled_from(MARKS) | st.sampled_from([other[0], piece[0]])
            )
            if draw(st.integers(0, 9)) == 9 and len(text) < 30_000:
                new *= 30_000 // (len(new) + 1)
            text = text[: piece.start()] + new + text[piece.end() :]
    return text.encode("utf-8", "surrogateescape")


def _slots(tree):
    for key in tree if isinstance(tree, dict) else range(min(len(tree), 2)):
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from _slots(tree[key])


@st.composite
def other_json(draw, content):
    """Valid JSON, in which one value is missing or of another kind."""
    slots = list(_slots(root := [json.loads(content)]))
    holder, key = slots[_place(draw, len(slots))]
    holder[key] = draw(st.sampled_from(VALUES))
    if holder is not root and draw(st.integers(0, 9)) == 9:
        del holder[key]
    return json.dumps(root[0]).encode()


@st.composite
def other_arrays(draw, content):
    """A valid .npz file, in which one array is missing, or has another shape, type or range."""
    arrays = dict(np.load(io.BytesIO(content)))
    array = arrays.pop(name := list(arrays)[_place(draw, len(arrays))])
    forms = [
        array.ravel()[:0],
        array.ravel(),
        array[None],
        array.T,
        np.array(1),
        np.array("a"),
        np.array([[1]]),
    ]
    forms += [np.full(array.shape, value) for value in (np.nan, 0, -1, 0.5, 10**9, "a")]
    forms += [array[1:], array[..., 1:]] if array.ndim else []
    if (at := _place(draw, len(forms) + 1)) < len(forms):
        arrays[name] = forms[at]
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


def damaged(name, content):
    if name.endswith(".npz"):
        return spliced(content) | other_arrays(content)
    if b"\0" in content:
        return spliced(content)
    ways = [retyped(content), retyped(content), spliced(content)]
    return st.one_of(ways + [other_json(content) for _ in range(2) if name.endswith(".json")])


class Hang(BaseException):
    """No Exception, so that no reader can take it for damage."""


@contextmanager
def within_limits():
    if sys.platform != "linux":
        yield
        return
    import resource

    def hang(*_):
        raise Hang(f"no answer within {SECONDS} s")

    before, handler = resource.getrlimit(resource.RLIMIT_AS), signal.signal(signal.SIGVTALRM, hang)
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + MEMORY, before[1]))
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
    try:
        yield
    except Hang as error:
        raise AssertionError(error) from error
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        resource.setrlimit(resource.RLIMIT_AS, before)
        signal.signal(signal.SIGVTALRM, handler)
