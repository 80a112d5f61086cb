"""Hypothesis strategies for all that the declarations allow."""

from contextlib import suppress

from hypothesis import strategies as st

import workbench
from workbench.model.parameters import Choice, Mix, Order, Ranged, Whole
from workbench.model.presets import Behaviour, Preset
from workbench.model.weights import LARGEST_WEIGHT

TEXTS = st.text(max_size=12)
NAMES = TEXTS.map(str.strip).filter(bool)


def values(parameter):
    match parameter:
        case Ranged():
            between = st.integers if isinstance(parameter, Whole) else st.floats
            ends = parameter.low, parameter.high
            return between(*parameter.track) | between(*ends) | st.sampled_from(ends)
        case Choice():
            return st.sampled_from(parameter.options)
        case Order():
            return st.permutations(parameter.default)
        case Mix():
            return st.tuples(*[st.floats(0, 1e9)] * len(parameter.options)).filter(any)
    lengths = st.integers(bool(parameter.per_unit), parameter.most_units).map(parameter.length)
    few = st.lists(st.floats(-LARGEST_WEIGHT, LARGEST_WEIGHT), min_size=1, max_size=7)
    return st.builds(lambda length, weights: (weights * length)[:length], lengths, few)


@st.composite
def settings_of(draw, declared):
    """They are moved one by one as sliders are, so a value that does not go with the others is left out."""
    found, parameters = declared.defaults(), declared.parameters()
    for name in draw(st.lists(st.sampled_from(list(parameters)), max_size=40)) if parameters else ():
        with suppress(workbench.InputError):
            found = declared.moved(found, name, draw(values(parameters[name])))
    return found


@st.composite
def setups(draw, name):
    setup = workbench.set_up(name, seed=draw(st.integers(0, 2**63 - 1)))
    for side in range(2):
        brain = draw(st.sampled_from(setup.game.role(side).brains))
        player = Behaviour(brain, draw(settings_of(brain.params)))
        setup = setup.with_preset(side, Preset(draw(NAMES), player))
    rules = dict(draw(settings_of(setup.game.rules)))
    # At its limits, a full match of a heavy brain takes minutes.
    if any(player.brain.heavy for player in setup.matchup.players):
        rules["stock_limit"] = min(rules["stock_limit"], 10.0)
    return setup.with_rules(rules)
