from dataclasses import replace
from pathlib import Path

import pytest

import workbench
from tests.support.helpers import AWKWARD_NAMES, ROOT, write
from workbench import InputError
from workbench.model.designs import Band, Scenario
from workbench.model.gauges import find_gauge

pytestmark = pytest.mark.quick

FIXTURE = ROOT / "tests/storage/format_1" / "designs" / "feel.toml"
DESIGN = FIXTURE.read_text()


def opened(text, path="feel.toml"):
    return workbench.open_design(write(path, text))


def essence(design):
    return design.goals, design.vary, design.limits, design.all_rules, design.player


def test_a_design_of_format_1_still_opens():
    design = workbench.open_design(FIXTURE)
    assert [design.goal_dict(goal) for goal in design.goals[:3]] == [
        {"metric": "win_rate", "against": "beginner", "min": 0.6, "max": 0.8},
        {"metric": "shutout_rate", "against": "beginner", "max": 0.01},
        {"metric": "opponent.blunder_rate", "against": "beginner", "min": 0.01},
    ]
    assert (len(design.goals), design.varied, design.limits) == (
        5,
        ["max_t", "random_reduction"],
        {"max_t": Band(high=2)},
    )
    assert (design.name, design.notes, design.start.name, design.all_rules["drag"]) == (
        "Level 1",
        "Forgiving",
        "Medium",
        0.2,
    )


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + DESIGN.replace("\n", "\r\n"),
        DESIGN.upper(),
        DESIGN.replace("max_t", "maxT").replace('"random_reduction"', '"R"'),
        DESIGN.replace("0.6", '"60 %"').replace("0.8", '"0,8"').replace("2.0", "2"),
        DESIGN.replace("[targets.opponent]\n", "opponent."),
        DESIGN.replace("[targets.opponent]\nblunder_rate", '"opponent.blunder_rate"'),
    ],
)
def test_a_design_as_people_type_it_reads_as_a_clean_one(text):
    assert essence(opened(text)) == essence(opened(DESIGN))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "min = 0.6, max = 0.8",
            "min = 60, max = 80",
            "targets_against.beginner: win_rate: a share is from 0 to 1",
        ),
        ("min = 0.6", "min = 0.9", r"win_rate: min \(0.9\) must not be above max"),
        ("max = 0.01", "max = 0", "shutout_rate: no number of matches can prove an exact value"),
        ("min = 0.6", "min = nan", "a number is needed"),
        ("min = 0.6", "least = 0.6", "unknown key 'least'; use one of: min, max"),
        ("{max = 0.01}", "0.01", "shutout_rate: give min, max or both"),
        ("shutout_rate", "shutouts", "targets: unknown metric 'shutouts'"),
        ("against.beginner", "against.regular", "unknown opponent 'regular'; use one of: beginner, expert"),
        ('"expert"', '"nobody"', "against: unknown preset 'nobody'"),
        ('"expert"', '"Beginner"', "twice"),
        ('"expert"', '"easy", ' * 20, "against can name 16 opponents"),
        ('vary = ["max_t"', 'vary = ["speed"', "vary: unknown parameter 'speed'"),
        ("max = 2.0", "max = 200", "limits: max_t: max_t must be a number from 0 to 60"),
        ("drag = 0.2", "radius = 5", "rules: "),
        ("[targets]", "[targets]\nwin_rate = {max = 0.5}", "lies outside the one for all opponents"),
        ("[targets]", '[targets]\nvary = ["min_t"]', r"vary stands below \[targets\]; move it above"),
        ("shutout_rate", "b.blunder_rate", "write 'opponent.blunder_rate'"),
        ("shutout_rate", '"a.blunder_rate"', "write 'blunder_rate'"),
        ("format = 1", "format = 2", "newer"),
    ],
)
def test_a_wrong_design_gets_a_message_that_names_the_file_and_the_cause(old, new, message):
    with pytest.raises(InputError, match=f"feel.toml: .*{message}"):
        opened(DESIGN.replace(old, new))


def test_a_preset_is_not_taken_for_a_design():
    with pytest.raises(InputError, match="this is a preset"):
        workbench.open_design(write("preset.toml"))


def test_a_shared_target_and_an_own_one_both_hold():
    assert opened(DESIGN.replace("[targets]", "[targets]\nwin_rate = {max = 0.7}")).goals[0].band == Band(
        0.6, 0.7
    )


def test_paths_lead_from_the_design_wherever_it_is_saved():
    write("ai/me.toml")
    text = DESIGN.replace('"beginner"', r"'..\ai\me.toml'").replace("against.beginner", "against.me")
    design = opened(text.replace('"medium"', '"../ai/me.toml"'), "designs/feel.toml")
    saved = workbench.save_design(design, "far/away/feel.toml")
    assert saved.start.path == saved.opponents[0].preset.path == Path("ai/me.toml").resolve()
    assert essence(workbench.open_design("far/away/feel.toml")) == essence(design)


@pytest.mark.parametrize("name", AWKWARD_NAMES[:4])
def test_saving_keeps_comments_and_any_name(name):
    design = opened(DESIGN.replace("{max = 0.01}", "{max = 0.01}  # rarely 15-0"))
    workbench.save_design(replace(design, name=name, vary=None), "feel.toml")
    assert "# rarely 15-0" in Path("feel.toml").read_text("utf-8")
    assert workbench.open_design("feel.toml") == replace(design, name=name, vary=None)


def test_a_name_is_found_in_the_project_first_and_its_rules_lie_under_the_designs():
    write("workbench.toml", 'format = 1\ngame = "bump"\n[rules]\ndrag = 0.5\nbounce = 1.5')
    write("designs/bump.toml", DESIGN)
    rules = workbench.open_design("Bump").all_rules
    assert (rules["drag"], rules["bounce"]) == (0.2, 1.5)
    with pytest.raises(InputError, match=r"unknown design 'fell'.*bump, dodgeball, nectar"):
        workbench.open_design("fell")


def test_changes_apply_to_the_start_to_every_opponent_and_to_the_rules():
    design = workbench.open_design(FIXTURE, "hard", set={"a.min_t": 0, "b.pause": 0.3, "rules.drag": 0.1})
    assert (design.player.params["min_t"], design.player.params["max_t"], design.all_rules["drag"]) == (
        0,
        0.22,
        0.1,
    )
    assert [each.preset.behaviour.params["pause"] for each in design.opponents] == [0.3, 0.3]


def test_what_could_not_be_opened_again_is_not_saved():
    with pytest.raises(InputError, match="has no file; save that preset first"):
        workbench.save_design(
            workbench.open_design({"game": "bump", "against": "easy"}, set={"a.min_t": 0}), "x.toml"
        )
    with pytest.raises(InputError, match="read-only"):
        workbench.save_design("bump", workbench.open_design("bump").path)


def test_new_tables_among_dotted_keys_are_saved_with_the_comments():
    dotted = "targets.win_rate.min = 0.2\ntargets.draw_rate.max = 0.1\nscenarios.a.rules.drag = 1\n"
    path = write("dotted.toml", f'format = 1  # mine\ngame = "bump"\nagainst = ["easy"]\n{dotted}')
    design = workbench.open_design(path)
    targets = {find_gauge(design.game, "match_seconds.median"): Band(30)}
    scenarios = (*design.scenarios, Scenario("b", {"drag": 2}, targets))
    workbench.save_design(replace(design, targets=targets, scenarios=scenarios), path)
    saved = workbench.open_design(path)
    assert (saved.targets, saved.scenarios, "# mine" in path.read_text()) == (targets, scenarios, True)
