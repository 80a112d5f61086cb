"""For the tests of the Design tab."""

from dataclasses import replace

import workbench
from tests.support.helpers import write
from tests.support.shapes import shape_file
from workbench.features.design.outcomes import Phase, Tuned

DESIGN = """\
# What level 1 must feel like
format = 1
game = "bump"
name = "Level 1"
start = "hard"
against = ["beginner", "easy"]

[targets]
aggression = { min = 0.5 }  # never waiting

[targets_against.beginner]
win_rate = { min = 0.6, max = 0.8 }
"""


def project_with(design=DESIGN):
    """Its matches are short, and its design is chosen."""
    write("game/designs/level.toml", design)
    text = 'format = 1\nmatches = 200\ndesign = "designs/level.toml"\n[rules]\npoints_to_win = 5\n'
    return write("game/workbench.toml", text).parent


def window_on(launch, source, design=None):
    """Opens the Design tab on one of the games in `shapes`. A design is given without its first lines."""
    name = workbench.add_game(shape_file(source)).name
    head = f'format = 1\ngame = "{name}"\n'
    if design:
        write("game/designs/level.toml", head + design)
    chosen = 'design = "designs/level.toml"\n' if design else ""
    app = launch(write("game/workbench.toml", f"{head}matches = 100\n{chosen}").parent)
    app.until(lambda: app.setup.game.name == name and app.window.isActiveWindow())
    app.turn_to("Design")
    app.finish()
    return app


def tuned_to(design, params, rules):
    """Stands in for a search that has ended with these changes."""
    result = replace(design.start, behaviour=design.player.changed(params), rules=rules)
    return Tuned(design, 0, 1000, Phase.DONE, result)


def choices(chooser):
    return [chooser.itemText(number) for number in range(chooser.count())]


def scored(app):
    """The final scorecard, once it is on show."""
    scoring = app.designing.scoring
    app.until(lambda: not (app.designing.busy or scoring.veiled))
    return scoring.card


def target(app, name, opponent=None, scenario=None):
    editor = app.page.pages["Design"].editor
    group = editor.shared if opponent is None else editor.opponents.of[opponent]
    group = group if scenario is None else editor.scenarios.of[scenario]
    return next(row for gauge, row in group.rows.of.items() if gauge.name == name)


def type_end(app, name, end, text, opponent=None):
    app.type_into(target(app, name, opponent).ends.boxes[end], text or "\b")


def bands(app):
    design = app.session.document.design
    return {(goal.gauge.name, goal.condition): goal.band.to_dict() for goal in design.goals}
