"""The manual's examples run as they are written."""

import re
import shlex
from pathlib import Path

import pytest

import workbench
from tests.support.helpers import ROOT, write
from workbench import features
from workbench.cli.commands import command_line
from workbench.features.own_games.checking.checkups import steps_for

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
COMMAND = re.compile(r"^(?:workbench|python3 run.py) (?!test)(\w.*)", re.M)
PRINTS = {
    "list": "win_rate",
    "run": "win_rate",
    "compare": "win_rate",
    "sweep": "win_rate",
    "sensitivity": "win_rate",
    "check": "win_rate",
    "tune": "confirmed",
    "ladder": "confirmed",
    "reach": "The sliders reach",
    "measure": "win_rate",
    "export": "To load it",
    "find": "What happened",
    "record": "Saved as",
    "replay": "Ending",
    "new-game": "Created",
    "gif": "Saved",
    "evolve": "Saved as",
    "add-game": "Added",
    "check-game": "passes",
}


def examples(language):
    pattern = rf"^```{language}\n(.*?)^```"
    return [code for page in PAGES for code in re.findall(pattern, page.read_text("utf-8"), re.M | re.S)]


def test_the_python_examples_run(capsys):
    scope = {}
    for code in examples("python"):
        exec(code, scope)
    assert "Death(" in capsys.readouterr().out


@pytest.mark.usefixtures("qapp")
@pytest.mark.parametrize("block", [block for block in examples("sh") if COMMAND.search(block)])
def test_the_commands_run(block, capsys):
    for text in examples("toml"):
        if named := re.match(r"# (\S+\.toml)\n", text):
            write(named[1], text)
    for line in COMMAND.findall(block):
        arguments = shlex.split(line, comments=True)
        assert not command_line(arguments[0])(arguments, standalone_mode=False)
        assert PRINTS[arguments[0]] in (printed := capsys.readouterr().out)
        if arguments[0] == "check-game":  # Bump! and the stepped template are checked nowhere else
            assert len(re.findall("^passed ", printed, re.M)) == len(steps_for(None))


@pytest.mark.parametrize("text", examples("toml"))
def test_the_files_open(text):
    if "command = " in text:
        assert workbench.describe_game(write("game.toml", text))["brains"][0]["params"]
    elif "[exports." in text:
        write("workbench.toml", text)
        assert all(path.exists() for path in workbench.export_again()[0].paths)
    elif "[targets]" in text:
        assert workbench.check(write("design.toml", text), matches=10).lines
    elif "[baseline]" in text:
        write("workbench.toml", text)
        assert workbench.open_project().setup.edited(0)
    else:
        game = re.search(r'game = "(\w+)"', text)[1]
        assert workbench.run(game, write("preset.toml", text), matches=10).finished


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    if not (anchor and target.exists()):
        return target.exists()
    headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.M)
    return anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_links_lead_somewhere():
    pages = [*PAGES, ROOT / "CONTRIBUTING.md"]
    links = [(page, to) for page in pages for to in re.findall(r"\]\(([^)]+)", page.read_text("utf-8"))]
    assert [(page.name, to) for page, to in links if not leads_somewhere(page, to)] == []


def test_the_feature_in_the_guide_for_contributors_works(command, launch, monkeypatch):
    guide = (ROOT / "CONTRIBUTING.md").read_text("utf-8")
    for name, code in re.findall(r"^```python\n# (\S+)\n(.*?)^```", guide, re.M | re.S):
        write(f"features/{name}", code)
    monkeypatch.setattr(features, "__path__", [*features.__path__, str(Path("features").resolve())])
    monkeypatch.setattr(features, "FEATURES", (*features.FEATURES, "margins"))
    lead = command("margin bump hard easy").out.strip()
    assert float(lead) > 5
    app = launch()
    app.set_up(a="hard", b="easy")
    app.press("F11")
    app.click(button := app.page.pages["Margin"])
    app.until(lambda: button.text() == f"A leads by {lead}")
