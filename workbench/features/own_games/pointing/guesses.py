"""Guesses how a project's game goes, from the kinds of its nodes and the names that developers give them.

Each function returns what could be meant, the likeliest first.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from workbench.features.own_games.pointing.choices import NamedPlace, ProjectChoices
from workbench.features.own_games.pointing.numbers import Tunable, snake
from workbench.features.own_games.pointing.surveys import Survey, SurveyedNode
from workbench.model.errors import InputError
from workbench.model.pointing import ROOT, Address

T = TypeVar("T")

_LIKELY = 3  # A guess with so many points is made. One with fewer is only offered.
_MOST_TUNED = 6
_MOST_OF_A_FILE = 2

_PLAYER = "player|hero|character|ship|avatar|protagonist"
_ENEMY = (
    "enemy|enemies|mob|monster|boss|foe|creep|zombie|bat|slime|goblin|skeleton|ghost|alien|invader|turret|"
    "asteroid|meteor|rock|obstacle|hazard|pipe|spike|trap|saw|ufo|spider|orc"
)
_DEATH = (
    r"\w*(?:died|dead|death)|die|killed|destroyed|defeated|depleted|(?:health|hp)_(?:depleted|zero|empty)"
)
_GAME_OVER = "game_?over|lost|lose|game_ended|failed"
_VICTORY = r"won|win|victory|(?:level|stage|game|waves)_(?:complete|completed|cleared|finished)|goal_reached"
_HEALTH = r"_?(?:current_|cur_|player_)?(?:hp|health|lives|life|hit_?points|hearts)"
_INTERFACE = (
    "hud|ui|gui|menu|title|camera|sound|audio|music|effect|particles?|explosion|background|test|debug"
)
_READS_INPUT = re.compile(r"\bInput\.|func _(?:unhandled_)?input\b")


def scenes(survey: Survey) -> list[str]:
    def points(scene: str) -> float:
        nodes = survey.files[scene]
        best = max((_player_points(survey, each) for each in nodes.values() if each.path != ROOT), default=0)
        spawns_player = bool(_added_players(survey, scene))
        return (
            min(max(best, 4 * spawns_player), 7)
            + 3 * (scene == survey.main_scene)
            + _says(scene, "level|world|game|main|arena|stage|map")
            - 3 * _says(scene, "test|debug|bug|demo|menu|title|tutorial|base|template")
            - 6 * nodes[ROOT].is_a("CollisionObject2D", "CollisionObject3D")
            + min(len(nodes), 200) / 200
        )

    return sorted((each for each in survey.scenes if survey.files[each]), key=points, reverse=True)


def players(survey: Survey, scene: str) -> dict[str, float]:
    found = {path: _player_points(survey, node) for path, node in survey.files[scene].items()}
    return _ranked([*found.items(), *((name, _LIKELY + 1) for name in _added_players(survey, scene))])


def _player_points(survey: Survey, node: SurveyedNode) -> float:
    if not node.is_a("Node2D", "Node3D") or node.is_a("Camera2D", "Camera3D", "StaticBody2D", "StaticBody3D"):
        return 0
    names = " ".join([node.name, *node.groups, *node.own.scripts[:1]])
    is_body = node.is_a("CollisionObject2D", "CollisionObject3D")
    points = (
        3 * (_says(names, _PLAYER) and (is_body or bool(node.own.scripts)))
        + 2 * bool(_READS_INPUT.search(survey.code(node)))
        + 2 * node.is_a("CharacterBody2D", "CharacterBody3D")
        + is_body * (1 + bool(node.own.scripts))
        - 3 * _says(names, _ENEMY)
        - 2 * (node.path == ROOT)
    )
    return points - node.path.count("/") / 10


def _added_players(survey: Survey, scene: str) -> list[str]:
    """Lists the players that the scene does not hold, but that it may add as it runs."""
    held = {node.instance for node in survey.files[scene].values()}
    others = (
        survey.files[each]
        for each in _used_by(survey, scene, 2)
        if each in survey.scenes and each not in held
    )
    return [nodes[ROOT].name for nodes in others if nodes and _player_points(survey, nodes[ROOT]) > _LIKELY]


def starts(survey: Survey, scene: str) -> dict[str, float]:
    return _ranked(_starts(survey, survey.files[scene]))


def _starts(survey: Survey, nodes: dict[str, SurveyedNode]) -> Iterator[tuple[str, float]]:
    for path, node in nodes.items():
        if node.is_a("BaseButton"):
            begins = _says(f"{node.name} {node.text}", "start|play|begin|new_game")
            is_later = _says(f"{path} {node.text}", f"pause|again|{_GAME_OVER}")
            is_hidden = any(
                each.is_hidden for above, each in nodes.items() if f"{path}/".startswith(f"{above}/")
            )
            yield f"{path}:pressed", 1 + 4 * (begins and not is_later) - is_hidden * 2.5
    root, code = nodes[ROOT], survey.code(nodes[ROOT])
    for method, arguments in root.own.methods.items():
        if not arguments and _says(method, "start|new_game|begin") and not method.startswith("_on"):
            is_usual = snake(method) in ("new_game", "start_game", "start")
            yield f"{ROOT}:{method}", 4 if is_usual and method not in _body(code, "_ready") else 1
    # The game may wait for a key, and then set a variable that says so.
    waits = r"""is_action\w*\(&?["'](\w+)["']\).*:\s*\w*(?:running|started|playing) = true"""
    yield from ((action, 3.5) for action in re.findall(waits, code))


def losses(survey: Survey, scene: str, player: str) -> dict[str, float]:
    return _ranked([*_losses(survey, scene, player), (f"{player}:freed", 2)])


def _losses(survey: Survey, scene: str, player: str) -> Iterator[tuple[str, float]]:
    for path, node in _with_player(survey, scene, player).items():
        is_player = f"{path}/".startswith(f"{player}/")
        is_game = _is_of_the_game(survey, path, node)
        for signal in node.own.signals:
            calls = [method for each, method in node.links if each == signal]
            if _is(signal, _DEATH) and (is_player or _says(signal, _PLAYER) or "player" in signal):
                yield f"{path}:{signal}", 9 - (path != player)
            elif _says(signal, _GAME_OVER) and (is_player or is_game):
                yield f"{path}:{signal}", 8
            elif any(_is(method, rf"(?:\w+_)?(?:{_GAME_OVER})") for method in calls):
                yield f"{path}:{signal}", 7
            elif is_player:
                yield f"{path}:{signal}", 3.5 if _is(signal, "hit|hurt|crashed") and path == player else 1
        for name, kind in node.own.variables.items() if is_player or is_game else ():
            if _is(name, f"(?:is_)?(?:{_GAME_OVER})" + "|(?:is_)?(?:dead|died?)" * is_player) and kind in (
                "bool",
                "Nil",
            ):
                yield f"{path}:{name}", 6 if kind == "bool" or _has_number(node, name) else 1
            elif _is(name, "(?:is_|game_)?(?:playing|running)" if is_game else "(?:is_)?alive"):
                yield f"{path}:not {name}", 5
            elif _is(name, _HEALTH) and kind != "Object":
                yield f"{path}:{name} <= 0", 4.5 if _says(name, "lives") else 4
        if _is(node.name, r"(?:game_?over|death|lose)(?:_\w+)?") and node.is_a("Control", "CanvasLayer"):
            yield f"{path}:visible", 4.2 - path.count("/") / 100


def wins(survey: Survey, scene: str, player: str) -> dict[str, float]:
    return _ranked(_wins(survey, scene, player))


def _wins(survey: Survey, scene: str, player: str) -> Iterator[tuple[str, float]]:
    for path, node in _with_player(survey, scene, player).items():
        is_boss = _says(path, "boss")
        for signal in node.own.signals:
            if _says(signal, _VICTORY) or (_says(f"{path} {signal}", "boss") and _says(signal, _DEATH)):
                yield f"{path}:{signal}", 8
        for name in node.own.variables:
            if is_boss and _is(name, _HEALTH):
                yield f"{path}:{name} <= 0", 5
            elif _is(name, "(?:has_|is_|game_)?(?:won|victory)") and _has_number(node, name):
                yield f"{path}:{name}", 6
        if node.is_a("Area2D", "Area3D") and _says(node.name, "goal|exit|door|flag|finish|portal"):
            yield f"{path}:body_entered", 2
        if _is(node.name, r"(?:you_)?(?:win|victory)(?:_\w+)?") and node.is_a("Control", "CanvasLayer"):
            yield f"{path}:visible", 4 - path.count("/") / 100
        if is_boss and node.is_a("PhysicsBody2D", "PhysicsBody3D"):
            yield f"{path}:freed", 3.5


def scores(survey: Survey, scene: str, player: str) -> dict[str, float]:
    return _ranked(_scores(survey, scene, player))


def _scores(survey: Survey, scene: str, player: str) -> Iterator[tuple[str, float]]:
    for path, node in _with_player(survey, scene, player).items():
        for name, kind in node.own.variables.items():
            is_node = re.search(rf"\bvar {re.escape(name)}\b.*= *(?:[$%]|get_node)", survey.code(node))
            if kind in ("int", "float", "Nil") and not (is_node or _starts_above_zero(node, name)):
                if _is(name, "(?:current_|player_|total_)?score"):
                    yield f"{path}:{name}", 6 + _is_of_the_game(survey, path, node)
                elif _is(name, "(?:points|kills|coins|distance)(?:_collected)?") and not _says(path, _ENEMY):
                    yield f"{path}:{name}", 3 + _is_of_the_game(survey, path, node)
    # It may be in a resource that an autoload holds.
    for text in survey.texts.values():
        found = re.findall(r"\b([A-Z]\w*)\.(\w+\.score)\b", text)
        yield from ((f"{name}:{inside}", 5) for name, inside in found if name in survey.autoloads)


def numbers(survey: Survey, offered: Iterable[Tunable], scene: str, player: str) -> dict[str, float]:
    """Favours what makes the game harder or easier, and is not the player's own."""
    used = _used_by(survey, scene, 8) | {
        script for nodes in survey.autoloads.values() for script in nodes[ROOT].own.scripts
    }
    near = {scene, *(node.instance for node in survey.files[scene].values())}
    near |= {script for node in survey.files[scene].values() for script in node.own.scripts}
    hero = _with_player(survey, scene, player).get(player)
    own = {hero.instance, *hero.own.scripts} if hero else set()

    def points(each: Tunable) -> float:
        file, node, path = each.address
        root = survey.files.get(file, {}).get(ROOT, each.node)
        place = " ".join([file, node, *root.groups, *root.own.scripts])
        name = " ".join(path)
        is_timer = path == ("wait_time",)
        if is_timer:
            spawns = _says(node, f"spawn|spawner|wave|{_ENEMY}") or _spawns(survey.code(root), each.node)
        else:
            spawns = _says(name, "spawn|chance|count|per_wave|between")
        return (
            2 * _says(name, "speed|velocity")
            + 1.5
            * _says(name, "damage|hp|health|rate|cooldown|interval|delay|gap|difficulty|playtime|time_limit")
            + (3.5 if is_timer else 1.5) * spawns
            + 1.5 * (is_timer and _says(node, "shoot|gun|fire|attack|cooldown"))
            + 2 * (_says(place, _ENEMY) and not (is_timer and spawns))
            + 1.5 * (file == scene or file in survey.files[scene][ROOT].own.scripts)
            - 4
            * (
                file in own
                or (file == scene and f"{node}/".startswith(f"{player}/"))
                or _says(place, _PLAYER)
            )
            - 3
            * _says(
                f"{place} {name}", f"{_INTERFACE}|rotation|anim|animation|modifier|terminal|fall|knockback"
            )
            - 3 * (file not in used)
            - 1.5 * (_says(place, "boss") and file not in near)  # It may come only after the time is up.
            - 3 * (isinstance(each.number.value, bool) or not each.number.value)
            - 1.0 * (len(path) - 1)
            - 0.1 * (each.number.origin != "export")
        )

    return dict(sorted(((str(each.address), points(each)) for each in offered), key=lambda pair: -pair[1]))


def _spawns(code: str, timer: SurveyedNode) -> bool:
    bodies = (_body(code, method) for signal, method in timer.links if signal == "timeout")
    return any(re.search("spawn|instantiate", body) for body in bodies) and not _says(
        timer.name, "power_?up|bonus|item"
    )


@dataclass(frozen=True)
class Guesses:
    """What could be meant for each choice, with its points."""

    scene: str
    player: str
    scenes: list[str]
    signals: list[str]  # These are all that the scripts in the scene declare.
    players: dict[str, float]
    start: dict[str, float]
    won: dict[str, float]
    lost: dict[str, float]
    score: dict[str, float]
    tune: dict[str, float]

    @property
    def best(self) -> ProjectChoices:
        def first(found: dict[str, float]) -> tuple[str, ...]:
            return tuple(_likely(found)[:1])

        tuned: list[Address] = []
        for each in map(Address.read, _likely(self.tune)):
            # Where the level overrides a number, the one in the instance's own scene does nothing.
            is_overridden = any(
                one.file == self.scene and one.path == each.path and one.node.endswith(f"/{each.node}")
                for one in tuned
            )
            if sum(one.file == each.file for one in tuned) < _MOST_OF_A_FILE and not is_overridden:
                tuned.append(each)
        return ProjectChoices(
            self.scene,
            self.player,
            first(self.start),
            first(self.won),
            first(self.lost) or (tuple(self.lost)[:1] if self.player else ()),
            score="".join(first(self.score)),
            tune=tuple(NamedPlace("", str(each)) for each in tuned[:_MOST_TUNED]),
        )


def guess_choices(
    survey: Survey, offered: Iterable[Tunable], scene: str | None, player: str | None
) -> Guesses:
    """Guesses the rest, given the scene and the player where they are known."""
    likely = scenes(survey)
    if not (scene := scene or next(iter(likely), "")):
        raise InputError(f"{survey.project} has no scene that Godot can load")
    found = players(survey, scene)
    player = player or next(iter(found), "")
    return Guesses(
        scene,
        player,
        likely,
        [
            f"{path}:{each}"
            for path, node in _with_player(survey, scene, player).items()
            for each in node.own.signals
        ],
        found,
        starts(survey, scene),
        wins(survey, scene, player),
        losses(survey, scene, player),
        scores(survey, scene, player),
        numbers(survey, offered, scene, player),
    )


def _likely(found: dict[str, float]) -> list[str]:
    return [each for each, points in found.items() if points >= _LIKELY]


def _ranked(found: Iterable[tuple[T, float]]) -> dict[T, float]:
    ranked: dict[T, float] = {}
    for each, points in sorted(found, key=lambda pair: -pair[1]):
        if points > 0:
            ranked.setdefault(each, points)
    return ranked


def _with_player(survey: Survey, scene: str, player: str) -> dict[str, SurveyedNode]:
    nodes = survey.reachable(scene)
    return (
        nodes
        if player in nodes
        else nodes
        | {path: each for path, each in survey.added_later.items() if f"{path}/".startswith(f"{player}/")}
    )


def _is_of_the_game(survey: Survey, path: str, node: SurveyedNode) -> bool:
    return path == ROOT or path in survey.autoloads or _says(node.name, "game|manager|level")


def _has_number(node: SurveyedNode, name: str) -> bool:
    return any(each.path == (name,) for each in node.numbers)


def _starts_above_zero(node: SurveyedNode, name: str) -> bool:
    """Such a number is what something is worth, and not what the player has."""
    return any(each.path == (name,) and each.value for each in node.numbers)


def _used_by(survey: Survey, scene: str, depth: int) -> set[str]:
    """Returns the files that it names, those that they name, and so on."""
    found = new = {scene}
    for _ in range(depth):
        named = (
            survey.uids.get(path)
            or (
                path[6:]
                if path.startswith("res://")
                else posixpath.normpath(posixpath.join(posixpath.dirname(file), path))
            )
            for file in new
            for path in re.findall(
                r"""["'](uid://\w+|[^"'\n]+\.(?:tscn|tres|gd|cs))["']""", survey.texts.get(file, "")
            )
        )
        new = set(named) - found
        found = found | new
    return found


def _body(code: str, method: str) -> str:
    found = re.search(rf"^func {re.escape(method)}\b.*\n((?:[ \t#].*\n?|\n)*)", code, re.M)
    return found[1] if found else ""


def _says(text: str, words: str) -> bool:
    return bool(re.search(rf"(?:^|_)(?:{words})s?(?:_|\d|$)", snake(text)))


def _is(name: str, words: str) -> bool:
    return bool(re.fullmatch(words, snake(name)))
