"""What the command and the Play tab say about a game that is played live."""

from workbench.features.play.live_games import LiveGame
from workbench.features.play.live_matches import FinishedMatch
from workbench.model.knobs import RULES

AWAITING_EDITOR = "Waiting for you to run the game from the Godot editor."


def match_text(match: FinishedMatch) -> str:
    return f"{match.text}. {unmeasured_text(match)}".rstrip()


def unmeasured_text(match: FinishedMatch) -> str:
    """Says why a person's match does not count, if it does not."""
    if not (match.by_person and match.changed):
        return ""
    if match.resized:
        return "A resized window changes this game, so it counts in no figures. Close it, and play again."
    return "The sliders or the speed moved, so it counts in no figures."


def held_back_text(game: LiveGame) -> str:
    declared = game.setup.matchup.players[0].brain.params.parameters()
    rules = game.setup.game.rules.parameters()
    declared = {**declared, **{f"{RULES}.{name}": each for name, each in rules.items()}}
    titles = ", ".join(declared[key].title for key in game.status.held_back if key in declared)
    if titles and game.editor:
        return f"A game from the editor cannot take {titles}. Let the workbench start it instead."
    return titles and f"From the next match on: {titles}. The game needs that to be a constant."
