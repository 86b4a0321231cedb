"""The manual's Python examples, links and commands, and the demo that the README opens with."""

import doctest
import re
from pathlib import Path

import pytest

from dbtse import api
from dbtse.cli.main import build

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMAND = re.compile(r"(?:`|\$ |^|bin/)dbtse ((?:--demo )?[a-z]+\b[^`\"#|&;\n]*)", re.MULTILINE)


def test_python_examples(url, monkeypatch):
    monkeypatch.setenv("DBTSE_DATABASE_URL", url)
    page = ROOT / "docs" / "python.md"
    failed, tried = doctest.testfile(str(page), module_relative=False)
    assert not failed and tried > 10
    assert [name for name in api.__all__ if name.islower() and f"`{name}`" not in page.read_text()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_commands_exist(page):
    text = page.read_text()
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings]
    root = build()
    for line in COMMAND.findall(code_of(text)):
        command, words = root, line.split()
        for word in words:
            command = getattr(command, "commands", {}).get(word, command)
        assert command is not root, line
        options = {name for param in command.params for name in (*param.opts, *param.secondary_opts)}
        used = {word.strip("[],") for word in words if word.startswith(("--", "[--"))}
        assert used <= {*options, "--help"}, line


def code_of(text):
    return "\n".join(re.findall(r"```(?:console|sh|cron)\n.*?```|`dbtse [^`\n]+`", text, re.DOTALL))


def test_the_demo_stays_apart_and_its_sql_can_be_run(home, command, url, query):
    said = command("demo", env={"DBTSE_DATABASE_URL": url}).stdout
    assert "fictional" in said and "Tolland Bridge" in said
    assert query("SELECT count(*) FROM dbtse.articles") == [(0,)]
    assert "none" in command("status").stdout
    first, _ = re.findall(r'--demo sql "(.*)"', said)
    assert command("--demo", "sql", first).stdout in said
