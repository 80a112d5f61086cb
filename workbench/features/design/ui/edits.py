"""Turns what was picked or typed into parts of a design."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, floor, inf
from typing import Any

from workbench.model.designs import Band, Design, Opponent, Scenario, read_band, read_step
from workbench.model.errors import InputError, quoted
from workbench.model.game import Game
from workbench.model.gauges import OPPONENT, Gauge, find_gauge
from workbench.model.jobs import Setup
from workbench.model.metrics import Metric
from workbench.model.names import numbered, plain
from workbench.model.parameters import Mix, Parameter, Value, Whole
from workbench.model.presets import Preset
from workbench.stats.round_numbers import round_up
from workbench.storage.presets import DEFAULT

NEW_NAME = "New design"

_WINS_ROOM = 0.05  # "3 of 10" is anything that rounds to it.


def new_design(setup: Setup, side: int, offered: Sequence[Gauge]) -> Design:
    """It asks for a fair share of the wins against the other sliders. A game of scores alone has no wins."""
    game = setup.game
    fair = 1 / max(2, game.seats)
    wins = win_gauge(game, side)
    targets = {wins: Band(round(0.8 * fair, 2), round(1.2 * fair, 2))} if wins in offered else {}
    if game.seats == 1:
        return Design(game, setup.presets[side], (), targets, name=NEW_NAME)
    opponent = replace(new_opponent(setup.presets[1 - side], ()), targets=targets)
    return Design(game, setup.presets[side], (opponent,), name=NEW_NAME)


def win_gauge(game: Game, side: int) -> Gauge:
    """Where there is a player, it is the player's wins that a designer thinks in."""
    player = game.player_side
    prefix = "" if player in (None, side) else f"{game.role(1 - side).name}."
    return find_gauge(game, f"{prefix}win_rate", side)


def first_gauge(design: Design, offered: Sequence[Gauge]) -> Gauge:
    wins = win_gauge(design.game, design.side)
    return wins if wins in offered else offered[0]


def free_scenario_name(wanted: str, others: Sequence[Scenario]) -> str:
    taken = {plain(each.name) for each in others}
    return next(name for name in numbered(wanted, "_{}") if plain(name) not in taken)


def new_opponent(preset: Preset, others: Sequence[Opponent]) -> Opponent:
    """If its name does not lead to it, saving writes its path instead."""
    names = numbered(preset.path.stem if preset.path else DEFAULT, " {}")
    taken = {plain(each.name) for each in others}
    return Opponent(next(name for name in names if plain(name) not in taken), preset)


def plus_opponent(design: Design, preset: Preset) -> tuple[Opponent, ...]:
    return *design.opponents, new_opponent(preset, design.opponents)


def against_person(design: Design, person: Preset, wins: float | None) -> Design:
    """The person takes the place of every opponent. Their share of `wins` replaces any target on wins."""
    targets = {**design.opponents[0].targets, **design.targets}
    if wins is not None:
        game = design.game
        owner = OPPONENT if game.symmetric else game.role(1 - design.side).name
        targets = {gauge: band for gauge, band in targets.items() if gauge.metric.name != "win_rate"}
        band = Band(round(wins - _WINS_ROOM, 2), round(wins + _WINS_ROOM, 2))
        targets[find_gauge(game, f"{owner}.win_rate", design.side)] = band
    return replace(design, opponents=(new_opponent(person, ()),), targets=targets)


def band_around(metric: Metric, values: Sequence[float]) -> Band:
    """Returns round ends, with room on either side of the present values."""
    if not values:
        return Band(0.4, 0.6) if metric.share else Band(0)
    low, high = min(values), max(values)
    size = min(high, 1 - low) / 2 if metric.share else max(abs(low), abs(high))
    room = max(size / 5, 0.01) if metric.share else size / 10 or 0.1
    step = round_up(room) / 5 if room < 0.02 or not metric.share else 0.01
    low, high = round(floor((low - room) / step) * step, 12), round(ceil((high + room) / step) * step, 12)
    if low <= 0 <= min(values):
        return Band(high=min(high, 1) if metric.share else high)
    return Band(low, inf if metric.share and high >= 1 else high)


def read_amount(gauge: Gauge, text: str) -> float:
    """A share is typed as a percentage."""
    share = gauge.metric.share
    try:
        return read_band(gauge, {"min": f"{text.rstrip('% ')}%" if share else text}).low
    except InputError:
        wanted = "a percentage from 0 to 100" if share else "a number"
        raise InputError(f"{gauge.label} must be {wanted}, not {quoted(text)}") from None


def moved_end(band: Band, end: str, value: float | None, bounds: Band) -> Band:
    """None opens the end. One that passes the other pushes it along, as far as `bounds` allow."""
    width = band.high - band.low
    if end == "min":
        low = -inf if value is None else value
        return Band(low, band.high if low <= band.high else min(bounds.high, round(low + width, 12)))
    high = inf if value is None else value
    return Band(band.low if band.low <= high else max(bounds.low, round(high - width, 12)), high)


def read_typed(parameter: Parameter[Any], given: object) -> Value:
    """A refusal calls the parameter what the window does."""
    if (value := parameter.convert(given)) is None:
        raise InputError(f"{parameter.title} {parameter.refusal(given)}")
    return value


def read_typed_step(parameter: Parameter[Any], text: str) -> float:
    try:
        return read_step(parameter, text)
    except InputError:
        wanted = "a whole number above 0" if isinstance(parameter, Whole) else "a number above 0"
        wanted = "a share that divides 1, such as 0.1" if isinstance(parameter, Mix) else wanted
        raise InputError(f"the step of {parameter.title} must be {wanted}, not {quoted(text)}") from None
