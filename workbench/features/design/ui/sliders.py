"""Passes between a design and the sidebar, whose sliders hold the rules as well as the parameters."""

from workbench.gui.session.document import Document, reporting
from workbench.model.designs import Design, Scenario
from workbench.model.jobs import Setup
from workbench.model.presets import Preset


def with_start(setup: Setup, design: Design) -> Setup:
    """Puts its preset on the sliders, and the values that it gives for rules that are tuned."""
    setup = setup.with_preset(design.side, design.start)
    given = {name: design.all_rules[name] for name in design.tuned_rules if name in design.rules}
    return setup.with_rules(design.game.rules.read(given, setup.matchup.rules))


def with_result(setup: Setup, side: int, result: Preset, name: str = "Tuned") -> Setup:
    """A preset saves only the rules that are its own, so a result with others becomes a new one."""
    if not result.rules.keys() <= setup.presets[side].rules.keys():
        return setup.with_preset(side, Preset(name, result.behaviour, rules=result.rules))
    rules = setup.game.rules.read(result.rules, setup.matchup.rules)
    return setup.with_player(side, result.behaviour).with_rules(rules)


def is_on_sliders(setup: Setup, side: int, result: Preset) -> bool:
    matchup = setup.matchup
    return matchup.players[side] == result.behaviour and result.rules.items() <= matchup.rules.items()


def put_in_arena(document: Document, scenario: Scenario) -> None:
    """Gives the window the rules that the scenario is checked under."""
    with reporting(document):
        if design := document.design:
            rules = design.game.rules.read(scenario.rules, design.all_rules)
            document.edit(document.setup.with_rules(rules), "play a scenario")
