"""What would run away is refused before any work, with the limit that the manual states."""

import re

import pytest

from tests.support.helpers import PRESET, ROOT, write

pytestmark = pytest.mark.quick

MANUAL = (ROOT / "docs/files.md").read_text("utf-8").partition("## Limits")[2]


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("run bump large.toml medium", "1 MB"),
        ("evolve bump --checkpoint large.evolution", "30 MB"),
        ("run bump easy hard -n 1e10", "1,000,000,000"),
        ("check bump -n 1e10", "1,000,000,000"),
        ("tune bump -n 1e10", "1,000,000,000"),
        ("run bump easy hard --workers 257", "256"),
        ("compare bump" + " easy" * 65, "64"),
        ("sweep bump easy hard --vary a.max_t=1:2:5000", "4,096"),
        ("sweep bump easy hard --vary a.max_t=1:2:4000 --vary b.max_t=1:2:4000", "4,096"),
        ("sensitivity bump easy hard --samples 1e5", "65,536"),
        ("sensitivity bump easy hard -n 1e5", "10,000"),
        ("ladder bump --values " + ",".join(str(each / 20) for each in range(1, 14)), "12"),
        ("evolve bump -N 64 -M 256", "1,024"),
        ("evolve bump -N 64 -M 8 -n 100", "10,000,000"),
        ("evolve bump --generations 1e7", "1,000,000"),
        ("evolve bump --hidden 1e7", "16"),
        ("evolve bump" + " --against easy" * 9, "8"),
    ],
    ids=lambda text: text[:40],
)
def test_it_is_refused_with_its_limit(line, limit, command):
    if "large" in line:
        with write(re.search(r"large\S+", line)[0], PRESET).open("r+") as file:
            file.truncate(31_000_000)
    for text in command(line, status=2).err, MANUAL:
        assert re.search(rf"(?<![\d,]){limit}(?!,?\d)", text)
