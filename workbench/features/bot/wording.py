"""Says what the bot has learnt and how well it plays, for the command and the window."""

import cmath
import math
from pathlib import PurePosixPath

from workbench.features.bot.api import Training
from workbench.features.bot.exams import Exam
from workbench.features.bot.opinions import OTHERS
from workbench.stats.wording import listed

_HEADINGS = {"win_rate": "Wins", "score": "Mean score", "median_seconds": "Median length"}
_DIRECTIONS = "right", "down", "left", "up"
_AIMS = {
    "fixed": "always one way",
    "mouse": "at the mouse",
    "move": "the way it last moved",
    "heading": "the way it faces",
}
_MOST_NAMED = 6


def lesson_lines(training: Training) -> list[str]:
    controls, lesson = training.controls, training.lesson
    if not (controls and lesson):
        return []
    effects = {
        each.inputs[0]: "thrusts" if controls.turns else f"goes {_direction(each.push)}"
        for each in controls.moves
    }
    effects |= {each.inputs[0]: f"turns {'right' if each.spin > 0 else 'left'}" for each in controls.turns}
    if controls.jump:
        effects[controls.jump["input"]] = "flaps" if controls.jump["flies"] else "jumps"
    for input in controls.buttons:
        shoots = f"shoots {_AIMS.get(lesson['aim']['by'], '')}".strip()
        effects[input] = shoots if input in controls.shots else "does nothing that shows"
    kinds = {_short(name): each for name, each in lesson["kinds"].items() if name != OTHERS}
    is_armed = controls.buttons or lesson["aim"]["by"]
    groups = {
        "Avoids": [name for name, each in kinds.items() if each["attraction"] < 0],
        "Goes for": [name for name, each in kinds.items() if each["attraction"] >= 0.25],
        "Attacks": [name for name, each in kinds.items() if each["attack"] >= 0.25 and is_armed],
    }
    groups["Avoids"] = groups["Avoids"] or ["nothing, since it met no threat with a collision shape"]
    inputs = "; ".join(f"{input} {effect}" for input, effect in effects.items()) or "none were found"
    return [
        f"Controls: {inputs}.",
        *(f"{verb}: {listed(names, _MOST_NAMED)}." for verb, names in groups.items() if names),
    ]


def exam_rows(exam: Exam) -> list[list[str]]:
    """The first row has the headings."""
    rows = [["Simulated player", "Matches", *(_HEADINGS[each] for each in exam.figures("idle"))]]
    for name, attempts in exam.attempts.items():
        figures = (_figure_text(exam, *each) for each in exam.figures(name).items())
        rows.append([name, str(len(attempts)), *figures])
    return rows


def _figure_text(exam: Exam, measure: str, value: float | None) -> str:
    if value is None:
        return "–"
    if measure == "median_seconds":
        return f"{'at least ' if value >= exam.match.seconds else ''}{value:.1f} s"
    return f"{value:.0%}" if measure == "win_rate" else f"{value:,.1f}"


def verdict_text(training: Training) -> str:
    exam = training.exam
    if training.controls and not training.controls.does_anything:
        return (
            "The bot has not learnt this game: no input moved the player or fired a shot. "
            "Check the player and the start in game.toml, or bring a bot of your own."
        )
    if not exam:
        return "It has not been measured." if training.lesson else "It was stopped, and nothing was saved."
    if not exam.has_learnt and len(exam.attempts["expert"]) < max(map(len, exam.attempts.values())) * 0.75:
        return "Too many of the expert's matches failed to tell whether it has learnt this game."
    ours, theirs = (_figure_text(exam, exam.measure, exam.figure(each)) for each in ("expert", exam.baseline))
    figures = f"{_HEADINGS[exam.measure]}: {ours} for expert, and {theirs} for {exam.baseline}."
    if not exam.has_learnt and exam.beats_baselines("median_seconds"):
        return (
            f"The bot has learnt to stay alive, but not to {'win' if exam.match.won else 'score'}. {figures} "
            "Set goals only for the length of a match, or give it more minutes."
        )
    if not exam.has_learnt:
        return (
            f"The bot has not learnt this game, or too few matches show it. {figures} Figures from it say "
            "little about people. Give it more minutes, make the game easier for a while, or bring your own."
        )
    order = "" if exam.is_in_order else " These matches did not put its three skills in order."
    if exam.is_too_easy:
        order = (
            " All three skills always won or lasted the whole time, so the game as it is cannot part them."
        )
    return f"The bot has learnt this game. {figures}{order}"


def _direction(push: complex) -> str:
    return _DIRECTIONS[round(cmath.phase(push) / (math.pi / 2)) % 4]


def _short(kind: str) -> str:
    """Turns `enemies/bat.tscn:Bite` into `bat's Bite`."""
    file, _, part = kind.partition(":")
    return PurePosixPath(file).stem + (f"'s {part}" if part else "")
