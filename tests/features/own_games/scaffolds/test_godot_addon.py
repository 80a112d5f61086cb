"""The add-on in real Godot, given jobs by hand."""

import subprocess

import pytest

import workbench
from tests.support.helpers import write

pytestmark = pytest.mark.usefixtures("godot")

TARGET = """\
extends Node
enum Mood { CALM, ON_EDGE = 5, WILD }
@export var real := 0.0
@export var count := 0
@export var flag := false
@export var mood := Mood.CALM
@export_enum("Slow:30", "Very fast") var pace := 30
@export_enum("Ann", "Bö") var who := "Ann"
@export var moods: Array[Mood] = []
@export var lanes: Array[int] = []
@export var shares: PackedFloat64Array
@export var words: Array
var moveSpeed = 1.0
"""


def game(body):
    made = workbench.new_game("trial", "godot")
    write("trial/target.gd", TARGET)
    write("trial/workbench_match.gd", f'extends "res://addons/workbench/match.gd"\n{body}')
    return made.path


def test_parameters_arrive_in_the_type_of_their_property(answers):
    path = game("""
func _begin():
	var target = preload("target.gd").new()
	start(target)
	apply(players[0], target)
	fail(var_to_str(target.get(rules.ask)))
""")
    cases = [
        ("real", 2, "2.0"),
        ("real", 0.123456789012, "0.123456789012"),
        ("count", 3, "3"),
        ("flag", True, "true"),
        ("mood", "on_edge", "5"),
        ("pace", "very_fast", "31"),
        ("who", "bö", '"Bö"'),
        ("moods", ["wild", "calm"], "Array[int]([6, 0])"),
        ("lanes", [2, 0, 1], "Array[int]([2, 0, 1])"),
        ("shares", [0.25, 0.75], "PackedFloat64Array(0.25, 0.75)"),
        ("words", ["b", "a"], '["b", "a"]'),
    ]
    wrong = [("count", 0.5), ("flag", 1), ("mood", "sad"), ("real", "x"), ("real", [1]), ("lanes", ["a"])]
    jobs = [{"players": [{key: value}, {}], "rules": {"ask": key}} for key, value, *_ in cases + wrong]
    jobs += [{"players": [{key: 2}, {}], "rules": {"ask": "moveSpeed"}} for key in ("move_speed", "sped")]
    *said, respelled, unknown = (result["error"] for result in answers(path, jobs))
    assert said[: len(cases)] == [text for *_, text in cases]
    for (key, _), message in zip(wrong, said[len(cases) :], strict=True):
        assert message.startswith(f"{key} of res://target.gd cannot be")
    assert respelled == "2.0"
    assert "res://target.gd has no property sped" in unknown


def test_a_resource_gets_parameters_wherever_a_node_holds_it(answers):
    path = game("""
func _begin():
	apply_to_all(players[0], preload("stats.gd"))
	var holder = preload("holder.gd").new()
	holder.stats = preload("stats.gd").new() if match_seed else null
	start(holder)
	finish([holder.seen, 0])
""")
    write("trial/stats.gd", "extends Resource\n@export var speed := 1.0\n")
    write(
        "trial/holder.gd",
        "extends Node\n@export var stats: Resource\n@onready var seen = stats.speed if stats else 0\n",
    )
    absent, held = answers(path, [{"seed": seed, "players": [{"speed": 7}, {}]} for seed in (0, 1)])
    assert "nothing in the match had the script res://stats.gd" in absent["error"]
    assert held["scores"] == [7, 0]


def test_a_bad_match_fails_alone_and_says_why(answers):
    path = game("""
func _begin():
	pass
func _tick():
	match match_seed:
		1: get_node_or_null("Nobody").free()
		2: queue_free()
		3: finish([NAN, 0], [{"speed": -INF}, {}])
		4: finish([1.0 / 3.0, 1])
""")
    broken, freed, nan, good = answers(path, [{"seed": seed, "record": True} for seed in range(1, 5)])
    assert broken["error"].startswith("res://workbench_match.gd:7: ")
    assert "freed" in freed["error"]
    assert (nan["scores"], nan["metrics"]) == ([None, 0], [{"speed": None}, {}])
    assert good == {"scores": [1 / 3, 1], "seconds": 1 / 60, "metrics": [{}, {}]}


@pytest.mark.parametrize("broken", ["workbench_match.gd", "collector.gd"])
def test_a_script_that_does_not_compile_fails_every_match(answers, broken):
    path = workbench.new_game("trial", "godot").path
    write(f"trial/{broken}", "extends Node2D\nvar x: = = 1\n")
    assert [f"res://{broken}:2: Parse Error" in each["error"] for each in answers(path, [{}, {}])] == [
        True
    ] * 2


PILE = """
var bodies := []
func _begin():
	assert(get_tree().root.get_child_count() == 1 and not get_tree().paused and Engine.time_scale == 1.0)
	assert(get_viewport().get_visible_rect().size == Vector2(640, 400))
	for n in 12:
		var body = (RigidBodyXD if n else StaticBodyXD).new()
		body.add_child(CollisionShapeXD.new())
		body.get_child(0).shape = SHAPE.new()
		body.position.x = randf() * SIZE
		body.position.y = randf() * SIZE
		get_tree().root.add_child(body)
		bodies.append(body)
func _tick():
	if seconds > 0.5:
		get_tree().paused = true
		Engine.time_scale = 0.1
		finish([bodies[1].position.x, bodies[-1].position.y])
"""


@pytest.mark.parametrize(
    ("space", "shape", "size"), [("2D", "RectangleShape2D", "40"), ("3D", "BoxShape3D", "2")]
)
def test_a_match_depends_on_its_seed_and_not_on_those_before_it(answers, space, shape, size):
    path = game(PILE.replace("XD", space).replace("SHAPE", shape).replace("SIZE", size))
    scores = [
        tuple(each["scores"]) for each in answers(path, [{"seed": seed} for seed in (1, 2, 3, 3, 2, 1)])
    ]
    assert scores == scores[::-1]
    assert len(set(scores)) == 3


def test_recording_and_showing_change_no_result(answers):
    path = workbench.new_game("trial", "godot").path
    job = {"rules": {"coins_to_win": 1}, "players": [{"speed": 600}] * 2}
    plain, recorded = answers(path, [job, job | {"record": True}])
    scenes = recorded.pop("scenes")
    assert [recorded] == [plain] == answers(path, [job], "show", ["--headless"])
    assert (scenes["view"], len(scenes["frames"])) == ([0, 0, 640, 400], round(plain["seconds"] * 60) + 1)
    assert scenes["frames"][-1][-1] == {"scores": plain["scores"]}


def test_the_game_runs_as_ever_without_the_workbench():
    workbench.new_game("trial", "godot")
    done = subprocess.run(
        ["godot", "--headless", "--path", "trial", "--quit-after", "5"], capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
