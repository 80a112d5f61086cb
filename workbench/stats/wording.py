"""Estimates and settings as text, the same in the window and on the command line."""

import math
from collections.abc import Iterable

from workbench.model.designs import Band
from workbench.model.game import LETTERS, Game
from workbench.model.jobs import Matchup, Setup
from workbench.model.metrics import Metric
from workbench.model.settings import Settings, Values
from workbench.stats.intervals import AtLeast, Estimate, matches_to_see_rare

DASH = "–"
_COUNTS = "one", "two", "three", "four", "five", "six", "seven", "eight"
FEW_CASES = "too few matches have cases of it"


def value_text(metric: Metric, estimate: Estimate) -> str:
    if estimate.value is None:
        return DASH
    return (
        ("at least " if isinstance(estimate, AtLeast) else "")
        + _number(metric, estimate.value)
        + _unit(metric)
    )


def interval_text(metric: Metric, estimate: Estimate) -> str:
    if estimate.low is None or estimate.high is None:
        return DASH
    if estimate.low == -math.inf:
        return f"up to {_number(metric, estimate.high)}{_unit(metric)}"
    if estimate.high == math.inf:
        return f"{_number(metric, estimate.low)}{_unit(metric)} or more"
    return f"{_number(metric, estimate.low)} to {_number(metric, estimate.high)}{_unit(metric)}"


def no_interval_text(game: Game, matches: int, failed: int) -> str:
    """Says why a metric that has a value has no interval, in words to follow a colon."""
    if failed:
        return "the failed matches could have given any value"
    if not game.light_tails and matches < (needed := matches_to_see_rare()):
        return too_early_text(needed)
    return FEW_CASES


def too_early_text(needed: int) -> str:
    return f"it takes {needed:,} matches to be sure of seeing what happens in 1 of 100"


def failed_text(failed: int, played: int) -> str:
    return f"{failed:,} of {matches_text(played)} failed"


def band_text(metric: Metric, band: Band) -> str:
    """Returns a text such as "60 to 80%" or "at most 0.3 s", with no digit rounded away."""
    low, high = (
        f"{end * (100 if metric.share else 1):.10g}".replace("-", "−") for end in (band.low, band.high)
    )
    if band.low == -math.inf:
        return f"at most {high}{_unit(metric)}"
    return (f"at least {low}" if band.high == math.inf else f"{low} to {high}") + _unit(metric)


def change_text(metric: Metric, change: Estimate, failures: bool = False) -> str:
    """Words a difference from the baseline, and marks it if it could be chance or due to `failures`."""
    if change.value is None:
        return DASH
    text = _number(metric, change.value, sign="+") + (" pts" if metric.share else _unit(metric))
    doubt = "undecided" if failures or change.low is None else "noise"
    return text if change.excludes_zero else f"{text} ({doubt})"


def changed_values(settings: type[Settings], values: Values, base: Values) -> list[str]:
    """Lists the values that differ from `base`, as in ["maxT 0.4"]."""
    parameters = settings.parameters().items()
    return [
        f"{item.title} {item.show(values[name])}" for name, item in parameters if values[name] != base[name]
    ]


def changed_rules(matchup: Matchup) -> list[str]:
    return changed_values(matchup.game.rules, matchup.rules, matchup.game.rules.defaults())


def setup_text(setup: Setup) -> str:
    """Returns a text such as "Medium (maxT 0.4) v Hard · Drag 0.5"."""
    players = []
    for preset, player in zip(setup.presets, setup.matchup.players, strict=True):
        saved = preset.behaviour
        changes = [player.brain.label] if player.brain is not saved.brain else []
        changes += changed_values(player.brain.params, player.params, saved.switched(player.brain).params)
        players.append(f"{preset.name} ({', '.join(changes)})" if changes else preset.name)
    if setup.game.seats > 2:
        players[1] = f"{count_text(setup.game.seats - 1)} of {players[1]}"
    others = changed_rules(setup.matchup)
    job = setup.job
    if job.precision:
        others.append(f"to ±{100 * job.precision:g}%")
    elif len(job.matches) != setup.game.budgets.run:
        others.append(matches_text(len(job.matches)))
    others += [f"seed {job.seed}"] if job.seed else []
    return " · ".join([" v ".join(players), *others])


def player_text(setup: Setup, side: int) -> str:
    """Returns a text such as "A: Medium (chaser; min_t 0.1; max_t 0.3; random_reduction 0.3)"."""
    player = setup.matchup.players[side]
    parameters = player.brain.params.parameters()
    values = "".join(f"; {name} {parameters[name].show(value)}" for name, value in player.params.items())
    return f"{LETTERS[side]}: {setup.title(side)} ({player.brain.name}{values})"


def role_text(game: Game, side: int) -> str:
    """Returns a name such as "player" for one side of a game that has a player."""
    return "player" if game.seats == 1 else game.role(side).name.replace("_", " ")


def count_text(count: int) -> str:
    """Spells out a number of seats."""
    return _COUNTS[count - 1]


def place_text(place: int) -> str:
    """Returns "1st" for 0, and so on for every seat."""
    return f"{place + 1}{('st', 'nd', 'rd', 'th')[min(place, 3)]}"


def estimate_text(metric: Metric, estimate: Estimate) -> str:
    return f"{value_text(metric, estimate)} ({interval_text(metric, estimate)})"


def matches_text(count: int) -> str:
    return f"{count:,} {'match' if count == 1 else 'matches'}"


def listed(items: Iterable[str], most: float = math.inf) -> str:
    """Joins them as in "A, B and C". If more than one would follow the first `most`, those are counted."""
    items = list(items)
    if len(items) > most + 1:
        items[int(most) :] = [f"{len(items) - most} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _number(metric: Metric, value: float, sign: str = "-") -> str:
    if metric.share:
        # A rare event must not read as never, nor a nearly certain one as always.
        edge = min(abs(value), abs(1 - abs(value)))
        digits = max(1, -math.floor(math.log10(100 * edge) + 1e-9)) if 1e-12 < edge < 0.0005 else 1
        return f"{100 * value:{sign}z.{digits}f}".replace("-", "−")
    return f"{value:{sign}z.{3 if abs(value) < 10 else 1}f}".replace("-", "−")


def _unit(metric: Metric) -> str:
    return "%" if metric.share else f" {metric.unit}".rstrip()


def winner_text(winner: int | None) -> str:
    return "Draw" if winner is None else f"{LETTERS[winner]} wins"


def played_text(matches: int, failed: int) -> str:
    return f"{matches_text(matches)}, of which {failed:,} failed" if failed else matches_text(matches)
