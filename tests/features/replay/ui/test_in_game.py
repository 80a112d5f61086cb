"""A bot's match is played again in the game's own window, from wherever it is shown."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import workbench
from tests.support.duel import COMMAND, GAME, duel
from workbench.storage import games

# The window's job is noted apart from those that are played in the background.
NOTING = "import os, shutil; shutil.copy(os.environ['WORKBENCH_JOBS'], 'shown'); exec(open('duel.py').read())"
SHOWN = GAME.replace(f"show = {COMMAND}", f"show = {json.dumps([sys.executable, '-IS', '-c', NOTING])}")


def shown_job(game):
    path = game.with_name("shown")
    job = path.read_text()
    path.unlink()
    return job


def add(app, path):
    games.follow_edits(False)
    app.set_up(matches=2)
    games.register_game(game := workbench.load_game(path))
    app.window.sessions.open(None, game)
    app.set_up(matches=4)
    app.playback.set_paused(True)
    app.finish()
    return path


def job_after(app, game, action):
    """Returns the job that the game's window is given."""
    action()
    app.until(lambda: not app.session.tasks.busy)
    return shown_job(game)


def job_of(game, **options):
    workbench.show(game, **options)
    return shown_job(game)


def opened(app, replay, name):
    workbench.save_replay(replay, name)
    app.replays.open_file(Path(name))
    app.until(lambda: getattr(getattr(app.replays.viewer, "replay", None), "path", None) == Path(name))
    return app.page.pages["Replays"].player.window_button


def test_a_clip_and_a_saved_replay_keep_their_own_settings(app):
    game = add(app, duel(SHOWN))
    app.replays.list_matches_of(workbench.set_up(app.setup, set={"b.aim": 0.9}, seed=5))
    app.until(lambda: not app.replays.viewer.empty)
    button = app.page.pages["Replays"].player.window_button
    match = app.replays.viewer.synopsis.match
    assert job_after(app, game, lambda: app.click(button)) == job_of(
        game, set={"b.aim": 0.9}, seed=5, match=match
    )

    replay = workbench.record(game, set={"a.aim": 0.2}, match=3)
    opened(app, replay, "bot.replay")
    assert job_after(app, game, lambda: app.click(button)) == job_of(game, set={"a.aim": 0.2}, match=3)
    assert app.notices == []

    about = replay.synopsis
    replay.synopsis = replace(about, totals=(about.totals[0] | {"seconds": 77}, about.totals[1]))
    job_after(app, game, opened(app, replay, "old.replay").click)
    assert "ended otherwise" in app.notices[0]
    assert "77.0 s" in app.notices[0]

    replay.synopsis = replace(about, person=1)
    assert not opened(app, replay, "person.replay").isVisible()


def test_a_clip_of_a_game_without_scenes_is_offered_in_the_game(app):
    game = add(app, duel(SHOWN.replace("default = false", "default = true")))
    app.replays.list_matches_of(app.setup)
    app.until(lambda: app.notices)
    match = app.replays.source.match
    assert job_after(app, game, app.accept_offer) == job_of(game, match=match)


def test_python_and_the_command_take_a_replay_and_say_when_the_game_has_changed(command):
    game = duel(SHOWN)
    workbench.save_replay(replay := workbench.record(game, set={"a.aim": 0.9}, seed=7, match=3), "a.replay")
    for given in "a.replay", replay:
        assert workbench.show(given) == ""
        assert shown_job(game) == job_of(game, set={"a.aim": 0.9}, seed=7, match=3)
    with pytest.raises(workbench.InputError, match="give nothing else"):
        workbench.show(replay, match=0)

    program = game.with_name("duel.py")
    program.write_text(program.read_text().replace('"seconds": 1 +', '"seconds": 50 +'))
    assert "Match 3 ended otherwise" in command("show a.replay").out

    replay.synopsis = replace(replay.synopsis, person=1)
    with pytest.raises(workbench.InputError, match="a person played"):
        workbench.show(replay)
