"""Results are reused only to resume and by the same workers, and a changed game never gets old ones."""

import json
import sys
from itertools import chain
from pathlib import Path

import pytest

import workbench
from tests.support.duel import COMMAND, DESIGN, GAME, duel, held_at, played, wait_until
from tests.support.helpers import write
from tests.support.simulated import SOUND, bare, roll, simulate, stateless
from workbench.backends.external import process_pool
from workbench.backends.external.source_hash import known_source_hash
from workbench.folders import cache_folder
from workbench.storage.presets import is_unfinished

UNTRACKED = GAME.replace("sources", "# sources")


def sharpen(game):
    """Now nobody misses."""
    source = game.with_name("duel.py")
    write(source, source.read_text().replace('player["aim"]', "1"))


def accuracy(game, matches=40, **options):
    return workbench.run(game, matches=matches, **options).metrics["accuracy"].value


def interrupt_at(matches):
    def progress(result):
        if result.matches >= matches:
            raise KeyboardInterrupt

    return progress


def interrupted_run(game, **options):
    with pytest.raises(KeyboardInterrupt):
        workbench.run(game, progress=interrupt_at(100), **options)


@pytest.fixture
def hidden(monkeypatch):
    """A game whose first seat wins with a chance that is in no file."""
    state = {"chance": 0.9}
    play = stateless(lambda seed, a, b, n: bare(roll(seed) < state["chance"] * a))
    game, _ = simulate(monkeypatch, play, "seat_advantage = true\n")
    return workbench.set_up(game, set={"a.skill": 1, "b.skill": 0}), state


def test_an_interrupted_run_goes_on_from_where_it_was_but_only_once(command):
    setup = workbench.set_up(game := duel(), matches=200)
    with held_at(game, 150):
        batch = workbench.start(setup, workers=1)
        wait_until(lambda: batch.latest and batch.latest.matches >= 100)
        batch.cancel()
        kept, begun = batch.wait().matches, len(played(game))
    printed = command(line := f"run '{game}' default default -n 200 --json")
    resumed = json.loads(printed.out)
    assert kept <= resumed["reused"] <= begun
    assert f"{resumed['reused']} earlier results were reused" in printed.err
    assert len(played(game)) - begun < 200 - kept + 45
    assert json.loads(command(line).out) == resumed | {"reused": 0}


def test_the_same_workers_play_only_what_is_new(hidden):
    setup, _ = hidden
    workers = workbench.Workers()
    workbench.run(setup, matches=300, workers=workers)
    assert workbench.run(setup, workers=workers).to_dict() == workbench.run(setup).to_dict()
    assert workers.reused == 300


@pytest.mark.parametrize("earlier", ["finished", "interrupted", "resumed", "same workers", "other settings"])
def test_a_change_that_no_file_shows_gets_new_results(hidden, earlier):
    setup, state = hidden
    state["chance"] = 0.1
    truth = workbench.run(setup).to_dict()
    state["chance"] = 0.9
    workers = workbench.Workers(resume=earlier == "resumed")
    if earlier == "interrupted":
        interrupted_run(setup)
    else:
        same = workers if earlier in ("same workers", "other settings") else None
        workbench.run(setup, matches=200, seed=int(earlier == "other settings"), workers=same)
    state["chance"] = 0.1
    assert (workbench.run(setup, workers=workers).to_dict(), workers.reused) == (truth, 0)


def test_a_change_between_two_runs_is_not_taken_for_an_ignored_seed(hidden, monkeypatch):
    setup, state = hidden
    workers = workbench.Workers(1)
    workbench.run(setup, matches=200, seed=1, workers=workers)
    state["chance"] = 0.1
    truth = workbench.run(setup).to_dict()
    one_by_one = process_pool.play_requests

    def at_once(*arguments, wanted):
        """Results that arrive together are counted before the replay among them is looked at."""
        yield [*chain(*one_by_one(*arguments, wanted))]

    monkeypatch.setattr(process_pool, "play_requests", at_once)
    assert workbench.run(setup, workers=workers).to_dict() == truth


def test_a_batch_does_not_go_on_from_the_result_of_another_version(hidden):
    setup, state = hidden
    earlier = []
    workbench.run(setup, progress=earlier.append)
    state["chance"] = 0.1
    assert workbench.start(setup, after=earlier[99]).wait().to_dict() == workbench.run(setup).to_dict()


@pytest.mark.parametrize("moment", [30, 500, 900])
def test_a_change_midway_that_no_file_shows_stops_the_run(moment, monkeypatch):
    def play(seed, a, b, position):
        return bare(roll(seed) < (0.9 if work.matches < moment else 0.1))

    game, work = simulate(monkeypatch, stateless(play))
    with pytest.raises(workbench.GameError, match=r"changed (while it was being played|during the run)"):
        workbench.run(game, workers=1)


@pytest.mark.parametrize("edited", [False, True])
def test_an_edit_near_the_game_ends_resuming_however_little_it_changes(hidden, edited):
    setup, _ = hidden
    data = write(setup.game.origin.path.parent / "data" / "loot.json", "10")
    interrupted_run(setup)
    write(data.with_name("new.txt"), "notes")
    if edited:
        write(data, "1000")
    workbench.run(setup, workers=(workers := workbench.Workers()))
    assert bool(workers.reused) != edited


def test_a_game_that_does_not_repeat_is_played_anew(monkeypatch):
    game, _ = simulate(monkeypatch, SOUND["unseeded and timed"])
    interrupted_run(game)
    workers = workbench.Workers(resume=True)
    assert [workbench.run(game, workers=workers).matches for _ in range(2)] == [1000, 1000]
    assert workers.reused == 0


@pytest.mark.parametrize(
    ("file", "text", "value"),
    [
        ("game/data.json", "{}", "json.load(open('data.json'))"),
        ("above.py", "RARE = {}", "sys.path.append('..') or __import__('above').RARE"),
    ],
)
def test_a_file_that_a_function_reads_counts_even_if_no_sample_could_show_it(file, text, value):
    game = write(
        "game/game.py",
        "import json, random, sys\nfrom workbench.model import PythonGame, Settings, role_of\n"
        f"def play():\n    open('log', 'a').write(open('game.py').read(1))\n    rare = {value}\n"
        "    return {'scores': [random.random() + (random.random() < rare), len(open('log').read(1))]}\n"
        "GAME = PythonGame(name='rare', title='Rare', roles=(role_of(Settings),), play=play)",
    )
    write(file, text.format(0))
    workers = workbench.Workers(1, resume=True)
    for _ in range(2):
        workbench.run(game, matches=40, workers=workers)
    assert workers.reused == 40
    write(file, text.format(1e-9))
    workbench.run(game, matches=1, workers=(others := workbench.Workers(1, resume=True)))
    assert others.reused == 0
    assert workers.cache_of(workbench.load_game(game)).read_files.changed().name == Path(file).name


@pytest.mark.parametrize("search", ["tune", "ladder"])
def test_an_interrupted_search_resumes_but_replaces_nobodys_work(search, monkeypatch):
    simulate(monkeypatch, SOUND["even"])
    design = write("design.toml", DESIGN.replace("0.7", "0.6"))

    def go(**options):
        if search == "tune":
            return workbench.tune(design, output="out/it.toml", **options)
        return workbench.ladder(design, [0.6, 0.7], names=["it", "top"], output="out", **options)

    go(progress=interrupt_at(100))
    unfinished = (path := Path("out/it.toml")).read_text()
    with pytest.raises(workbench.InputError, match="already there"):
        go(seed=1)
    write(path, f"# Mine.\n{unfinished}")
    with pytest.raises(workbench.InputError, match="already there"):
        go()
    write(path, unfinished)
    assert go(workers=(workers := workbench.Workers())).finished
    assert workers.reused >= 100
    finished = path.read_text()
    with pytest.raises(workbench.InputError, match="already there"):
        go()
    go(force=True, progress=interrupt_at(100))
    assert path.read_text() == finished != unfinished


def test_a_changed_declaration_is_read_again():
    assert accuracy(duel()) < 1
    duel(GAME.replace("default = 0.5", "default = 1.0"))
    assert accuracy("duel") == 1


def test_finished_results_are_reused_only_when_asked():
    before = accuracy(game := duel(UNTRACKED))
    for resume in False, True:
        workers = workbench.Workers(resume=resume)
        assert (accuracy(game, workers=workers), workers.reused) == (before, 40 * resume)


@pytest.mark.parametrize("format", ["json", "unity", "godot", "unreal", "lua"])
def test_an_export_into_the_sources_is_no_change_unless_they_name_it(format, monkeypatch):
    game = duel(GAME.replace('"*.py"', '"*.py", "*.toml", "*.json", "ai", "ai/named.json"'))
    monkeypatch.chdir(write(game.with_name("workbench.toml"), "format = 1").parent)
    hashes = [known_source_hash(workbench.load_game(game))]
    files = workbench.export(game, "default", format, "ai").files
    write("workbench.baseline.json", "{}")
    assert known_source_hash(workbench.load_game(game)) == hashes[0]
    for name, padding in ("named.json", ""), ("packed.bin", " " * 500), ("edited", "#"):
        write(f"ai/{name}", padding + files[0].text + padding)
        hashes.append(known_source_hash(workbench.load_game(game)))
    assert len(set(hashes)) == 4


def test_an_evolution_without_sources_goes_on_only_when_asked_and_never_in_another_program(command):
    game = duel(UNTRACKED + '[params.genes]\nkind = "weights"\ndefault = [0, 0]')
    line = f"evolve '{game}' -M 1 -o net.toml --generations"
    assert "with --resume" in command(f"{line} 1").out
    assert "lists no sources" in command(f"{line} 2", status=2).err
    command(f"{line} 2 --resume")
    sharpen(game)
    assert "another version of the game" in command(f"{line} 3 --resume", status=2).err
    assert workbench.open_evolution("net.evolution").generation == 2


def test_a_change_midway_stops_the_run():
    with held_at(game := duel(), 100):
        batch = workbench.start(workbench.set_up(game), workers=1)
        wait_until(lambda: batch.latest)
        sharpen(game)
    with pytest.raises(workbench.GameError, match=r"duel\.py changed"):
        batch.wait()


def test_a_damaged_store_costs_only_time(monkeypatch):
    monkeypatch.setenv("WORKBENCH_CACHE", "cache")
    before = accuracy(game := duel())
    for path in cache_folder().glob("results/*/*/results.sqlite"):
        path.write_bytes(b"not a database" * 100)
    workers = workbench.Workers(resume=True)
    assert (accuracy(game, workers=workers), workers.reused) == (before, 0)


def test_sources_that_match_nothing_are_refused():
    with pytest.raises(workbench.InputError, match="sources match no file"):
        accuracy(duel(GAME.replace("*.py", "*.pie")))


@pytest.mark.parametrize("command", ['["./duel.py"]', COMMAND])
def test_the_program_and_its_script_count_even_if_sources_omit_them(command):
    game = duel(GAME.replace(COMMAND, command).replace("*.py", "*.toml"))
    script = game.with_name("duel.py")
    write(script, f"#!{sys.executable}\n{script.read_text()}").chmod(0o755)
    with workbench.Workers() as workers:
        assert accuracy(game, workers=workers) < 1
        sharpen(game)
        with pytest.raises(workbench.GameError, match="changed"):
            accuracy(game, workers=workers)
    assert accuracy(game) == 1


def test_an_interrupted_calibration_may_be_given_again():
    replays = [workbench.record("bump", "regular", "medium", match=match) for match in range(3)]
    first = workbench.calibrate(replays, matches=500, output="me.toml", progress=interrupt_at(1))
    assert (first.finished, is_unfinished(Path("me.toml"))) == (False, True)
    again = workbench.calibrate(replays, matches=500, output="me.toml")
    assert (again.finished, is_unfinished(Path("me.toml"))) == (True, False)
