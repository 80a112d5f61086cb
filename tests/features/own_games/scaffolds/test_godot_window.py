"""A Godot match without a window is the match that a player would see."""

import os

import pytest

import workbench
from tests.support.helpers import write
from workbench.backends.cancellation import CancelToken
from workbench.backends.extremes import usual_matchup
from workbench.features.own_games.checking.samples import Sampler
from workbench.features.own_games.checking.steps import same_in_window
from workbench.model.jobs import Job


@pytest.mark.usefixtures("screen")
@pytest.mark.parametrize("settings", ["", "[physics]\ncommon/physics_interpolation=true\n"])
def test_things_come_on_screen_at_the_very_step_that_they_do_in_a_window(project, told, settings):
    sparks = '[gd_scene format=3]\n[node name="Sparks" type="GPUParticles2D"]\n'
    path = project("wandering.gd", {"sparks.tscn": sparks}, settings)
    headless = told(path, [1, 2])
    assert headless == told(path, [1, 2], in_window=True)
    assert min(headless[0][0], headless[0][2]) > 50


@pytest.mark.usefixtures("screen")
def test_clipping_parallax_and_hidden_viewports_count_as_in_a_window(project, told):
    path = project("layered.gd")
    (headless,) = told(path, [1])
    assert [headless] == told(path, [1], in_window=True)
    assert headless["hidden"] == 0 < headless["shown"]
    assert headless["clipped"] < headless["plain"] < min(headless["repeated"], headless["mirrored"])


def test_a_game_s_own_methods_and_the_engine_s_of_the_same_name_both_answer(project, told):
    match = """
class Own:
	func is_on_screen(): return 5
	static func randomize(): return "own"
var eye := VisibleOnScreenNotifier2D.new()
var dice := RandomNumberGenerator.new()
func _begin():
	add_child(eye)
	dice.randomize()
	randomize()
func _tick():
	var seen := eye.is_on_screen()
	if seconds > 0.1:
		var own := Own.new()
		var answers := [seen, eye.is_on_screen()]
		answers += [own.is_on_screen(), Own.randomize(), dice.randi(), randi()]
		fail(JSON.stringify(answers))
"""
    first, again = told(project(match), [1, 1])
    assert first == again
    assert first[:4] == [True, True, 5, "own"]


def test_the_calendar_and_polyphonic_sounds_go_by_game_time(project, told):
    match = """
func _begin():
	var player := AudioStreamPlayer.new()
	player.stream = AudioStreamPolyphonic.new()
	add_child(player)
	player.play()
	var shot := AudioStreamWAV.new()
	shot.data = PackedByteArray(Array(range(shot.mix_rate / 2)))
	var playback: AudioStreamPlaybackPolyphonic = player.get_stream_playback()
	var voice := playback.play_stream(shot)
	var began: int = Time.get_time_dict_from_system().second
	var heard := 0
	while seconds < 3.0:
		await get_tree().physics_frame
		heard += int(playback.is_stream_playing(voice))
	fail(JSON.stringify([posmod(Time.get_time_dict_from_system().second - began, 60), snappedi(heard, 10)]))
"""
    assert told(project(match), [1]) == [[3, 30]]


def test_a_project_that_treats_warnings_as_errors_plays(project, told):
    warnings = (
        "untyped_declaration inferred_declaration unsafe_property_access unsafe_method_access unsafe_cast "
        "unsafe_call_argument return_value_discarded"
    )
    settings = "".join(f"gdscript/warnings/{name}=2\n" for name in warnings.split())
    match = "func _begin() -> void:\n\tfail(str([Engine.get_physics_frames()]))\n"
    path = project(match, settings=f"[debug]\ngdscript/warnings/directory_rules={{}}\n{settings}")
    assert told(path, [1]) == [[0]]


def test_sounds_last_as_long_as_for_a_player(project, told):
    assert told(project("sounding.gd"), [1, 1]) == 2 * [
        {
            "plain": [0.5],
            "drawn": [0.5],
            "paused": [0.8],
            "again": [0.7],
            "both": [0.5, 0.7],
            "high": [0.25],
            "late": [0.2],
            "position": 0.2,
            "playing": ["loop"],
        }
    ]


def test_clocks_threads_and_navigation_go_by_game_time(project, told):
    first, other, again = told(project("waiting.gd"), [1, 2, 1])
    assert first == again
    assert not set(first.pop("dice")) & set(other.pop("dice"))
    assert first == other
    assert first.pop("path") <= 3
    assert first == {
        "baked": 0,
        "thread": 0,
        "task": 0,
        "loaded": 1,
        "cooldown": 31,
        "mouse": [True, 40],
        "frames": 37,
    }


@pytest.mark.parametrize(
    ("settings", "frames"),
    [
        ("[physics]\ncommon/physics_ticks_per_second=120\n", 60),
        ("[physics]\ncommon/physics_ticks_per_second=50\n", 50),
        ("[application]\nrun/max_fps=30\n", 30),
    ],
)
def test_the_frame_rate_follows_the_project_s_settings(project, told, settings, frames):
    match = """
var frames := 0
func _begin(): pass
func _process(_delta): frames += 1
func _tick():
	if seconds >= 1.0: fail(JSON.stringify([frames]))
"""
    assert told(project(match, settings=settings), [1, 2]) == [[frames]] * 2


def test_an_error_of_the_game_fails_its_match_and_one_of_the_engine_does_not(project, answers):
    path = project("""
func _begin():
	match match_seed:
		1: push_error("no ammo")
		2: push_warning("low ammo")
		3: get_node("Nobody")
	finish([1, 0])
""")
    pushed, *others = answers(path, [{"seed": seed} for seed in (1, 2, 3)])
    assert pushed == {"error": "res://workbench_match.gd:5: no ammo"}
    assert [each["scores"] for each in others] == [[1, 0]] * 2


OCCLUDED = """get_viewport().use_occlusion_culling = true
	for kind in [Camera3D, OccluderInstance3D, VisibleOnScreenEnabler3D]:
		add_child(kind.new(), true)"""


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (OCCLUDED, r"VisibleOnScreenEnabler3D may be hidden by .*OccluderInstance3D"),
        ("get_viewport().get_texture().get_image().get_pixel(0, 0)", "match.gd:3: a viewport's picture"),
        ("MultiMesh.new().get_instance_transform_2d(0)", "match.gd:3: a MultiMesh's transform"),
    ],
)
def test_what_needs_a_renderer_stops_the_run_with_its_cause(project, code, cause):
    with pytest.raises(workbench.GameError, match=cause):
        workbench.run(project(f"func _begin():\n\t{code}\n"), matches=4, workers=1)


def test_a_screenshot_that_is_only_saved_stops_nothing(project, told):
    code = 'fail(str([get_viewport().get_texture().get_image().save_png("user://shot.png")]))'
    assert told(project(f"func _begin():\n\t{code}\n"), [1]) == [[0]]


def csharp(project, code):
    path = project(
        "func _begin():\n\tfail(str([OS.get_process_id()]))\n", {"Foe.cs": code, "Trial.csproj": ""}
    )
    os.utime("trial/Foe.cs", (1000, 1000))
    write("trial/.godot/mono/temp/bin/Debug/Trial.dll", "")
    return path


def test_csharp_is_played_only_as_it_is_built_and_one_match_to_a_process(project, told):
    code = """\
GD.Print(Time.GetTicksMsec()); // not Time.GetTicksMsec() for play
var wobble = Mathf.Sin(Time.GetTicksMsec()); // workbench: ignore
"""
    path = csharp(project, code)
    assert len({process for (process,) in told(path, [1, 2])}) == 2
    os.utime("trial/.godot/mono/temp/bin/Debug/Trial.dll", (999, 999))
    with pytest.raises(workbench.GameError, match=r"Foe\.cs is newer than the project's C# build"):
        workbench.run(path, matches=2)


@pytest.mark.parametrize(
    "line", ["ready = Time.GetTicksMsec() > next;", "if (notifier.IsOnScreen()) Fire();"]
)
def test_csharp_that_needs_a_window_stops_the_run_at_its_line(project, line):
    with pytest.raises(workbench.GameError, match=r"Foe\.cs:3: (Time.GetTicksMsec|IsOnScreen) "):
        workbench.run(csharp(project, f"/* A foe.\n*/\n{line}\n"), matches=2)


@pytest.mark.usefixtures("screen")
@pytest.mark.parametrize(
    ("sees", "status"), [("true", "passed"), ("DisplayServer.window_can_draw()", "failed")]
)
def test_check_game_compares_headless_play_with_a_window(project, sees, status):
    match = f"func _begin():\n\tfinish([randf(), int({sees})], [{{coins = 0}}, {{coins = 0}}])\n"
    game = workbench.load_game(project(match))
    sampler, job = Sampler(game, 1, CancelToken()), Job(usual_matchup(game), 0, range(3))
    assert same_in_window(sampler, job, sampler.play([job])[0], exact=True).status == status
