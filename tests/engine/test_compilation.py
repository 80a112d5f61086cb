"""The cache of compiled games, in processes of their own."""

import os
import subprocess
import sys

import tag
from helpers import ROOT, write

import workbench
from workbench.engine.caches import Cache

PLAY = """
import sys, dice, workbench
from workbench.engine import compilation
loop = getattr(compilation, sys.argv[1])(dice.GAME)
result = workbench.run(dice.GAME, matches=200, set={"a.skill": 0.6})
print(result.wins, len(loop.play_matches.stats.cache_hits))
"""
DICE = (ROOT / "tests" / "dice.py").read_text()


def play(cache, compile="compile_unvetted"):
    """A's wins, and whether the cache was used."""
    environment = os.environ | {"WORKBENCH_CACHE": str(cache), "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, "-c", PLAY, compile]
    wins, hits = subprocess.check_output(command, env=environment).split()
    return int(wins), bool(int(hits))


def test_the_cache_is_used_until_a_constant_in_another_file_changes_or_it_is_damaged(tmp_path):
    write(
        "dice.py", "import sizes\n" + DICE.replace("roll + params.skill", "roll + sizes.HELP * params.skill")
    )
    write("sizes.py", "HELP = 1.0")
    wins, cached = play(cache := tmp_path / "cache")
    assert (wins < 200, cached) == (True, False)
    assert play(cache) == (wins, True)
    write("sizes.py", "HELP = 99.0")
    assert play(cache) == (200, False)
    for path in cache.rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:40])
    assert play(cache) == (200, False)


def test_a_cache_that_cannot_be_written_is_no_obstacle(dice):
    write("dice.py", DICE)
    wins, _ = play(write("a file") / "cache", "compiled_loop")
    assert wins == workbench.run(dice(), matches=200, set={"a.skill": 0.6}).wins


def test_a_file_that_is_imported_shares_no_code_with_itself_given_by_path():
    """That code would import a module which another process may not find."""
    assert Cache(tag.GAME).folder != Cache(workbench.load_game(tag.__file__)).folder
