"""Passes between a design and the sidebar, whose sliders hold the rules as well as the parameters."""

from contextlib import suppress
from dataclasses import replace

from workbench.gui.session.document import Document, reporting
from workbench.model.designs import Design, Scenario
from workbench.model.errors import InputError
from workbench.model.jobs import Setup
from workbench.model.knobs import RULES
from workbench.model.presets import Preset


def tuned_rules(design: Design) -> list[str]:
    return [knob.name for knob in map(design.knob, design.varied) if knob.owner == RULES]


def judged_design(document: Document) -> Design | None:
    """Rules that are tuned count as the sidebar has them, as parameters do."""
    design = document.design
    if design and (names := tuned_rules(design)):
        rules = {name: document.setup.matchup.rules[name] for name in names}
        with suppress(InputError):  # They may not go with the rules that it fixes.
            return replace(design, start=replace(design.start, rules={**design.start.rules, **rules}))
    return design


def with_start(setup: Setup, design: Design) -> Setup:
    """Puts its preset on the sliders, and the values that it gives for rules that are tuned."""
    setup = setup.with_preset(design.side, design.start)
    given = {name: design.all_rules[name] for name in tuned_rules(design) if name in design.rules}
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
        if design := judged_design(document):
            rules = design.game.rules.read(scenario.rules, design.all_rules)
            document.edit(document.setup.with_rules(rules), "play a scenario")
