"""Nectar of the Gods: real-time strategy with bugs on a board. docs/nectar.md has the rules."""

from workbench.games import PRESETS
from workbench.games.nectar import board, combat, metrics, scene
from workbench.games.nectar.person import PERSON
from workbench.games.nectar.planner import PLANNER
from workbench.games.nectar.player_model import PLAYER_MODEL
from workbench.games.nectar.rules import TICK_RATE, Rules
from workbench.games.nectar.strategist import RANDOM, STRATEGIST
from workbench.model import Counts, Ranking, Spread, SteppedGame, SteppedRole, StockLengths, WinRate

GAME = SteppedGame(
    name="nectar",
    title="Nectar of the Gods",
    help="Two players spend resources on bugs, which march along the rows of a board.",
    tick_rate=TICK_RATE,
    light_tails=True,
    roles=(
        SteppedRole(
            brains=(STRATEGIST, RANDOM, PLANNER, PLAYER_MODEL),
            person=PERSON,
            view=board.View,
            observe=board.observe,
            act=board.place,
            own_metrics=metrics.METRICS,
        ),
    ),
    rules=Rules,
    state=board.State,
    tally=metrics.Tally,
    causes=("Out of health",),
    start=board.start,
    advance=combat.advance,
    count=metrics.count,
    stage=scene.stage,
    draw=scene.draw,
    happenings=scene.happenings,
    headline=("win_rate", "match_seconds", "block_rate"),
    plots=(
        WinRate(),
        StockLengths(title="Match length", counted="Matches"),
        Counts("Plays by kind", "Plays", tuple(metric.name for metric in metrics.SHARES)),
        Spread("Health margin", "Health at the end, A minus B", "health_margin"),
        Ranking("Damage by bug", "Health taken in a match", tuple(metric.name for metric in metrics.DAMAGE)),
    ),
    presets=PRESETS / "nectar",
    designs=PRESETS / "nectar" / "designs",
    opening=("medium", "hive"),
)
