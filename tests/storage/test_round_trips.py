"""Whatever is saved opens again as the same."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench
from tests.support.ranges import GAMES
from tests.support.valid import NAMES, TEXTS, settings_of, setups
from workbench.backends.compiled.compilation import compiled_loop
from workbench.backends.compiled.recordings import Recording
from workbench.model.designs import Band
from workbench.model.gauges import gauges
from workbench.model.replays import Script
from workbench.stats.intervals import Estimate
from workbench.storage.designs import Draft, same_design
from workbench.storage.games import AddedGame, added_games, editing_added_games, find_game
from workbench.storage.projects import Project, write_project
from workbench.storage.unsaved_work import HistoryEntry, Workspace, read_workspace, write_workspace

SETUPS = st.sampled_from(GAMES).flatmap(setups)
some = settings(max_examples=20)


@st.composite
def designs(draw):
    design = workbench.open_design(draw(st.sampled_from(GAMES)))
    bands = st.builds(Band, st.floats(0, 0.4) | st.just(-np.inf), st.floats(0.6, 1))
    targets = st.dictionaries(st.sampled_from([*gauges(design.game).values()]), bands, max_size=3)
    return replace(
        design,
        name=draw(NAMES),
        notes=draw(TEXTS),
        targets=draw(targets),
        opponents=tuple(replace(each, targets=draw(targets)) for each in design.opponents),
        vary=draw(st.none() | st.lists(st.sampled_from(design.varied), unique=True).map(tuple)),
        rules=draw(settings_of(design.game.rules)),
    )


@some
@given(SETUPS, NAMES, TEXTS)
def test_a_preset_and_its_json_export(setup, name, notes):
    saved = workbench.save_preset(setup, "saved.toml", name=name, notes=notes)
    (path,) = workbench.export(setup.game, "saved.toml", "json", "ai", force=True, remember=False).paths
    for preset in saved, workbench.set_up(setup.game, path).presets[0]:
        assert (preset.name, preset.notes, preset.behaviour) == (name, notes, setup.matchup.players[0])
        assert preset.tuned_under.rules == setup.matchup.rules


@some
@given(st.sampled_from(GAMES).flatmap(lambda game: st.tuples(setups(game), setups(game))))
def test_a_project_saved_over_another(pair):
    write_project(Path("project"), Project(None, *pair))
    project = workbench.open_project("project")
    for read, saved in zip((project.setup, project.baseline), pair, strict=True):
        assert (read.job, read.title(0), read.title(1)) == (saved.job, saved.title(0), saved.title(1))


@some
@given(designs())
def test_a_design_in_its_file_and_among_unsaved_work(design):
    workbench.save_design(design, "design.toml")
    assert same_design(workbench.open_design("design.toml"), design)
    project = Project(None, workbench.set_up(design.game), draft=Draft(None, design))
    write_workspace(Path("unsaved.json"), Workspace(project))
    assert same_design(read_workspace(Path("unsaved.json"), None, find_game).project.draft.edited, design)


@some
@given(SETUPS, st.floats(0, 1) | st.none())
def test_unsaved_work(setup, figure):
    trial = HistoryEntry(setup, 7, {"win_rate": Estimate(figure, figure, figure)})
    workspace = Workspace(Project(None, setup, setup), (trial,), "stamp", True, ("a",))
    write_workspace(Path("unsaved.json"), workspace)
    assert read_workspace(Path("unsaved.json"), None, find_game) == workspace


@some
@given(SETUPS, st.integers(0, 999), st.integers(1, 20))
def test_a_replay(setup, number, ticks):
    compiled_loop(setup.game)
    recording = Recording(Script(setup, number, last_frame=ticks))
    workbench.save_replay(recording, "match.replay", force=True)
    replay = workbench.open_replay("match.replay")
    assert (replay.synopsis, replay.events()) == (recording.synopsis, recording.events())
    assert replay.script(setup.game).setup.matchup == setup.matchup


@settings(max_examples=10)
@given(
    scheme=st.sampled_from(["families", "duel"]),
    hidden=st.integers(1, 16),
    mutation=st.floats(0, 10),
    seed=st.integers(0, 2**63 - 1),
)
def test_a_checkpoint(**chosen):
    evolution = workbench.evolve(
        "bump", checkpoint="net.evolution", force=True, against=[], survivors=1, generations=2, **chosen
    )
    kept = workbench.open_evolution("net.evolution")
    assert (kept.plan, kept.to_dict()) == (evolution.plan, evolution.to_dict())
    assert np.array_equal(kept.weights, evolution.weights)


@some
@given(st.dictionaries(st.from_regex("[a-z]{1,3}", fullmatch=True), NAMES, max_size=3))
def test_the_list_of_added_games(titles):
    games = {name: AddedGame(title, Path(f"é {name}/game.toml").resolve()) for name, title in titles.items()}
    with editing_added_games() as listed:
        listed.clear()
        listed |= games
    assert added_games() == games
