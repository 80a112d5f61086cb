"""Helps to follow a game that is played live, without depending on how fast it runs."""

import json
import time
from pathlib import Path

from tests.support.yard import yard

PATIENCE = 300


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


def settled(game):
    """Waits until the game has acted on every order, and returns its status."""
    until(lambda: not game.status.behind or game.status.stage == "closed")
    assert not game.status.failure
    return game.status


def with_show(path, windowed=False):
    """Has the game's own command show it too, by default with no window."""
    text = path.read_text("utf-8")
    command = text[text.index("command = ") : text.index('.gd"]') + 5]
    show = command.replace("command", "show", 1)
    show = show.replace('"--headless", ', "") if windowed else show
    path.write_text(text.replace(command, f"{command}\n{show}"), "utf-8")
    return path


class Probe:
    """The game appends a line to this file in every step. It lies outside the project, so that it can."""

    def __init__(self):
        self.path = Path("probe.jsonl").resolve()
        self.path.touch()

    def code(self, expression):
        """Returns lines of GDScript that report the expression."""
        path = json.dumps(self.path.as_posix())
        return (
            f"var probe = FileAccess.open({path}, FileAccess.READ_WRITE)",
            "probe.seek_end()",
            f"probe.store_line(JSON.stringify({expression}))",
        )

    def lines(self):
        return self.path.read_bytes().split(b"\n")[:-1]

    def next(self):
        """Returns what the game reports in a step that has yet to begin."""
        known = len(self.lines())
        return json.loads(until(lambda: self.lines()[known + 1 :])[-1])


def live_yard(probe, windowed=False):
    """The hero walks right while the right arrow is held, and the match is lost once `limit` is 1."""
    report = probe.code('{"x": position.x, "steps": steps, "limit": limit, "pid": OS.get_process_id()}')
    path = yard(
        'velocity.x = 300 * Input.get_action_strength("ui_right")',
        *report,
        match='lost = ["Hero:limit < 2 and steps > 3"]\nseconds = 3000',
        metrics="""
[roles.enemy.params]
limit = { at = "hero.gd:.:limit", min = 1, max = 9 }
pace = { at = "hero.gd:.:PACE", min = 1, max = 9 }
""",
    )
    with Path("yard/hero.gd").open("a") as script:
        script.write("var limit := 5\nconst PACE = 2\nconst TWICE = PACE * 2\n")
    return with_show(path, windowed)
