"""Nothing is played twice, and a changed game never gets old results."""

import sys

import pytest
from duel import COMMAND, GAME, duel, held_at, played, wait_until
from helpers import write

import workbench
from workbench.folders import cache_folder

UNTRACKED = GAME.replace("sources", "# sources")


def sharpen(game):
    """Now nobody misses."""
    source = game.with_name("duel.py")
    write(source, source.read_text().replace('player["aim"]', "1"))


def accuracy(game, matches=40, **options):
    return workbench.run(game, matches=matches, **options).metrics["accuracy"].value


def test_an_interrupted_run_goes_on_from_where_it_was():
    setup = workbench.set_up(game := duel(), matches=200)
    with held_at(game, 150):
        batch = workbench.start(setup, workers=1)
        wait_until(lambda: batch.latest and batch.latest.matches >= 20)
        batch.cancel()
        kept, begun = batch.wait().matches, len(played(game))
    resumed = workbench.run(setup)
    assert 0 < len(played(game)) - begun <= 200 - kept
    assert resumed.to_dict() == workbench.run(duel(folder="anew"), matches=200).to_dict()


def test_a_longer_run_plays_only_what_is_new():
    accuracy(game := duel(), 30)
    accuracy(game, 50)
    assert len(played(game)) == len(set(played(game))) == 50


def test_a_changed_source_gets_new_results_and_the_old_one_its_own():
    before = accuracy(game := duel())
    sharpen(game)
    assert accuracy(game) == 1 > before
    duel()
    assert (accuracy(game), len(played(game))) == (before, 80)


def test_a_changed_declaration_is_read_again():
    assert accuracy(duel()) < 1
    duel(GAME.replace("default = 0.5", "default = 1.0"))
    assert accuracy("duel") == 1


def test_without_sources_only_the_last_results_are_reused_and_only_when_asked():
    accuracy(game := duel(UNTRACKED), 40)
    sharpen(game)
    assert accuracy(game, 10) == 1
    assert accuracy(game, 40, workers=workbench.Workers(resume=True)) == 1
    assert len(played(game)) == 80


@pytest.mark.parametrize("format", ["json", "unity", "godot", "unreal", "lua"])
def test_an_export_into_the_sources_is_no_change_unless_they_name_it(format, monkeypatch):
    game = duel(GAME.replace('"*.py"', '"*.py", "*.toml", "ai", "ai/named.json"'))
    monkeypatch.chdir(write(game.with_name("workbench.toml"), "format = 1").parent)
    accuracy(game)
    files = workbench.export(game, "default", format, "ai").files
    accuracy(game)
    assert len(played(game)) == 40
    for number, (name, padding) in enumerate(
        [("named.json", ""), ("packed.bin", " " * 500), ("edited", "#")], start=2
    ):
        write(f"ai/{name}", padding + files[0].text + padding)
        accuracy(game)
        assert len(played(game)) == 40 * number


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
    assert [accuracy(game) for _ in range(3)] == [before] * 3
    assert len(played(game)) == 120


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
