"""Matches in which things happen midway, for the tests of replays."""

import numpy as np

import workbench

SHORT = {
    "bump": {"rules.points_to_win": 3},
    "dodgeball": {"rules.points_to_win": 2},
    "nectar": {"rules.start_health": 5},
}


def short(game, **options):
    return workbench.set_up(game, "medium", "hard", set=SHORT[game], **options)


def fidget(match, random):
    """Makes any gesture that the person can make, sensible or not."""
    stage, player = match.setup.matchup.stage, match.setup.matchup.players[match.setup.person]
    if player.brain.controls.clicks and (not match.buttons or random.random() < 0.7):
        match.gesture(workbench.CLICK, *random.uniform(-1.2, 1.2, 2) * (stage.half_width, stage.half_height))
    else:
        match.gesture(match.buttons[random.integers(len(match.buttons))].code)


def played_by_a_person(game, side=1, index=1, edits=None):
    """Returns the match at its end, and the scene of every frame. `edits` are settings by frame."""
    match, random = workbench.watch(short(game), index, person=side), np.random.default_rng(index)
    scenes = [match.scene()]
    while not match.over:
        if changes := (edits or {}).get(match.frame):
            match.change(workbench.set_up(match.setup, set=changes))
        if match.frame < len(scenes):  # Otherwise the change has begun a new stock.
            if random.random() < 0.1:
                fidget(match, random)
            match.next_stock() if match.stock_over else match.play(1)
        scenes.append(match.scene())
    return match, scenes
