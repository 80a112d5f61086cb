"""A feature is a folder and a line in FEATURES. Nothing else has to know of it."""

import sys

import pytest

from tests.support.helpers import write
from workbench import features
from workbench.cli.commands import all_commands
from workbench.gui.plugins import tabs

pytestmark = pytest.mark.quick

PACKAGE = 'COMMANDS = {"greet": "Say hello."}'
COMMANDS = """
def greet_command(name: str) -> None:
    print(f"Hello, {name}")
"""
PLUGIN = """
from workbench.gui.plugins import Plugin, Tab
from workbench.gui.widgets.basic import label

class GreetingPlugin(Plugin):
    tab = Tab("Greeting", 12)

    def __init__(self, session):
        super().__init__(session)
        self.title = session.game.title
        self.visits = 0

    def make_page(self):
        self.visits += 1
        return label(f"Hello, {self.title}")

    def snapshot(self):
        return self.visits

    def restore(self, snapshot, same_game):
        self.visits = snapshot

PLUGIN = GreetingPlugin
"""


@pytest.fixture
def add_feature(tmp_path, monkeypatch):
    def add(old="", new=""):
        sources = {"__init__": PACKAGE, "commands": COMMANDS, "ui/__init__": "", "ui/plugin": PLUGIN}
        for name, source in sources.items():
            write(tmp_path / f"features/greeting/{name}.py", source.replace(old, new))
        monkeypatch.setattr(features, "__path__", [*features.__path__, str(tmp_path / "features")])
        monkeypatch.setattr(features, "FEATURES", (*features.FEATURES, "greeting"))

    yield add
    for name in [name for name in sys.modules if name.startswith("workbench.features.greeting")]:
        del sys.modules[name]
    vars(features).pop("greeting", None)


def test_a_new_feature_gets_its_command(add_feature, command):
    add_feature()
    assert "Say hello." in command("--help").out
    assert command("greet you").out == "Hello, you\n"


def test_a_new_feature_gets_its_tab_and_its_key_and_keeps_its_state(add_feature, launch):
    add_feature()
    app = launch()
    assert app.page.tabs.tabText(app.page.tabs.count() - 1) == "Greeting"
    assert app.session.plugins["greeting"].visits == 0
    app.press("F12")
    assert app.page.pages[app.page.current].text() == "Hello, Bump!"
    app.window.sessions.reload_game()
    assert (app.page.current, app.session.plugins["greeting"].visits) == ("Greeting", 2)


@pytest.mark.parametrize(("old", "new"), [("12", "1"), ('"Greeting"', '"Tune"')])
def test_a_tab_cannot_take_the_key_or_the_title_of_another(add_feature, old, new):
    add_feature(old, new)
    with pytest.raises(ValueError, match=r"a key and a title of its own, unlike Tab\(title='Tune', key=1"):
        tabs()


def test_a_command_cannot_take_the_name_of_another(add_feature):
    add_feature('"greet"', '"run"')
    with pytest.raises(ValueError, match="greeting both have a command run"):
        all_commands()
