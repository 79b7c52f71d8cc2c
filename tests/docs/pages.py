"""The manual's pages, and the fenced blocks in them."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = sorted(
    path.relative_to(ROOT).as_posix()
    for pattern in ("*.md", "docs/**/*.md", "recipes/**/*.md")
    for path in ROOT.glob(pattern)
)
FENCE = re.compile(r"^```(\w*) ?(.*)\n((?s:.*?))^```$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    language: str
    mark: str  # after the language: "file=NAME" to save it, "not-run", or "printed" by the block before
    code: str

    @property
    def file(self):
        return self.mark.partition("file=")[2]

    def commands(self):
        lines = self.code.replace("\\\n", "").splitlines()
        return [words for line in lines if (words := shlex.split(line, comments=True))]


def text(page):
    return (ROOT / page).read_text("utf-8")


def prose(page):
    return FENCE.sub("", text(page))


def blocks(page):
    return [Block(*parts) for parts in FENCE.findall(text(page))]


def files(page):
    return {block.file: block.code for block in blocks(page) if block.file}
