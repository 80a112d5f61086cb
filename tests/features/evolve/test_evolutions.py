"""Whole evolutions: what they reach, and that nothing but their settings decides it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench
from tests.support.duel import GAME, duel, wait_until
from tests.support.helpers import ROOT, write

SMALL = {"families": 3, "survivors": 2, "matches": 2, "against": ["easy"]}
LINE = "evolve bump -N 3 -M 2 -n 2 --against easy"
FIXTURE = ROOT / "tests/storage/format_1/bump.evolution"


def evolved(generations=11, **more):
    return workbench.evolve("bump", generations=generations, **SMALL | more)


def test_families_breed_a_champion_that_beats_a_preset_it_never_met():
    evolution = workbench.evolve("bump", generations=30, survivors=4, matches=2, against=[], champions="all")
    first, last = (workbench.run("bump", f"all/generation-{n}.toml", "medium", matches=500) for n in (1, 30))
    assert first.metrics["win_rate"].high < 0.5 < 0.65 < last.metrics["win_rate"].low
    assert evolution.champion().behaviour.params.items() >= {"min_t": 0.1, "max_t": 0.3}.items()


def test_the_result_depends_on_the_seed_and_on_neither_workers_nor_benchmarks():
    assert evolved(workers=1).to_dict() == evolved(workers=3).to_dict()
    assert evolved(against=["hard", "expert"]).champion().behaviour == evolved().champion().behaviour
    assert evolved(seed=1).champion().behaviour != evolved().champion().behaviour


def test_in_a_duel_the_winner_stays_and_its_mutation_replaces_the_loser():
    states = []
    evolved(30, scheme="duel", mutation=0.01, progress=states.append)
    winners = [each.fitness.argmax() for each in states]
    for before, winner, after in zip(states, winners, states[1:], strict=False):
        assert (after.weights[0, 0] == before.weights[0, winner]).all()
        assert 0 < abs(after.weights[0, 1] - after.weights[0, 0]).max() < 0.06
    assert set(winners) == {0, 1}


def test_stopped_or_lengthened_it_ends_as_an_unbroken_one_does():
    def stop_at_five(evolution):
        if evolution.generation == 5:
            raise KeyboardInterrupt

    assert evolved(output="net.toml", progress=stop_at_five).generation == 5
    assert not Path("net.toml").exists()
    seen = []
    assert evolved(output="net.toml", progress=seen.append).to_dict() == evolved().to_dict()
    assert seen[0].generation == 6
    assert evolved(20, checkpoint="net.evolution").to_dict() == evolved(20).to_dict()


def test_it_goes_on_after_being_killed(command):
    line = f"{LINE} -o net.toml --json --generations"
    with subprocess.Popen([sys.executable, "-m", "workbench", *line.split(), "100000"]) as child:
        wait_until(Path("net.evolution").exists)
        child.kill()
    assert (reached := workbench.open_evolution("net.evolution").generation) > 0
    assert json.loads(command(f"{line} {reached + 20}").out) == evolved(reached + 20).to_dict()


def test_a_setting_without_effect_is_pointed_out(caplog):
    workbench.evolve("bump", scheme="duel", generations=1, haste=2, against=[])
    assert caplog.messages == ["haste has no effect. A duel has no use for it."]


def test_only_one_at_a_time_evolves_a_checkpoint():
    def intrude(evolution):
        with pytest.raises(workbench.InputError, match="in use by another window or command"):
            evolved(1, seed=1, checkpoint="net.evolution", force=True)

    assert evolved(2, checkpoint="net.evolution", progress=intrude).finished
    assert evolved(3, checkpoint="net.evolution").finished


def test_another_evolution_is_never_replaced_unasked(command):
    command(f"{LINE} --generations 3 -o net.toml")
    Path("net.toml").unlink()
    kept = Path("net.evolution").read_bytes()
    assert "other settings: seed 0" in command(f"{LINE} --generations 3 --seed 1 -o net.toml", status=2).err
    assert "3 generations already" in command(f"{LINE} --generations 2 -o net.toml", status=2).err
    assert Path("net.evolution").read_bytes() == kept
    command(f"{LINE} --generations 3 --seed 1 -o net.toml --force")
    command(f"{LINE} --generations 4 --seed 1 -o net.toml")
    write("net.toml", Path("net.toml").read_text().replace("max_t = 0.3", "max_t = 0.4"))
    assert "already there" in command(f"{LINE} --generations 5 --seed 1 -o net.toml", status=2).err


def test_a_folder_of_champions_never_mixes_two_runs(command):
    command(f"{LINE} --generations 4 --champions all")
    command(f"{LINE} --generations 2 --seed 1 --champions all", status=2)
    command(f"{LINE} --generations 2 --seed 1 --champions all --force")
    assert sorted(path.stem for path in Path("all").iterdir()) == ["generation-1", "generation-2"]


def test_a_stopped_one_can_end_where_it_is():
    def stop_at_nine(evolution):
        if evolution.generation == 9:
            raise KeyboardInterrupt

    evolved(output="net.toml", progress=stop_at_nine)
    assert evolved(9, output="net.toml").to_dict() == evolved(9).to_dict()
    assert Path("net.toml").exists()


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ("dodgeball", "nothing to evolve"),
        ("bump --hidden 17", "from 1 to 16"),
        ("bump --hidden 9999", "from 1 to 16"),
        ("bump -n 3", "must be even"),
        ("bump -N 64 -M 9", "over the limit of 1,024"),
        ("bump -N 64 -M 8 -n 100", "matches a generation"),
        ("bump --set b.max_t=1", "no B"),
        ("bump --set a.brain=idle", "has no weights"),
        ("bump --against nobody", "unknown preset"),
    ],
)
def test_bad_settings_are_refused(options, told, command):
    assert told in command(f"evolve {options}", status=2).err


def test_a_champion_is_an_ordinary_preset(command):
    command(f"{LINE} --generations 4 -o net.toml --champions earlier")
    command("compare bump net.toml earlier/generation-1.toml medium -n 50 --html report.html")
    workbench.export("bump", "net.toml", "json", "ai")
    assert workbench.set_up("bump", "ai/net.json").matchup == workbench.set_up("bump", "net.toml").matchup
    scene = workbench.watch(workbench.set_up("bump", "net.toml"), person=1).scene()
    assert sum(getattr(shape, "text", "").endswith("%") for shape in scene.reasons[0].shapes) == 4


def test_a_program_with_weights_evolves_too():
    game = duel(GAME + '[params.genes]\nkind = "weights"\ndefault = [0, 0]')
    source = game.with_name("duel.py")
    write(source, source.read_text().replace('player["aim"]', '0.5 + player["genes"][0] / 30'))
    evolution = workbench.evolve(game, generations=12, mutation=1.5, matches=4)
    assert evolution.champion().behaviour.params["genes"][0] > 5
    assert evolution.win_rates["Default"].low > 0.6


def test_a_checkpoint_of_format_1_opens_and_goes_on():
    kept = workbench.open_evolution(FIXTURE)
    assert (kept.generation, kept.weights.shape, list(kept.win_rates)) == (3, (2, 2, 17), ["Easy"])
    settings = dict(kept.plan.settings) | {"generations": 4, "against": ["easy"]}
    # A checkpoint goes on only in its own version of the game, whichever that is today.
    current = json.loads(FIXTURE.read_text()) | {"edition": str(kept.plan.game.version)}
    longer = workbench.evolve("bump", checkpoint=write("copy.evolution", json.dumps(current)), **settings)
    assert longer.champions[:3] == kept.champions


@given(st.data())
def test_a_damaged_checkpoint_is_refused_or_whole(data):
    content = place = json.loads(FIXTURE.read_text())
    while True:
        key = data.draw(st.sampled_from(list(place) if isinstance(place, dict) else range(len(place))))
        if not (place[key] and isinstance(place[key], dict | list) and data.draw(st.booleans())):
            break
        place = place[key]
    place[key] = data.draw(st.sampled_from([None, -1, 10**30, "x", [], {}, [[]], float("nan")]))
    try:
        evolution = workbench.open_evolution(write("damaged.evolution", json.dumps(content)))
    except workbench.InputError:
        return
    assert json.dumps(evolution.to_dict(), allow_nan=False)


def test_a_checkpoint_does_not_outlive_a_change_that_no_source_shows():
    game = duel(GAME + '[params.genes]\nkind = "weights"\ndefault = [0, 0]')
    source, bonus = game.with_name("duel.py"), write(game.with_name("bonus.txt"), "0.9")
    aim = '(float(open("bonus.txt").read()) if player["genes"][0] else 0.5)'
    write(source, source.read_text().replace('player["aim"]', aim))
    options = {"generations": 1, "survivors": 1, "checkpoint": "run.evolution"}
    assert workbench.evolve(game, **options).win_rates["Default"].low > 0.7
    write(bonus, "0.1")
    with pytest.raises(workbench.InputError, match="plays differently now"):
        workbench.evolve(game, **options)
    assert workbench.evolve(game, force=True, **options).win_rates["Default"].high < 0.3
