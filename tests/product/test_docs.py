"""The docs, held against the product."""

import re
from pathlib import Path

import pytest
from discord.app_commands import Command

from bot.cli.main import parser
from bot.engine.rules import OPTIONS
from bot.runtime.config_loading import KEYS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def first_column(text, pattern):
    return set(re.findall(rf"^\| `({pattern})`", text, re.MULTILINE))


async def test_the_documented_commands_are_the_real_ones(room):
    def usage(command):
        options = (p.name if p.required else f"[{p.name}]" for p in command.parameters)
        return " ".join((f"/{command.qualified_name}", *options))

    real = {usage(each) for each in room.env.bot.tree.walk_commands() if isinstance(each, Command)}
    assert first_column(page("playing"), "/[^`]+") == real


def test_the_documented_terminal_commands_and_settings_are_the_real_ones():
    real = set(re.findall(r"^    (\w+) ", parser().format_help(), re.MULTILINE))
    assert {usage.split()[1] for usage in first_column(page("hosting"), "warbot [^`]+")} == real
    assert first_column(page("hosting"), "[A-Z_]+") == set(KEYS)


def test_the_rule_book_has_every_option_and_value():
    words = [word for option, values in OPTIONS.items() for word in (option, *values)]
    assert [word for word in words if f"`{word}`" not in page("rules")] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_file_that_a_page_names_exists(path):
    text = path.read_text(encoding="utf-8")
    links = re.findall(r'(?:\]\(|src=")(?!https?:|#)([^)#"]+)', text)
    sources = re.findall(r"`((?:bot|cogs|tests|benchmarks)/[\w/.]+)`", text)
    named = [path.parent / link for link in links] + [ROOT / source for source in sources]
    assert [each for each in named if not each.exists()] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_heading_that_a_page_links_to_exists(path):
    def anchors(target):
        headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
        return [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]

    links = re.findall(r"\]\(([\w./]*)#([^)]+)\)", path.read_text(encoding="utf-8"))
    broken = [(to, at) for to, at in links if at not in anchors(path.parent / (to or path.name))]
    assert broken == []
