"""For the tests of the Design tab."""

from tests.support.helpers import write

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


def scored(app):
    """The final scorecard, once it is on show."""
    scoring = app.designing.scoring
    app.until(lambda: not (app.designing.busy or scoring.veiled))
    return scoring.card


def target(app, name, opponent=None):
    editor = app.page.pages["Design"].editor
    group = editor.shared if opponent is None else editor.opponents.of[opponent]
    return next(row for gauge, row in group.rows.of.items() if gauge.name == name)


def type_end(app, name, end, text, opponent=None):
    app.type_into(target(app, name, opponent).ends.boxes[end], text or "\b")


def bands(app):
    design = app.session.document.design
    return {(goal.gauge.name, goal.condition): goal.band.to_dict() for goal in design.goals}
