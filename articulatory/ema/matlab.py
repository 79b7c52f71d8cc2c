"""The variables of a MATLAB file. SciPy trusts its tags, and one wrong byte there can crash Python."""

import io
import math
import struct
import zlib
from pathlib import Path
from typing import Any

from articulatory.core.files import LARGEST_ARCHIVE

HEADER = 128  # bytes
ORDERS = {b"\0\1IM": "<", b"\1\0MI": ">"}  # by the end of the header, in the format of MATLAB 5 to 7
MATRIX, COMPRESSED = 14, 15
NUMERIC = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}  # the other types of element
CELL, STRUCT, OBJECT, CHARACTERS, SPARSE, FUNCTION, OPAQUE = 1, 2, 3, 4, 5, 16, 17  # classes of matrix
COMPLEX = 0x800


def read_variables(path: Path) -> dict[str, Any]:
    from scipy.io import loadmat

    content = path.read_bytes()
    try:
        return loadmat(io.BytesIO(_checked(content)), simplify_cells=True)
    except NotImplementedError as error:
        raise ValueError("it is a MATLAB 7.3 file. Save it again with -v7") from error
    except Exception as error:  # SciPy has no one exception for a damaged file
        raise ValueError(f"it is truncated, or not a MATLAB file ({error})") from error


def _checked(content: bytes) -> bytes:
    """The file without compression, once every tag that SciPy will follow is found to be sound."""
    if 0 in content[:4] or content[HEADER - 4 : HEADER] in (b"\0\2IM", b"\2\0MI"):  # MATLAB 4, and 7.3
        return content
    if not (order := ORDERS.get(content[HEADER - 4 : HEADER])):
        raise ValueError("its header is not MATLAB's")
    parts, at = [content[:HEADER]], HEADER
    while at < len(content):
        kind, size = struct.unpack_from(f"{order}II", content, at)
        variable, at = content[at : at + 8 + size], at + 8 + size
        if kind == COMPRESSED:
            variable = (stream := zlib.decompressobj()).decompress(variable[8:], LARGEST_ARCHIVE)
            if not stream.eof and len(variable) != 8 + struct.unpack_from(f"{order}II", variable)[1]:
                raise ValueError("its compressed data is damaged")
        _Walk(variable, order).matrix()
        parts += [struct.pack(f"{order}II", MATRIX, len(variable) - 8), variable[8:]]
    return b"".join(parts)


class _Walk:
    def __init__(self, content: bytes, order: str) -> None:
        self.content, self.order, self.at = memoryview(content), order, 0

    def take(self, size: int, padding: int = 0) -> memoryview:
        if self.at + size > len(self.content):
            raise ValueError("an array is cut short")
        start, self.at = self.at, self.at + size + padding
        return self.content[start : start + size]

    def numbers(self, content: memoryview) -> tuple[int, ...]:
        return struct.unpack(f"{self.order}{len(content) // 4}I", content)

    def element(self) -> memoryview:
        short, kind = divmod(self.numbers(self.take(4))[0], 2**16)  # a short one's size is in its type's word
        if kind not in NUMERIC or short > 4:
            raise ValueError("an array has no known type")
        size = short or self.numbers(self.take(4))[0]
        return self.take(size, -size % (4 if short else 8))

    def matrix(self) -> None:
        kind, size = self.numbers(self.take(8))
        if kind != MATRIX:
            raise ValueError("an array is missing")
        if not size:
            return
        flags = self.numbers(self.take(16))[2]
        kind, shape = flags & 0xFF, self.element()
        self.element()  # its name
        count = 1 if kind in (SPARSE, FUNCTION, OPAQUE) else math.prod(self.numbers(shape))
        if not (shape or kind == OPAQUE) or count > len(self.content):
            raise ValueError("an array has an impossible size")
        if kind in (OBJECT, OPAQUE):
            self.element()  # its class
        if kind in (STRUCT, OBJECT):
            (width,) = self.numbers(self.element())
            count *= len(self.element()) // width
        if kind in (CELL, STRUCT, OBJECT, FUNCTION, OPAQUE):
            for _ in range(count):
                self.matrix()
        else:
            for _ in range((3 if kind == SPARSE else 1) + (kind != CHARACTERS and bool(flags & COMPLEX))):
                self.element()
