"""A knob is the address of one value in a matchup: a parameter of A or B, a rule, or one share of a mix."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import fsum
from typing import Any

from workbench.model.errors import InputError, quoted
from workbench.model.game import SIDES, Game
from workbench.model.jobs import Matchup
from workbench.model.names import find_name
from workbench.model.parameters import Mix, Number, Parameter, Ranged, Value
from workbench.model.settings import Settings, Values

RULES = "rules"
OWNERS = (*SIDES, RULES)

_SLIDER_ROUNDING = 0.0051  # The sliders of a mix stop at whole percentages.


@dataclass(frozen=True)
class Knob:
    owner: str
    settings: type[Settings]
    name: str
    share: int | None = None  # This is a position in a mix. The others divide the rest in their old ratio.

    @cached_property
    def parameter(self) -> Parameter[Any]:
        """A share is declared here, as a number of its own."""
        declared = self.settings.parameters()[self.name]
        if self.share is None:
            return declared
        assert isinstance(declared, Mix)
        option = declared.options[self.share]
        share = Number(0, 0, 1, label=f"{declared.title}: {option}", help=declared.help)
        share.name = f"{self.name}.{option}"
        return share

    @property
    def key(self) -> str:
        """Users type this, as in "a.max_t" or "b.healthy_mix.offensive"."""
        return f"{self.owner}.{self.parameter.name}"

    @property
    def title(self) -> str:
        return f"{self.parameter.title} of B" if self.owner == SIDES[1] else self.parameter.title

    @property
    def is_number(self) -> bool:
        return isinstance(self.parameter, Ranged)

    @property
    def unit(self) -> str:
        """For a whole mix, this says what its figures stand for."""
        parameter = self.parameter
        return ":".join(parameter.options) if isinstance(parameter, Mix) else parameter.unit

    def value_in(self, matchup: Matchup) -> Value:
        value = values_of(matchup, self.owner)[self.name]
        return value if self.share is None else value[self.share]

    def read(self, given: object) -> Value:
        if self.share is not None and isinstance(given, str) and given.rstrip().endswith("%"):
            percent = Number(0, 0, 100).convert(given.rstrip("% "))
            given = given if percent is None else round(percent / 100, 12)
        return self.parameter.read(given)

    def show(self, value: Value) -> str:
        return self.parameter.show(value) if self.share is None else f"{100 * value:.4g}%"

    def text(self, value: Value) -> str:
        """Returns a text such as "maxT 0.4 s"."""
        return f"{self.title} {self.show(value)} {self.unit}".rstrip()


def owners_of(game: Game) -> tuple[str, ...]:
    return *(SIDES[side] for side in game.sides), RULES


def settings_of(matchup: Matchup, owner: str) -> type[Settings]:
    return matchup.game.rules if owner == RULES else matchup.players[SIDES.index(owner)].brain.params


def values_of(matchup: Matchup, owner: str) -> Values:
    return matchup.rules if owner == RULES else matchup.players[SIDES.index(owner)].params


def with_values_of(matchup: Matchup, owner: str, values: Values) -> Matchup:
    if owner == RULES:
        return replace(matchup, rules=values)
    side = SIDES.index(owner)
    return matchup.with_player(side, replace(matchup.players[side], params=values))


def knobs_of(matchup: Matchup, owner: str) -> list[Knob]:
    """Returns one for each parameter that can be searched, with each mix as a whole."""
    settings = settings_of(matchup, owner)
    return [Knob(owner, settings, name) for name in settings.searchable()]


def shares_of(knob: Knob) -> list[Knob]:
    """Only a mix has any."""
    mix = knob.parameter
    return [replace(knob, share=share) for share in range(len(mix.options))] if isinstance(mix, Mix) else []


def find_knob(matchup: Matchup, key: str) -> Knob:
    owner, name, option = (*key.split(".", 2), "", "")[:3]
    if not name:
        raise InputError("a name must start with a., b. or rules., as in a.max_t")
    if (owner := find_name(owner, OWNERS, "prefix")) == SIDES[1]:
        matchup.game.require_b()
    settings = settings_of(matchup, owner)
    knob = Knob(owner, settings, settings.require_searchable(name))
    if not option:
        return knob
    if not isinstance(mix := knob.parameter, Mix):
        raise InputError(f"{knob.name} is no mix, so it has no share {quoted(option)}; write {knob.key}")
    return replace(knob, share=mix.options.index(find_name(option, mix.options, "share")))


def require_distinct(knobs: Sequence[Knob]) -> None:
    for place, knob in enumerate(knobs):
        for other in knobs[:place]:
            if other in (knob, replace(knob, share=None)) or knob == replace(other, share=None):
                raise InputError(f"{knob.owner}.{knob.name} is varied twice; remove one")


def with_values(matchup: Matchup, values: Mapping[Knob, Value], pushing: bool = False) -> Matchup:
    """Sets them all at once. If `pushing`, each moves a value that it may not pass, as sliders do."""
    for owner in dict.fromkeys(knob.owner for knob in values):
        settings = settings_of(matchup, owner)
        now = values_of(matchup, owner)
        changes = _changes(now, {knob: value for knob, value in values.items() if knob.owner == owner})
        if pushing:
            for name, value in changes.items():
                now = settings.moved(now, name, value)
        else:
            now = settings.read(changes, now)
        matchup = with_values_of(matchup, owner, now)
    return matchup


def differ_only_in(knobs: Collection[Knob], start: Matchup, other: Matchup) -> bool:
    """Tells whether setting only these knobs leads from one matchup to the other."""
    if [each.brain for each in start.players] != [each.brain for each in other.players]:
        return False
    for owner in owners_of(start.game):
        before, after = values_of(start, owner), values_of(other, owner)
        changes = _changes(before, {knob: knob.value_in(other) for knob in knobs if knob.owner == owner})
        if {**before, **{name: after[name] for name in changes}} != after:
            return False
        names = {knob.name for knob in knobs if knob.owner == owner and knob.share is not None}
        mixes = (zip(changes[name], after[name], strict=True) for name in names)
        if any(abs(ours - theirs) > _SLIDER_ROUNDING for mix in mixes for ours, theirs in mix):
            return False
    return True


def _changes(now: Values, values: Mapping[Knob, Value]) -> dict[str, Value]:
    """Returns the new values by the names of their parameters, with shares made into whole mixes."""
    changes: dict[str, Value] = {}
    shares: dict[str, dict[int, float]] = {}
    for knob, value in values.items():
        if knob.share is None:
            changes[knob.name] = value
        else:
            shares.setdefault(knob.name, {})[knob.share] = value
    return changes | {name: with_shares(name, now[name], given) for name, given in shares.items()}


def with_shares(name: str, mix: Sequence[float], given: Mapping[int, float]) -> tuple[float, ...]:
    """Returns the mix with some shares given. The others divide the rest in their old ratio."""
    others = {place: share for place, share in enumerate(mix) if place not in given}
    rest = 1 - fsum(given.values())
    if rest < -1e-9 or (rest > 1e-9 and not others):
        raise InputError(f"the shares of {name} must add up to 100%, not {100 * (1 - rest):.4g}%")
    ratio = others if any(others.values()) else dict.fromkeys(others, 1.0)
    parts = {place: round(max(0.0, rest) * part / fsum(ratio.values()), 12) for place, part in ratio.items()}
    return tuple(share for _, share in sorted({**parts, **given}.items()))
