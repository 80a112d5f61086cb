"""Bump!: two discs in a box lined with spikes. docs/bump.md has the rules."""

from workbench.games import PRESETS
from workbench.games.bump import brains, metrics, physics, scene
from workbench.games.bump.network import NETWORK
from workbench.games.bump.person import PERSON
from workbench.games.bump.player_model import PLAYER_MODEL
from workbench.games.bump.rules import TICK_RATE, Rules
from workbench.model import Counts, DeathMap, FinalScores, SteppedGame, SteppedRole, StockLengths, WinRate

GAME = SteppedGame(
    name="bump",
    title="Bump!",
    help="Two discs try to knock each other into the spikes.",
    version=2,
    tick_rate=TICK_RATE,
    light_tails=True,
    roles=(
        SteppedRole(
            brains=(
                brains.CHASER,
                brains.WANDERER,
                brains.PER_TICK,
                brains.MASHER,
                brains.IDLE,
                PLAYER_MODEL,
                NETWORK,
            ),
            person=PERSON,
            view=physics.View,
            observe=physics.observe,
            act=physics.press,
            own_metrics=metrics.METRICS,
        ),
    ),
    rules=Rules,
    state=physics.State,
    tally=metrics.Tally,
    causes=physics.CAUSES,
    seat_mirror=(-1, -1),
    start=physics.start,
    advance=physics.advance,
    count=metrics.count,
    stage=scene.stage,
    draw=scene.draw,
    happenings=scene.happenings,
    headline=("win_rate", "stock_seconds", "inertial_suicide_rate"),
    plots=(
        WinRate(),
        StockLengths(mark=metrics.LONG_STOCK_SECONDS),
        Counts("Deaths by cause", "Deaths", ("knockout_rate", "inertial_suicide_rate", "blunder_rate")),
        FinalScores(),
        DeathMap(seats=("as if from the left", "as if from the right")),
    ),
    presets=PRESETS / "bump",
    designs=PRESETS / "bump" / "designs",
    opening=("medium", "medium"),
)
