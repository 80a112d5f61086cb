"""The rules of docs/architecture.md that import-linter cannot state."""

import ast
import inspect
import re
from collections import defaultdict
from graphlib import TopologicalSorter
from importlib import import_module

import grimp
import pytest

import workbench
import workbench.model
from tests.support.helpers import ROOT
from workbench.features import FEATURES

pytestmark = pytest.mark.quick

SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_text("utf-8"))
    for path in sorted((ROOT / "workbench").rglob("*.py"))
    if path.relative_to(ROOT / "workbench").parts[0] not in ("games", "templates")
}
IMPORTS = [
    (importer, node.module, alias.name)
    for importer, tree in SOURCES.items()
    for node in ast.walk(tree)
    if isinstance(node, ast.ImportFrom) and node.module.startswith("workbench.")
    for alias in node.names
]
PUBLIC_FUNCTIONS = [
    item
    for package in (workbench, workbench.model)
    for name in package.__all__
    if inspect.isfunction(item := getattr(package, name))
]


def feature_of(module):
    return match[1] if (match := re.match(r"workbench\.features\.(\w+)\.", module)) else None


def is_front_end(module):
    return bool(re.match(r"workbench\.(gui|cli|features\.\w+\.(ui|commands))\b", module))


def test_every_feature_is_listed():
    folders = {path.parent.name for path in (ROOT / "workbench/features").glob("*/__init__.py")}
    assert folders == set(FEATURES)


def test_no_files_import_each_other_in_a_cycle():
    graph = grimp.build_graph("workbench", cache_dir=None)
    imported = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert set(TopologicalSorter(imported).static_order()) == graph.modules


def test_a_feature_uses_only_earlier_ones_and_only_their_api_or_their_window_parts():
    def is_allowed(importer, module):
        user, used = feature_of(importer), feature_of(module)
        is_public = module.endswith(f".{used}.api") or (".ui." in importer and ".ui." in module)
        return FEATURES.index(used) < FEATURES.index(user) and is_public

    across = [
        each
        for each in IMPORTS
        if feature_of(each[0]) and feature_of(each[1]) not in (None, feature_of(each[0]))
    ]
    assert [each for each in across if not is_allowed(*each[:2])] == []


def test_the_window_and_the_commands_play_matches_only_through_the_api():
    def plays(module, name):
        item = getattr(import_module(module), name, None)
        return inspect.isfunction(item) and {"workers", "token"} & inspect.signature(item).parameters.keys()

    below = [
        each
        for each in IMPORTS
        if is_front_end(each[0]) and not (is_front_end(each[1]) or each[1].endswith(".api"))
    ]
    # The session compiles its game, which plays no match.
    assert [each for each in below if plays(*each[1:]) and each[2] != "compiled_loop"] == []
    assert [each for each in below if each[1].startswith("workbench.optimize")] == []


def test_only_plugins_are_given_the_whole_session():
    users = {importer for importer, _, name in IMPORTS if name == "Session" and feature_of(importer)}
    assert users == {f"workbench.features.{name}.ui.plugin" for name in FEATURES}


def test_only_the_backends_ask_what_kind_a_game_is():
    kinds = re.compile(r"isinstance\(.*\b(Stepped|External|Program|Python)Game\b")
    askers = [name for name, tree in SOURCES.items() if kinds.search(ast.unparse(tree))]
    assert [name for name in askers if not name.startswith(("workbench.backends", "workbench.model"))] == []


def test_a_class_name_has_one_meaning():
    homes = defaultdict(list)
    for module, tree in SOURCES.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(module)
    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}


@pytest.mark.parametrize("function", PUBLIC_FUNCTIONS, ids=lambda function: function.__name__)
def test_a_public_function_explains_every_argument(function):
    text = inspect.getdoc(function) or ""
    explained = re.findall(r"^    \*{0,2}(\w+):|`(\w+)`", text, re.M)
    assert set(inspect.signature(function).parameters) <= {listed or named for listed, named in explained}


@pytest.mark.parametrize("page", ["CONTRIBUTING.md", "docs/architecture.md"])
def test_every_file_that_the_guides_name_is_there(page):
    named = re.findall(r"`([\w/]+(?:/|\.py))`", (ROOT / page).read_text("utf-8"))
    paths = [path for top in ("workbench", "tests", "screenshots") for path in (ROOT / top).rglob("*")]
    there = [f"/{path.relative_to(ROOT).as_posix()}" for path in (*paths, *ROOT.iterdir())]
    missing = [name for name in named if not any(each.endswith(f"/{name.rstrip('/')}") for each in there)]
    assert len(named) > 20
    assert [name for name in missing if "NAME" not in name] == []
