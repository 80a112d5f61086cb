"""All that can be played: each single bug, and each family's named strategies."""

from typing import NamedTuple

import numpy as np

from workbench.games.nectar.bugs import FAMILIES, NAMES, SPECIES
from workbench.model import Stream, below, kernel

KINDS = ("random", "offensive", "defensive")
SINGLE, OFFENSIVE, DEFENSIVE = range(3)
NO_PLAY, NO_BUG = -1, -1
LONGEST_PLAY = 4


class Play(NamedTuple):
    title: str
    kind: int
    bugs: tuple[str, ...]  # in the order in which they enter

    @property
    def family(self) -> int:
        return SPECIES[NAMES.index(self.bugs[0])].family


STRATEGIES = (
    Play("3 ladybugs", OFFENSIVE, ("ladybug", "ladybug", "ladybug")),
    Play("Rhino beetle combo", OFFENSIVE, ("rhino_beetle", "ladybug")),
    Play("Firefly rush", OFFENSIVE, ("ladybug", "ladybug", "firefly")),
    Play("Tortoise wall", DEFENSIVE, ("tortoise_beetle",)),
    Play("Bombardier ambush", DEFENSIVE, ("bombardier_beetle",)),
    Play("Stag counter-attack", DEFENSIVE, ("stag_beetle",)),
    Play("Swarm", OFFENSIVE, ("worker_bee", "worker_bee", "worker_bee")),
    Play("Royal escort", OFFENSIVE, ("queen_bee", "worker_bee")),
    Play("Scouting party", OFFENSIVE, ("worker_bee", "worker_bee", "scout_bee")),
    Play("Executioner wasp", DEFENSIVE, ("executioner_wasp",)),
    Play("Guard the comb", DEFENSIVE, ("guard_bee",)),
    Play("Hornet and nurse", DEFENSIVE, ("hornet", "nurse_bee")),
    Play("Hatchlings", OFFENSIVE, ("spiderling", "spiderling", "spiderling", "spiderling")),
    Play("Wolf pack", OFFENSIVE, ("wolf_spider", "jumping_spider")),
    Play("Widow's escort", OFFENSIVE, ("tarantula", "black_widow")),
    Play("Web and venom", DEFENSIVE, ("orb_weaver", "spitting_spider")),
    Play("Trapdoor", DEFENSIVE, ("trapdoor_spider",)),
    Play("Lurking widow", DEFENSIVE, ("black_widow",)),
)

_SINGLES = tuple(Play(species.title, SINGLE, (species.name,)) for species in SPECIES)
PLAYS = tuple(sorted(_SINGLES + STRATEGIES, key=lambda play: (play.family, play.kind)))

# The same as arrays, which kernels can read.
PLAY_KINDS = np.array([play.kind for play in PLAYS])
PLAY_FAMILIES = np.array([play.family for play in PLAYS])
PLAY_BUGS = np.array(
    [([*map(NAMES.index, play.bugs)] + [NO_BUG] * LONGEST_PLAY)[:LONGEST_PLAY] for play in PLAYS]
)
_STARTS = np.searchsorted(PLAY_FAMILIES * len(KINDS) + PLAY_KINDS, range(len(FAMILIES) * len(KINDS) + 1))


@kernel
def first_play(family: int, kind: int) -> int:
    return int(_STARTS[family * len(KINDS) + kind])


@kernel
def random_play(family: int, kind: int, stream: Stream) -> int:
    first, end = first_play(family, kind), first_play(family, kind + 1)
    return first + below(stream, end - first)
