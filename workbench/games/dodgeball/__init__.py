"""DodgeBall: one against one in a gym, with four balls. docs/dodgeball.md has the rules."""

from workbench.games import PRESETS
from workbench.games.dodgeball import metrics, physics, scene
from workbench.games.dodgeball.person import PERSON
from workbench.games.dodgeball.player_model import PLAYER_MODEL
from workbench.games.dodgeball.rules import TICK_RATE, Rules
from workbench.games.dodgeball.wwpd import WWPD
from workbench.model import Counts, DeathMap, FinalScores, SteppedGame, SteppedRole, StockLengths, WinRate

GAME = SteppedGame(
    name="dodgeball",
    title="DodgeBall",
    help="Two players in a gym throw four balls at each other.",
    tick_rate=TICK_RATE,
    light_tails=True,
    roles=(
        SteppedRole(
            brains=(WWPD, PLAYER_MODEL),
            person=PERSON,
            view=physics.View,
            observe=physics.observe,
            act=physics.act,
            own_metrics=metrics.METRICS,
        ),
    ),
    rules=Rules,
    state=physics.State,
    tally=metrics.Tally,
    causes=physics.CAUSES,
    start=physics.start,
    advance=physics.advance,
    count=metrics.count,
    stage=scene.stage,
    draw=scene.draw,
    happenings=scene.happenings,
    headline=("win_rate", "stock_seconds", "offence_first_rate"),
    plots=(
        WinRate(),
        StockLengths(),
        Counts("Hits taken", "Hits", ("distracted_hit_rate", "other_hit_rate")),
        FinalScores(),
        DeathMap(title="Where they are hit"),
    ),
    presets=PRESETS / "dodgeball",
    designs=PRESETS / "dodgeball" / "designs",
    opening=("medium", "medium"),
)
