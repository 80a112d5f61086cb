"""Exports are loaded by the real programs, and every value is compared."""

import csv
import json
import math
import re
import shutil
from itertools import cycle
from pathlib import Path
from random import Random

import pytest

import workbench
from tests.support.duel import GAME, KINDS, duel
from tests.support.engines import HOSTS, csharp, godot, lua, parse_dump, run
from tests.support.helpers import AWKWARD_NAMES, ROOT, program, write
from workbench.backends.loading import installed
from workbench.model.names import plain
from workbench.model.parameters import Choice, Mix, Number, Order, Whole
from workbench.model.presets import Behaviour, Preset, Tuning
from workbench.model.weights import Weights
from workbench.storage.games import find_game

OWN = GAME.split("[rules.")[0] + KINDS


def games():
    """And one of the user's own, with every kind of parameter."""
    return [*map(find_game, installed()), workbench.load_game(duel(OWN))]


def unusual(item, random):
    """A value that an engine could not get from the default, and that takes all its digits."""
    match item:
        case Number():
            return item.low + (item.high - item.low) * random.random() ** random.choice([1, 10])
        case Whole():
            return random.choice([n for n in (item.low, item.low + 1, item.high) if n != item.default])
        case Choice():
            return random.choice([option for option in item.options if option != item.default])
        case Order():
            return item.default[1:] + item.default[:1]
        case Mix():
            return [random.random() for _ in item.options]
        case Weights():
            return [random.gauss(0, 2) for _ in range(item.length(random.randint(1, item.most_units)))]


def presets_of(game):
    """Every brain, under every awkward name, with rules of its own."""
    random, presets = Random(1), []
    for name, brain in zip(AWKWARD_NAMES, cycle(game.brains.values())):
        params = brain.params.defaults()
        for key, item in brain.params.parameters().items():
            params = brain.params.moved(params, key, unusual(item, random))
        rules = {key: unusual(item, random) for key, item in game.rules.parameters().items()}
        presets.append(Preset(name, Behaviour(brain, params), name[::-1], Tuning(len(presets) + 2, rules)))
    return presets


def exported(format):
    """Each game with each of its presets and that one's file. Bump! gets names of the user's own."""
    cases = []
    for game in games():
        names = {"class_name": "Foe", "fields": {"max_t": "Longest_wait"}} if game.name == "bump" else {}
        presets = presets_of(game)
        files = workbench.export(game, presets, format, f"some where/{game.name}", **names).paths
        cases += [(game, preset, path) for preset, path in zip(presets, cycle(files))]
    return cases


def same(found, wanted, error):
    if isinstance(wanted, list | tuple):
        return all(same(*pair, error) for pair in zip(found, wanted, strict=True))
    if isinstance(wanted, str):
        return plain(found) == plain(wanted)
    error *= type(wanted) is float
    return type(found) is type(wanted) and math.isclose(found, wanted, rel_tol=error)


def compare(loaded, game, preset, error=0):
    """Engines differ in their styles of name, and some hold the rules as text."""
    loaded = {plain(key).replace("longestwait", "maxt"): value for key, value in loaded.items()}
    for key, text in re.findall(r"(\w+)=([^;]+)", loaded.get("rules", "")):
        loaded[plain(f"rules.{key}")] = json.loads(text)
    tuning, behaviour = preset.tuned_under, preset.behaviour
    wanted = behaviour.params | {f"rules.{key}": value for key, value in tuning.rules.items()}
    assert [key for key, value in wanted.items() if not same(loaded[plain(key)], value, error)] == []
    about = [loaded[key] for key in ("name", "notes", "game", "gameversion", "brain")]
    assert about == [preset.name, preset.notes, game.name, tuning.game_version, behaviour.brain.name]


def test_json_has_every_value():
    for game, preset, path in exported("json"):
        compare(json.loads(path.read_bytes()), game, preset)


def test_lua_gets_every_value():
    cases = exported("lua")
    dump = parse_dump(lua(HOSTS / "dump.lua", *(path for *_, path in cases)))
    for loaded, (game, preset, _) in zip(dump, cases, strict=True):
        compare(loaded, game, preset)


def test_godot_gets_every_value():
    cases = exported("godot")
    paths = [f"res://{path.relative_to(Path.cwd())}" for *_, path in cases]
    dump = parse_dump(godot(HOSTS / "dump.gd", *paths))
    for loaded, (game, preset, _) in zip(dump, cases, strict=True):
        compare(loaded, game, preset, error=1e-13)  # its parser gets the last digits of a long number wrong


def test_csharp_gets_every_value():
    cases = exported("unity")
    pairs = [(next(path.parent.glob("*.cs")).stem, path) for *_, path in cases]
    dump = parse_dump(csharp([HOSTS / "Dump.cs", *Path().rglob("*.cs")], *sum(pairs, ())))
    for loaded, (game, preset, _) in zip(dump, cases, strict=True):
        compare(loaded, game, preset, error=2**-24)  # a float has 32 bits


@pytest.mark.parametrize("number", range(len(installed()) + 1))
def test_an_unreal_table_has_every_value_and_a_member_for_every_column(number):
    game = games()[number]
    presets = presets_of(game)
    table, header = workbench.export(game, presets, "unreal", "out").files
    types = {name: kind for kind, name in re.findall(r"UPROPERTY\(.*\)\n\t([\w<>]+) (\w+)", header.text)}
    with table.path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == ["Name", *types]
    assert len({row["Name"].lower() for row in rows}) == len(presets)

    def value(kind, cell):
        assert not re.match(r"\s*[=+@]|-\D", cell), "a spreadsheet would run it"
        if kind.startswith("E"):
            assert re.search(rf"class {kind} [^}}]*\t{cell},", header.text)
        if kind == "FText" and (literal := re.fullmatch(r"[A-Z]+TEXT\((.*)\)", cell, re.S)):
            return json.loads(literal[1], strict=False)
        if kind == "TArray<float>":
            return [float(each) for each in cell.removeprefix("(").removesuffix(")").split(",")]
        return {"float": float, "int32": int, "bool": json.loads}.get(kind, str)(cell)

    for row, preset in zip(rows, presets, strict=True):
        loaded = {name: value(kind, row[name]) for name, kind in types.items()}
        for key, item in preset.behaviour.brain.params.parameters().items():
            if isinstance(item, Order | Mix):
                loaded[key] = [loaded[name] for name in types if plain(name).startswith(plain(key))]
        compare(loaded | {"name": loaded["DisplayName"]}, game, preset)


def test_the_unreal_headers_and_their_loading_lines_are_valid_cpp():
    """Unreal itself is not here, so its macros and types are empty stand-ins."""
    write("Engine/DataTable.h", "")
    write(
        "CoreMinimal.h",
        "#pragma once\n#define TEXT(text) text\n"
        + "".join(
            f"#define {name}(...)\n" for name in ("UENUM", "UMETA", "USTRUCT", "UPROPERTY", "GENERATED_BODY")
        )
        + "".join(f"struct {name} {{}};\n" for name in ("FText", "FName", "FString", "FTableRowBase"))
        + "template <class Item> struct TArray {};\n"
        + "using uint8 = unsigned char; using int32 = int;\n"
        + "struct { template <class Row> Row* FindRow(const char*, const char*) { return 0; } } *Table;\n",
    )
    for game in games():
        done = workbench.export(game, presets_of(game), "unreal", ".")
        write(done.paths[1].with_suffix(".generated.h"), "")
        assert run(program("c++"), "-fsyntax-only", "-Werror", "-I.", write("load.cpp", done.loading)) == ""


def test_the_loading_lines_work_in_lua():
    assert lua(write("load.lua", workbench.export("bump", "medium", "lua", ".").loading)) == "0.1\n"


def test_the_loading_lines_work_in_godot():
    write("project.godot", "")
    write("foe.gd", "extends Node\n" + workbench.export("bump", "medium", "godot", "ai/foes").loading)
    main = 'extends SceneTree\nfunc _init():\n\troot.add_child(load("res://foe.gd").new())\n'
    assert godot(write("main.gd", main)) == "0.1\n"


def test_the_loading_lines_work_in_csharp():
    done = workbench.export("bump", "medium", "unity", ".")
    source = f"""using UnityEngine;
        class Foe : MonoBehaviour {{
            {done.loading}
            static void Main() => new Foe {{
                preset = new TextAsset {{ text = System.IO.File.ReadAllText("medium.json") }}
            }}.Start();
        }}"""
    assert csharp([write("Foe.cs", source), done.paths[1]]) == "0.1\n"


def test_any_names_of_options_make_an_enum_that_compiles():
    options = ["1st", "ближний", "дальний", 'say "hi"; //', "say hi", "class", "PI"]
    game = duel(f"{OWN}[params.name]\noptions = {json.dumps(options)}\ndefault = 'дальний'")
    resource, _ = workbench.export(game, "default", "godot", "g", fields={"name": "style"}).paths
    assert parse_dump(godot(HOSTS / "dump.gd", f"res://g/{resource.name}"))[0]["size"] is True
    values, source = workbench.export(game, "default", "unity", "u", fields={"name": "style"}).paths
    assert parse_dump(csharp([HOSTS / "Dump.cs", source], source.stem, values))[0]["style"] == "Дальний"


FOREIGN = ["敵", "滴", "Größe", "ışık", "οδός", "हिन्दी", "HP回復", "🔥", "true", "FALSE", "p i"]


def foreign_game():
    """Only a game in Python can have such a name for a parameter."""
    source = (ROOT / "tests/support/dice.py").read_text()
    fields = (
        f"größe = wb.Choice('敵', {tuple(FOREIGN)})\n    配分 = wb.Mix((1, 3), ('敵', '味方'))\n    skill ="
    )
    return write("dice.py", source.replace("skill =", fields, 1))


def test_csharp_keeps_names_in_any_script_and_applies_them():
    workbench.new_game("trial", "unity")
    _, source = workbench.export(foreign_game(), "default", "unity", ".", class_name="Gegnergröße").paths
    assert "{ 敵, 滴, Größe, ışık, Οδός, हिन्दी, Hp回復, Fire, True, False, PI }" in source.read_text()
    main = """class Trial { static void Main(string[] options) { foreach (var option in options) {
        var target = new Gegnergröße();
        var values = new System.Collections.Generic.Dictionary<string, object> { ["größe"] = option };
        new Workbench.Parameters(values).ApplyTo(target);
        System.Console.Write((int)target.größe + " ");
    } } }"""
    ours = (f"trial/Assets/Workbench/{name}.cs" for name in ("Parameters", "Binding", "Json"))
    sources = [source, *ours, write("Trial.cs", main)]
    assert csharp(sources, *FOREIGN[:7]).split() == list("0123456")


def test_godot_keeps_names_in_any_script_and_applies_them():
    game, addon = foreign_game(), ROOT / "workbench/templates/godot/addons/workbench"
    shutil.copytree(addon, "addons/workbench")
    presets = [
        workbench.export(
            game, "default", "godot", f"g{n}", set={"größe": option}, class_name=f"Größe{n}"
        ).paths
        for n, option in enumerate(FOREIGN[:7])
    ]
    members = "敵, 滴, GRÖßE, ıŞıK, ΟΔΌς, हिन्दी, HP_回復, FIRE, TRUE, FALSE, PI_"
    assert f"enum GrößeOption {{ {members} }}" in presets[0][1].read_text()
    foe = f"""extends Node
enum Kind {{ {", ".join(reversed(FOREIGN[:7]))} }}
@export var größe: Kind
@export var 配分: Array[float]
@export var skill: float
"""
    write("foe.gd", foe)
    main = """extends SceneTree
func _init():
\tfor n in 7:
\t\tvar foe = load("res://foe.gd").new()
\t\tload("res://addons/workbench/parameters.gd").apply_preset(load("res://g%d/default.tres" % n), foe)
\t\tprint(foe.größe, " ", foe.配分[1])
\t\tfoe.free()
"""
    assert godot(write("main.gd", main)).splitlines() == [f"{6 - n} 0.75" for n in range(7)]


def test_unreal_gets_ascii_names_that_show_as_the_originals():
    table, header = workbench.export(foreign_game(), "default", "unreal", ".", set={"größe": "true"}).files
    members = dict(re.findall(r'\t(\w+) UMETA\(DisplayName = "(.*)"\),', header.text))
    assert list(members.values()) == [option for option in FOREIGN if option != "🔥"]
    assert {"Di", "DiNo2", "Grosse", "TrueValue", "FalseValue", "PIValue"} < set(members)
    assert re.sub(r'//.*|".*"', "", header.text).isascii()
    assert 'meta = (DisplayName = "配分 味方"))\n\tfloat PeiFenWeiFang ' in header.text
    assert next(csv.DictReader(table.text.splitlines()))["Grosse"] == "TrueValue"


def test_lua_and_json_keep_any_name():
    game = duel(f"{OWN}[params.top-speed]\nmin = 0\nmax = 9\ndefault = 7")
    assert json.loads(workbench.export(game, "default", "json", ".").files[0].text)["top_speed"] == 7
    done = workbench.export(foreign_game(), "default", "lua", ".", fields={"skill": "Stärke"})
    assert lua(write("load.lua", done.loading + 'print(ai["größe"])')) == "0.5\n敵\n"
