"""The cache of compiled games, in processes of their own."""

import os
import subprocess
import sys

import tag
from helpers import ROOT, write

import workbench
from workbench.engine.caches import Cache

PLAY = """
import tag, workbench
from workbench.engine.compilation import compiled_loop
wins = workbench.run(tag.GAME, matches=200).wins
print(wins, len(compiled_loop(tag.GAME).play_matches.stats.cache_hits))
"""


def play(cache, **environment):
    """A's wins, and whether the cache was used."""
    environment = os.environ | {"WORKBENCH_CACHE": str(cache), "PYTHONDONTWRITEBYTECODE": "1"} | environment
    wins, hits = subprocess.check_output([sys.executable, "-c", PLAY], env=environment).split()
    return int(wins), bool(int(hits))


def test_the_cache_is_used_until_a_constant_in_another_file_changes(tmp_path):
    source = (ROOT / "tests" / "tag.py").read_text().replace("< 0.5:", "< sizes.REACH:")
    write("tag.py", source.replace("from typing", "import sizes\nfrom typing"))
    write("sizes.py", "REACH = 0.5")
    wins, cached = play(tmp_path / "cache")
    assert (wins < 200, cached) == (True, False)
    assert play(tmp_path / "cache") == (wins, True)
    write("sizes.py", "REACH = 9.5")
    assert play(tmp_path / "cache") == (200, False)


def test_a_damaged_cache_is_compiled_again(tmp_path):
    write("tag.py", (ROOT / "tests" / "tag.py").read_text())
    wins, _ = play(tmp_path / "cache")
    for path in (tmp_path / "cache").rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:40])
    assert play(tmp_path / "cache") == (wins, False)


def test_a_cache_that_cannot_be_written_is_no_obstacle(tmp_path):
    write("tag.py", (ROOT / "tests" / "tag.py").read_text())
    assert play(write("a file") / "cache")[0] == workbench.run(tag.GAME, matches=200).wins


def test_a_file_that_is_imported_shares_no_code_with_itself_given_by_path():
    """That code would import a module which another process may not find."""
    assert Cache(tag.GAME).folder != Cache(workbench.load_game(tag.__file__)).folder
