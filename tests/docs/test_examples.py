"""Follow each page of the manual as its reader would: block after block, in an empty folder.

Training is cut to one epoch, and the server takes a free port. Nothing is installed.
"""

import os
import re
import subprocess
import sys
import tomllib
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

import httpx
import pytest

from synth.cli.main import parse
from synth.training.recipe import built_in_recipes, load_recipe
from tests.docs.pages import PAGES, ROOT, blocks, files, prose, text
from tests.docs.stand_ins import STAND_INS

ADDRESS = "http://127.0.0.1:8000"
# A recipe's results come from a whole corpus, so their commands are only parsed.
FOLLOWED = [page for page in PAGES if blocks(page) and not page.startswith("recipes/")]


class Reader:
    def __init__(self, cli, servers):
        self.cli, self.servers = cli, servers
        self.address, self.printed, self.variables = None, "", {}

    def follow(self, block):
        for name, make in STAND_INS.items():
            if re.search(rf'[ "]{re.escape(name)}[\s"/]', block.code) and not Path(name).exists():
                make(Path(name))
        if block.file:
            Path(block.file).write_text(block.code, "utf-8")
        elif block.mark == "printed":
            assert without_decimals(block.code) in without_decimals(self.printed)
        elif block.language == "python":
            exec(self.addressed(block.code), self.variables)
        elif block.language == "sh":
            for program, *arguments in block.commands():
                self.run(program, arguments)
        elif block.language in ("html", "js"):
            for path in re.findall(rf'{ADDRESS}([^"]+)', block.code):
                httpx.get(self.addressed(ADDRESS + path)).raise_for_status()
        if block.language == "toml":
            load_recipe(block.file)

    def run(self, program, arguments):
        if program == "curl":
            subprocess.run(["curl", "--fail", "--silent", *map(self.addressed, arguments)], check=True)
        elif program != "tonguesynth":
            assert {"pip", "venv"} & {program, *arguments}, f"mark the block with {program} as not-run"
        elif arguments[0] == "serve":
            self.serve(arguments)
        else:
            self.command(arguments)

    def command(self, arguments):
        options = vars(parse(arguments))
        quick = ["--set", "epochs=1"] * (arguments[0] == "train") + ["--jobs", "1"] * ("jobs" in options)
        status, *printed = self.cli(*arguments, *quick)
        self.printed = "".join(printed)
        if status and "huggingface.co" in self.printed and not os.environ.get("CI"):
            pytest.skip(f"needs a download: {self.printed}")
        assert status == 0, (arguments, self.printed)
        for option, name in pairwise(arguments):
            if option in ("-o", "--out", "--report"):
                assert list(Path().glob(name.replace("{name}", "*"))), (arguments, name)

    def serve(self, arguments):
        command = [sys.executable, "-m", "synth", *arguments, "--port", "0"]
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
        self.servers.enter_context(server)
        self.servers.callback(server.terminate)
        self.address = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
        httpx.get(self.address, timeout=60).raise_for_status()

    def addressed(self, code):
        assert self.address or ADDRESS not in code, "the page has started no server"
        return code.replace(ADDRESS, self.address or "")


def without_decimals(output):
    return re.sub(r" *\d+\.\d+", "", output)


@pytest.mark.parametrize("page", FOLLOWED)
def test_a_reader_can_follow_the_page(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ExitStack() as servers:
        reader = Reader(cli, servers)
        for block in blocks(page):
            assert block.language in {"sh", "python", "toml", "yaml", "html", "js", "text"}, block
            if block.mark != "not-run":
                reader.follow(block)


@pytest.mark.parametrize("page", PAGES)
def test_every_command_is_one_that_exists(page, tmp_path, monkeypatch):
    """Also those that cannot run here, and those in running text."""
    monkeypatch.chdir(tmp_path)
    for name, code in files(page).items():
        Path(name).write_text(code, "utf-8")
    shell = [words for block in blocks(page) if block.language == "sh" for words in block.commands()]
    spans = [span.split() for span in re.findall(r"`([^`]+)`", prose(page))]
    for words in shell + spans:
        if words[0] == "tonguesynth" and "--help" not in words:
            options = parse(words[1:])
            if getattr(options, "recipe", None) in built_in_recipes():
                load_recipe(options.recipe, options.changes)
        elif words[:2] == ["python", "-m"] and (ROOT / words[2].partition(".")[0]).is_dir():
            home = ROOT / words[2].replace(".", "/")
            paths = home.glob("*.py") if (home / "__main__.py").exists() else [home.with_suffix(".py")]
            source = "".join(path.read_text("utf-8") for path in paths)
            assert all(f'"{word}"' in source for word in words if word.startswith("--")), words
    project = tomllib.loads(text("pyproject.toml"))["project"]
    extras = re.findall(r'pip install "\.\[([\w,]+)\]', text(page)) + re.findall(r"`(\w+)` extra", text(page))
    assert {name for some in extras for name in some.split(",")} <= project["optional-dependencies"].keys()
