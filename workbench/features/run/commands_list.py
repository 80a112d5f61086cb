"""`workbench list`."""

from typing import Any

from workbench.cli.options import GameName, Json
from workbench.cli.terminal import print_json, print_lines, print_table
from workbench.features.run.listings import describe_game, list_games


def list_command(game: GameName = None, as_json: Json = False) -> None:
    """List the games, or a game's brains, rules, metrics, presets and designs."""
    if as_json:
        print_json(describe_game(game) if game else list_games())
    elif game:
        _print_game(describe_game(game))
    else:
        _print_games(list_games())


def _print_games(games: list[dict[str, Any]]) -> None:
    print_table(
        "Games",
        ("Name", "Title", ""),
        [(game["name"], game["title"], game.get("path") or game["help"]) for game in games],
    )
    print_lines("`workbench list GAME` shows a game's brains, rules, metrics, presets and designs.")


def _print_game(game: dict[str, Any]) -> None:
    print_lines(f"{game['title']} ({game['name']}, version {game['version']}). {game['help']}", "")

    def role(item: dict[str, Any]) -> str:
        return f" ({item['role']})" if len(game["roles"]) > 1 else ""

    for brain in game["brains"]:
        _print_parameters(f"Brain {brain['name']}{role(brain)}: {brain['help']}", brain["params"])
    _print_parameters("Rules", game["rules"])
    print_table("Metrics", ("Name", "Unit", ""), [
        (metric["name"] + role(metric), "share" if metric["share"] else metric["unit"], metric["help"])
        for metric in game["metrics"]
    ])  # fmt: skip
    print_table("Presets", ("Name", "From", "Brain", ""), [
        (preset["name"], preset["source"], preset.get("brain", ""), preset.get("problem") or preset["notes"])
        for preset in game["presets"]
    ])  # fmt: skip
    print_table("Designs", ("Name", "Against", ""), [
        (design["name"], ", ".join(design.get("against", ())), design.get("problem") or design["title"])
        for design in game["designs"]
    ])  # fmt: skip


def _print_parameters(title: str, parameters: list[dict[str, Any]]) -> None:
    rows = [
        (item["name"], item["default_text"], item["allowed"].removeprefix("a number from "), item["help"])
        for item in parameters
    ]
    print_table(title, ("Parameter", "Default", "Allowed", ""), rows)
