"""The add-on follows what game.toml points at, in real Godot."""

import pytest

import workbench
from tests.support.helpers import write
from tests.support.yard import yard

RELOAD = "get_tree().reload_current_scene.call_deferred()"


def test_each_kind_of_pointer_is_followed():
    metrics = """[roles.player.metrics]
    signals.at = "Hero:stepped"
    property.at = "Hero:steps"
    holds.at = "Hero:steps > 10"
    freed.at = "Prize:freed"
    instances.at = "thing.tscn:.:instances"
    """
    code = 'if steps == 5: $"../Prize".queue_free()', "if steps % 8 == 0: shoot(Vector2.UP)"
    game = yard(*code, match='lost = "Hero:steps >= 30"', metrics=metrics)
    result = workbench.run(game, "default", "idle", matches=1, workers=1)
    found = {
        name: result.opponent_metrics[name].value
        for name in ("signals", "property", "holds", "freed", "instances")
    }
    assert (result.wins, found) == (
        1,
        {"signals": 30, "property": 30, "holds": 1, "freed": 1, "instances": 3},
    )


@pytest.mark.parametrize(
    ("code", "won", "player_wins"),
    [
        (f"if steps == 5: {RELOAD}", "Prize:freed", 0),
        (f"if steps == 5: {RELOAD}", "Hero:steps == 5", 1),
    ],
)
def test_a_change_of_scene_is_a_loss_only_if_nothing_was_won(code, won, player_wins):
    game = yard(code, match=f'won = "{won}"\nlost = "Hero:freed"')
    result = workbench.run(game, "default", "idle", matches=1, workers=1)
    assert (result.losses, result.wins) == (player_wins, 1 - player_wins)


def test_a_bot_of_ones_own_gets_its_parameters():
    game = yard(
        'if Input.is_action_pressed("ui_right"): position.x += 1',
        match='bot = "mine.gd"\nwon = "Hero:position.x > 510"\nseconds = 1',
        metrics="params.walks.default = false",
    )
    write(
        "yard/mine.gd",
        'extends Node\nvar walks\nfunc _ready():\n\tif walks: Input.action_press("ui_right")\n',
    )
    results = [workbench.run(game, set={"b.walks": each}, matches=2, workers=1) for each in (True, False)]
    assert [(each.losses, each.timeouts) for each in results] == [(2, 0), (0, 2)]
