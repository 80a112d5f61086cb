"""Passes between a design and the sidebar, whose sliders hold the rules as well as the parameters."""

from dataclasses import replace

from workbench.gui.session.document import Document, reporting
from workbench.model.designs import Design, Scenario
from workbench.model.errors import located
from workbench.model.game import Game
from workbench.model.jobs import Setup
from workbench.model.presets import Behaviour, Preset
from workbench.model.settings import Settings, Values, stored


def with_start(setup: Setup, design: Design) -> Setup:
    """Puts its preset on the sliders, and the values that it gives for rules that are tuned."""
    setup = setup.with_preset(design.side, design.start)
    given = {name: design.all_rules[name] for name in design.tuned_rules if name in design.rules}
    return setup.with_rules(design.game.rules.read(given, setup.matchup.rules))


def for_game(game: Game, result: Preset) -> Preset:
    """Reads a result again for a later version of its game, without what that no longer has."""
    if result.behaviour.brain in game.brains.values():
        return result

    def kept(values: Values, settings: type[Settings]) -> Values:
        return {name: value for name, value in stored(values).items() if name in settings.parameters()}

    with located("the game has changed since this was found"):
        brain = game.brain(result.behaviour.brain.name)
        behaviour = Behaviour.of(brain, kept(result.behaviour.params, brain.params))
        return replace(
            result, behaviour=behaviour, rules=game.rules.read_some(kept(result.rules, game.rules))
        )


def with_result(setup: Setup, side: int, result: Preset, name: str = "Tuned") -> Setup:
    """A preset saves only the rules that are its own, so a result with others becomes a new one."""
    result = for_game(setup.game, result)
    if not result.rules.keys() <= setup.presets[side].rules.keys():
        return setup.with_preset(side, Preset(name, result.behaviour, rules=result.rules))
    rules = setup.game.rules.read(result.rules, setup.matchup.rules)
    return setup.with_player(side, result.behaviour).with_rules(rules)


def is_on_sliders(setup: Setup, side: int, result: Preset) -> bool:
    matchup = setup.matchup
    return (
        matchup.players[side].to_dict() == result.behaviour.to_dict()
        and result.rules.items() <= matchup.rules.items()
    )


def put_in_arena(document: Document, scenario: Scenario) -> None:
    """Gives the window the rules that the scenario is checked under."""
    with reporting(document):
        if design := document.design:
            rules = design.game.rules.read(scenario.rules, design.all_rules)
            document.edit(document.setup.with_rules(rules), "play a scenario")
