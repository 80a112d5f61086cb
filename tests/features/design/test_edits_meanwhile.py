"""A search goes on with the game as it was, whatever is saved meanwhile."""

from pathlib import Path

import workbench
from tests.support.duel import DESIGN, GAME, duel
from tests.support.helpers import write
from workbench.backends.workers import Workers
from workbench.features.design.wording import edit_text
from workbench.storage.presets import is_unfinished

READING = """\
import json, random
from workbench.model import Number, PythonGame, Settings, role_of
class Params(Settings):
    aim = Number(0.5, 0, 1)
def play(players):
    edge = json.load(open("data/edge.json"))
    return {"scores": [edge * each["aim"] + random.random() for each in players]}
GAME = PythonGame(name="duel", title="Duel", roles=(role_of(Params),), play=play)
"""


def tune(game, edit=lambda: None, **options):
    """The edit is made after the first results."""
    workbench.load_game(game)
    edits = [edit]
    design = write("design.toml", DESIGN)
    return workbench.tune(
        design, matches=200, workers=1, progress=lambda _: edits and edits.pop()(), **options
    )


def test_a_tuning_ends_as_if_the_game_had_not_been_broken_meanwhile():
    undisturbed = tune(game := duel())
    tuned = tune(game, lambda: write(game.with_name("duel.py"), "half a thought ("), output="tuned.toml")
    assert tuned.to_dict() == undisturbed.to_dict() | {"game_changed": True}
    assert "for the game as it was" in Path("tuned.toml").read_text()
    assert (tuned.finished, edit_text(undisturbed)) == (True, "")


def test_a_function_keeps_the_data_that_it_read():
    edge = write("game/data/edge.json", "1")
    workers = Workers(1)
    with workers.keeping(game := workbench.load_game(write("game/game.py", READING))) as keeping:
        before = workbench.run(game, matches=8, workers=keeping).to_dict()
        write(edge, "oops")
        assert workbench.run(game, matches=8, workers=keeping).to_dict() == before
    assert not workers.failures


def test_a_ladder_outlasts_a_new_declaration():
    workbench.load_game(game := duel())
    found = workbench.ladder(
        write("design.toml", DESIGN), [0.6], matches=100, workers=1, progress=lambda _: write(game, "oops")
    )
    assert (found.finished, found.game_changed, found.rungs[0].tuned.game_changed) == (True, True, True)


def test_a_game_that_cannot_play_from_a_copy_keeps_the_best_so_far():
    write("elsewhere.txt", "needed")
    source = (game := duel()).with_name("duel.py")
    write(source, f"open('../elsewhere.txt')\n{source.read_text()}")
    tuned = tune(game, lambda: write(source, f"{source.read_text()}# A comment.\n"), output="tuned.toml")
    assert (tuned.finished, tuned.met, is_unfinished(Path("tuned.toml"))) == (False, False, True)
    assert "as if it needs files outside its folder. This is the best so far" in edit_text(tuned)


def test_the_copy_has_sources_from_outside_and_only_links_to_what_is_large():
    game = workbench.load_game(duel(GAME.replace('"*.py"', '"*.py", "../shared/*.txt"')))
    shared = write("shared/rules.txt", "old")
    folder = game.origin.path.parent
    film = write(folder / "assets/film.bin", "0" * 3_000_000)
    write(folder / ".godot/imported/picture", "")
    write(folder / ".godot/global_script_class_cache.cfg", "old")
    with Workers(1).keeping(game) as keeping:
        write(shared, "new")
        keeping.snapshot.begin_playing()
        copy = keeping.cache_of(game).source_hash.program.folder
        assert (copy.parent / "shared/rules.txt").read_text() == "old"
        assert (copy / "assets/film.bin").samefile(film)
        assert (copy / ".godot/imported").samefile(folder / ".godot/imported")
        assert not (copy / ".godot/global_script_class_cache.cfg").is_symlink()
    assert (copy.exists(), film.exists(), (folder / ".godot/imported/picture").exists()) == (
        False,
        True,
        True,
    )
