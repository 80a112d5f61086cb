"""Starts a game of the user's own, and checks that a game can be measured and tuned."""

import os
import re
import shlex
import subprocess
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from workbench.backends.cancellation import CancelToken
from workbench.backends.diagnostics import recheck
from workbench.backends.external.godot.installs import unquoted
from workbench.backends.external.godot.projects import godot_project, text_of
from workbench.backends.loading import installed
from workbench.backends.tasks import last_of
from workbench.backends.workers import WorkerChoice, Workers
from workbench.features.own_games.checking.checkups import Checkup
from workbench.features.own_games.checking.steps import checkups
from workbench.features.own_games.pointing.checks import checked
from workbench.features.own_games.pointing.choices import ProjectChoices, Texts
from workbench.features.own_games.pointing.files import (
    DESIGN_FILE,
    addon_texts,
    design_text,
    game_text,
    godot_for,
    require_readable,
    stored_choices,
    stored_game,
    with_godot,
)
from workbench.features.own_games.pointing.first_matches import FirstMatch, first_match
from workbench.features.own_games.pointing.guesses import guess_choices
from workbench.features.own_games.pointing.numbers import tunables
from workbench.features.own_games.pointing.surveys import Survey, survey
from workbench.features.own_games.scaffolds import godot as scripted
from workbench.features.own_games.scaffolds import unity
from workbench.features.own_games.scaffolds.templates import Lineup, Scaffold, template, write_new
from workbench.model.errors import InputError, quoted
from workbench.model.game import MAX_SEATS, Game
from workbench.model.names import find_name, plain
from workbench.model.parameters import Whole
from workbench.storage.disk import read_text, typed_path, write_together
from workbench.storage.game_files import GAME_FILE
from workbench.storage.games import GameChoice, load_game, require_game
from workbench.storage.lookup import Scope
from workbench.storage.presets import PresetLibrary

KINDS = "stepped", "python", "godot", "unity"

_SEATS = Whole(Game.seats, 1, MAX_SEATS).named("seats")
_SEED = Whole(0, 0, 2**31 - 1).named("seed")
_WINDOWS_DEVICES = r"(con|prn|aux|nul|com\d|lpt\d)$"  # No folder can have their names.
_NAME = re.compile(rf"(?!{_WINDOWS_DEVICES})[a-z][a-z0-9_-]{{0,39}}", re.I | re.A)


def check_game(
    game: GameChoice, *, workers: WorkerChoice = None, progress: Callable[[Checkup], object] | None = None
) -> Checkup:
    """Checks that a game ends, repeats, responds to each parameter and is fair.

    Args:
        game: The game, or its name or path.
        workers: How many matches to play at once. The check always runs on this machine.
        progress: A function that is given the checkup so far as each step begins, and at the end.
    """
    return last_of(game_checkups(game, Workers.of(workers), CancelToken()), progress)


def game_checkups(game: GameChoice, workers: Workers, token: CancelToken) -> Iterator[Checkup]:
    """A game that is not there is bad input, whereas one that does not load fails a step."""
    require_game(game)
    wanted = game.name if isinstance(game, Game) else str(game)
    return checkups(wanted, partial(_load, game), workers.count, token)


def recheck_game(game: Game, workers: Workers, token: CancelToken) -> None:
    """Makes sure that a game which the workers have played is still the same. See `has_noticed_change`."""
    if workers.has_cache(game):
        recheck(game, workers, token)


def _load(wanted: GameChoice) -> Game:
    game = load_game(wanted)
    library = PresetLibrary(game)
    for entry in library.entries():
        if entry.scope is Scope.SHIPPED and entry.problem:
            raise InputError(entry.problem)
    for side, name in enumerate(game.opening):
        library.find(name, side)
    return game


@dataclass(frozen=True)
class NewGame:
    path: Path  # This is its game.py or game.toml, which other functions take as the game.
    files: tuple[Path, ...]
    notes: tuple[str, ...]  # They say what was guessed or left out.
    manual_steps: tuple[str, ...]  # The user has yet to do these by hand.
    commands: tuple[str, ...]  # The user types these after that.
    choices: ProjectChoices | None = None  # These two are for a Godot project that was pointed at.
    first_match: FirstMatch | None = None

    def to_dict(self) -> dict[str, Any]:
        """Returns what `workbench new-game --json` prints."""
        return {
            "game": str(self.path),
            "files": list(map(str, self.files)),
            "notes": self.notes,
            "manual_steps": self.manual_steps,
            "commands": self.commands,
            "choices": self.choices and self.choices.to_dict(),
            "first_match": self.first_match and self.first_match._asdict(),
        }


class ChoicesMissingError(InputError):
    """A Godot project was not set up, since the user has yet to say how its matches go."""

    def __init__(self, missing: list[str], guesses: ProjectChoices, command: str) -> None:
        super().__init__(f"give {'; '.join(missing)}. This would use the guesses: {command}")
        self.missing = missing
        self.guesses = guesses
        self.command = command


def new_game(
    name: str,
    kind: str,
    folder: str | Path | None = None,
    into: str | Path | None = None,
    script: str | Path | None = None,
    seats: int | str | None = None,
    *,
    scene: str | Path | None = None,
    player: str | None = None,
    start: Texts = None,
    won: Texts = None,
    lost: Texts = None,
    seconds: float | str | None = None,
    score: str | None = None,
    tune: Texts | Mapping[str, str] = None,
    metric: Texts | Mapping[str, str] = None,
    guess: bool = False,
    godot: str | Path | None = None,
    seed: int | str | None = None,
) -> NewGame:
    """Writes a working game from a template, or adds one to an engine's project.

    A Godot project is set up by pointing at things in it, and plays one match as proof. Called again, it
    updates the add-on, and changes only the choices that are given. It never changes a file of your game.

    Args:
        name: What presets and commands will call the game.
        kind: One of "stepped", "python", "godot" and "unity".
        folder: Where to write it. By default this is a new folder called `name`.
        into: A Godot or Unity project to add it to, in place of `folder`.
        script: In place of pointing, a Godot script whose exports are tuned, for a match script of yours.
        seats: 1 for one player against a level, or up to 8 players of one kind. By default a new game has
            two, and a project that it is added to has two roles: an enemy and the player's bot.
        scene: The Godot scene that a match plays.
        player: The path of the player's node in that scene.
        start: What begins play: "NODE:METHOD", "NODE:SIGNAL" or an input action. Several go in order.
        won: The ways to win: "NODE:SIGNAL", "NODE:freed" or a comparison such as "Boss:hp <= 0".
        lost: The ways to lose, in the same form.
        seconds: A match is a timeout after so much game time. The default is 120.
        score: The player's score, as "NODE:PROPERTY" or "NODE:SIGNAL".
        tune: The numbers to tune, each as "FILE:NODE:PROPERTY" or "NAME=FILE:NODE:PROPERTY", or by name.
        metric: Signals to count and properties to read at the end, as in "kills=.:kills".
        guess: Whether to use the guesses for what is not given.
        godot: The path of Godot, if it is not in a usual place.
        seed: This picks the match that is played as proof.
    """
    _require_free_name(name)
    kind = find_name(kind, KINDS, "kind")
    given = ProjectChoices.read(scene, player, start, won, lost, seconds, score, tune, metric)
    is_pointed = bool(given.said or guess)
    if (script is not None or is_pointed) and (into is None or kind != "godot"):
        flag = "script" if script is not None else next(iter(given.said), "guess")
        raise InputError(f"--{flag} is about a Godot project, so it needs --kind godot and --into")
    if godot is not None and kind != "godot":
        raise InputError("--godot needs --kind godot")
    if into is not None and folder is not None:
        raise InputError("--into puts the files in that project; leave out the other folder")
    if is_pointed and (script is not None or seats is not None):
        raise InputError("--script and --seats are for a match script; leave them out to set up by pointing")
    lineup = Lineup(two_roles=into is not None) if seats is None else Lineup(_SEATS.read(seats))
    if kind == "stepped" and lineup.seats != 2:
        raise InputError("a stepped game is a duel; leave out --seats, or use --kind python")
    place = typed_path(unquoted(str(into)) if into is not None else folder if folder is not None else name)
    if into is None:
        scaffold = _new_project(name, kind, place, lineup, godot)
    elif kind == "unity":
        scaffold = unity.into_project(name, place, lineup)
    elif kind != "godot":
        raise InputError(f"--into is for Godot and Unity projects; for a {kind} game, name a folder with -o")
    else:
        place = godot_project(place)
        stored = stored_game(place)
        if stored and not stored.match and not is_pointed:
            return _with_new_addon(place, godot)
        if script is None and seats is None:
            return _point(name, place, given, guess, godot, _SEED.read(seed or 0))
        scaffold = scripted.into_project(name, survey_project(place, godot, CancelToken()), script, lineup)
    files = write_new(place, scaffold.files)
    game = place / (GAME_FILE if GAME_FILE in scaffold.files else "game.py")
    return NewGame(game, files, scaffold.notes, scaffold.manual_steps, _usual_commands(game, *scaffold.build))


def survey_project(project: Path, godot: str | Path | None, token: CancelToken) -> Survey:
    """Asks Godot what a project holds, after importing it if it has never been opened."""
    project = godot_project(project)
    return survey(project, godot_for(project, godot), token)


def point_at(name: str, found: Survey, choices: ProjectChoices) -> NewGame:
    """Makes these the project's choices, in place of any earlier ones. It plays no match."""
    _require_free_name(name)
    project, stored = found.project, stored_game(found.project)
    if stored and not stored.match:
        raise InputError(
            f"{project / GAME_FILE} plays a match script; move it away to set the game up by pointing"
        )
    notes = [f"the game keeps its name, {stored.name}"] if stored and stored.name != name else []
    name = stored.name if stored else name
    earlier, choices = stored_choices(stored), checked(found, choices)
    texts, addon_notes = addon_texts(project)
    texts |= {GAME_FILE: game_text(name, found, choices)}
    require_readable(project, texts[GAME_FILE])
    # A design that the user has not touched follows the choices.
    if text_of(project / DESIGN_FILE) in ("", design_text(name, earlier)):
        texts |= {DESIGN_FILE: design} if (design := design_text(name, choices)) else {}
    changed = {
        project / path: text
        for path, text in texts.items()
        if text.splitlines() != text_of(project / path).splitlines()
    }
    write_together(changed)

    game, tuned = project / GAME_FILE, str(project / "tuned.toml")
    saved = stored_game(project)
    assert saved
    assert saved.match
    choices = stored_choices(saved)
    is_same_play = (earlier.scene, earlier.player) == (choices.scene, choices.player)
    has_lesson = is_same_play and (project / saved.match.bot).exists()
    needs_lesson = saved.match.match().has_supplied_bot and not has_lesson
    commands: list[tuple[str, ...]] = [("train-bot", str(game))] * needs_lesson
    if choices.tune and (project / DESIGN_FILE).exists():
        commands += [("tune", str(project / DESIGN_FILE), "--game", str(game), "-o", tuned)]
        commands += [("live", str(game), tuned), ("apply", str(game), tuned)]
    notes += ["nothing is tuned yet; name a number with --tune"] * (not choices.tune)
    notes += ["with no --won or --lost, every match is a timeout"] * (not (choices.won or choices.lost))
    typed = tuple(_typed("workbench", *each) for each in (*commands, (str(game),)))
    return NewGame(game, tuple(changed), (*notes, *addon_notes), (), typed, choices)


def _point(
    name: str, project: Path, given: ProjectChoices, use_guesses: bool, godot: str | Path | None, seed: int
) -> NewGame:
    token = CancelToken()
    found = survey_project(project, godot, token)
    choices = checked(found, given.over(stored_choices(stored := stored_game(project))))
    guesses = guess_choices(found, tunables(found), choices.scene, choices.player).best
    unused = ProjectChoices(
        **{key: each for key, each in guesses.said.items() if each and key not in choices.said}
    )
    again = "workbench", "new-game", name, "--kind", "godot", "--into", str(project)
    again_with = (*again, "--godot", found.godot) if godot else again
    if use_guesses:
        choices = choices.over(unused)
    if choices.missing and not stored:
        command = _typed(*again_with, *given.over(unused).flags())
        raise ChoicesMissingError(choices.missing, unused, command)
    made = point_at(name, found, choices)
    notes = []
    if use_guesses and unused.said:
        notes = [f"these were guessed: {', '.join(f'--{key}' for key in unused.said)}"]
    elif unused.said and not stored:
        notes = [f"you may want to add {_typed(*unused.flags())}"]
    return replace(made, notes=(*notes, *made.notes), first_match=first_match(made.path, seed, token))


def _with_new_addon(project: Path, godot: str | Path | None) -> NewGame:
    texts, notes = addon_texts(project)
    if godot is not None:
        texts[GAME_FILE] = with_godot(read_text(project / GAME_FILE), godot_for(project, godot))
    changed = {project / path: text for path, text in texts.items()}
    write_together(changed)
    notes = (f"your {GAME_FILE} and its match script are kept", *notes)
    return NewGame(project / GAME_FILE, tuple(changed), notes, (), _usual_commands(project / GAME_FILE))


def _usual_commands(game: Path, *first: tuple[str, ...]) -> tuple[str, ...]:
    tuning = str(game.with_name(DESIGN_FILE)), "--game", str(game), "-o", str(game.with_name("tuned.toml"))
    own = ("check-game", str(game)), ("tune", *tuning), (str(game),)
    return (*(_typed(*each) for each in first), *(_typed("workbench", *each) for each in own))


def _typed(*words: str) -> str:
    """Returns the line that a user would type. Windows takes an unquoted < for a redirection."""
    if os.name != "nt":
        return shlex.join(words)
    return " ".join(
        f'"{each}"' if re.fullmatch(r'[^\s"]*[<>&|^][^\s"]*', each) else subprocess.list2cmdline([each])
        for each in words
    )


def _require_free_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{quoted(name)} cannot name a game and its folder; use up to 40 of a to z, digits, _ and -, "
            "with a letter first, as in space_duel"
        )
    if plain(name) in map(plain, installed()):
        raise InputError(f"there is already a game called {name}; choose another name")


def _new_project(name: str, kind: str, folder: Path, lineup: Lineup, godot: str | Path | None) -> Scaffold:
    if folder.is_dir() and any(folder.glob("[!.]*")):
        raise InputError(
            f"{folder} is already there, and not empty; use another name or folder, "
            "or add to a Godot or Unity project with --into"
        )
    if kind == "godot":
        return scripted.new_project(name, lineup, godot)
    if kind == "unity":
        return unity.new_project(name, folder, lineup)
    return Scaffold(template(kind, name, lineup))
