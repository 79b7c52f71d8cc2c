"""Whatever the manual points to exists, and whatever exists is in the reference."""

import dataclasses
import re
from pkgutil import resolve_name

import pytest

from articulatory.render.formats import FORMATS
from synth import Synthesizer
from synth.cli.main import COMMANDS
from synth.server.app import create_app
from synth.training.settings import Recipe
from tests.docs.pages import PAGES, ROOT, prose


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    for target in re.findall(r"\]\((?!https://)([^)]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        name, _, anchor = target.partition("#")
        path = ((ROOT / page).parent / name).resolve() if name else ROOT / page
        yield path.relative_to(ROOT.resolve()).as_posix(), anchor


def quoted(page):
    return set(re.findall(r"`([^`]+)`", prose(f"docs/reference/{page}.md")))


@pytest.mark.parametrize("page", PAGES)
def test_links_and_paths_lead_somewhere(page):
    for target, anchor in links(page):
        assert (ROOT / target).exists(), target
        assert not anchor or anchor in anchors(target), (target, anchor)
    for path in re.findall(r"`((?:articulatory|synth|tests|scripts|benchmarks)/[\w/.]*)`", prose(page)):
        assert (ROOT / path).exists(), path


def test_every_page_is_in_a_table_of_contents():
    listed = {target for page in ("README.md", "docs/reference/README.md") for target, _ in links(page)}
    assert {page for page in PAGES if page.startswith("docs/")} <= listed


def test_the_pages_that_messages_and_comments_name_exist():
    for folder in ("articulatory", "synth", "benchmarks", "examples", "recipes"):
        for path in (ROOT / folder).rglob("*"):
            if path.suffix in (".py", ".js", ".html", ".md", ".toml"):
                assert set(re.findall(r"\bdocs/[\w/-]+\.md", path.read_text("utf-8"))) <= set(PAGES), path


def test_every_command_format_and_setting_is_described():
    assert set(COMMANDS) <= quoted("commands")
    described = {span.lower() for span in quoted("outputs") | quoted("contours")}
    assert {suffix.lower() for suffix in FORMATS} <= described
    settings = quoted("settings")
    for section, keys in dataclasses.asdict(Recipe()).items():
        assert not [key for key in keys if not {key, f"{section}.{key}"} & settings]


def test_every_address_is_described():
    described = {span.split()[-1] for span in quoted("http")}
    served = create_app({"slt": Synthesizer()}).openapi()["paths"]
    assert not [path for path in served if "{" not in path and path not in described]


def test_the_listed_entry_points_can_be_imported():
    table = prose("docs/reference/python.md").partition("## Other entry points")[2]
    rows = re.findall(r"^\| (`.*) \| (.*) \|$", table, re.MULTILINE)
    assert rows
    for modules, names in rows:
        homes = [resolve_name(module) for module in re.findall(r"`([\w.]+)`", modules)]
        for name in re.findall(r"`(\w+)", names.partition(", with")[0].replace("whose `", "")):
            assert any(hasattr(home, name) for home in homes), name
