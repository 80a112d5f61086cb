"""The cache of compiled games, in processes of their own."""

import os
import subprocess
import sys

import pytest

import workbench
from tests.support import tag
from tests.support.helpers import ROOT, write
from workbench.backends.compiled.caches import CodeCache

PLAY = """
import sys, dice, workbench
from workbench.backends.compiled import compilation
loop = getattr(compilation, sys.argv[1])(dice.GAME)
result = workbench.run(dice.GAME, matches=200, set={"a.skill": 0.6})
print(result.wins, len(loop.play_matches.stats.cache_hits) if sys.argv[1] == "compile_unvetted" else 0)
"""
DICE = (ROOT / "tests/support/dice.py").read_text()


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
    for path in cache.rglob("*play_matches*.nbc"):
        with path.open("r+b") as file:
            file.seek(4096)
            file.write(bytes(4096))
    assert play(cache) == (200, False)
    assert play(cache) == (200, True)


def flip_a_bit(path, other):
    content = path.read_bytes()
    path.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))


def swap(path, other):
    contents = path.read_bytes(), other.read_bytes()
    other.write_bytes(contents[0])
    path.write_bytes(contents[1])


@pytest.mark.parametrize("victim", ["a.nbi", "a.1.nbc", "checksum"])
@pytest.mark.parametrize(
    "damage", [flip_a_bit, swap, lambda path, other: path.unlink(), lambda path, other: path.write_bytes(b"")]
)
def test_no_damaged_file_is_offered_to_the_compiler(victim, damage, tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_CACHE", str(tmp_path))
    cache = CodeCache(tag.GAME)
    with cache.code_folder() as folder:
        files = [write(folder / "engine" / name, name) for name in ("a.nbi", "a.1.nbc", "b.1.nbc")]
    with cache.code_folder():
        assert cache.is_compiled
        assert all(path.exists() for path in files)
    damage(next(tmp_path.rglob(victim)), files[-1])
    assert not cache.is_compiled
    with cache.code_folder():
        assert not any(path.exists() for path in files)


def test_a_cache_that_cannot_be_written_is_no_obstacle(dice):
    write("dice.py", DICE)
    wins, _ = play(write("a file") / "cache", "compiled_loop")
    assert wins == workbench.run(dice(), matches=200, set={"a.skill": 0.6}).wins


def test_a_file_that_is_imported_shares_no_code_with_itself_given_by_path():
    """That code would import a module which another process may not find."""
    assert CodeCache(tag.GAME).folder != CodeCache(workbench.load_game(tag.__file__)).folder
