"""Writes a preset's values into its game's own files, and goes back."""

from pathlib import Path

from workbench.features.apply.backups import add_backup
from workbench.features.apply.patches import Patch
from workbench.features.apply.planning import exact_text, plan_patch, plan_undo, preset_of, require_pointed
from workbench.features.apply.wording import edits_text, shown
from workbench.features.run.api import Changes, PresetChoice, require_changes
from workbench.model.errors import InputError
from workbench.model.jobs import Setup
from workbench.model.presets import Preset
from workbench.storage.disk import locked, write_together
from workbench.storage.games import GameChoice, load_game
from workbench.storage.presets import PresetLibrary
from workbench.storage.projects import enclosing_project


def apply(
    game: GameChoice | Setup,
    preset: PresetChoice = None,
    *,
    set: Changes | None = None,
    force: bool = False,
    preview: bool = False,
) -> Patch:
    """Writes a preset's values, and the rules that it brings, into the game's own files.

    It returns what changes, with the `values`, the `files`, their `diff` and some `notes`.

    Args:
        game: The game's name or path. Given a setup and no preset, it writes A and the rules as they stand.
        preset: A preset, its name or its path.
        set: Values to write in the place of the preset's, such as {"speed": 80, "rules.gap": 2}.
        force: Whether to replace values that were edited in the project after the preset was made.
        preview: Whether to only return what would change, and write nothing.
    """
    known = game.game if isinstance(game, Setup) else load_game(game)
    require_pointed(known)
    if isinstance(game, Setup) and preset is None:
        preset = preset_of(game)
    elif preset is None and not set:
        raise InputError("name the preset to write, as in `workbench apply GAME tuned.toml`")
    elif not isinstance(preset, Preset):
        preset = PresetLibrary(known, enclosing_project(Path())).find(preset or "default")
    patch = plan_patch(known, preset, require_changes(set))
    if patch.edits and not (force or preview):
        keeping = " ".join(f"--set {each.key}={shown(each.before)}" for each in patch.edits)
        raise InputError(
            f"{edits_text(patch)}, so nothing was written. Keep yours with {keeping}, or use --force"
        )
    if not preview:
        write_patch(patch)
    return patch


def undo_apply(game: GameChoice, *, preview: bool = False) -> Patch:
    """Takes back the last `apply` on this machine, and returns what changes. Your other edits stay.

    Args:
        game: The game's name or path.
        preview: Whether to only return what would change, and write nothing.
    """
    patch = plan_undo(load_game(game))
    if not preview:
        write_patch(patch)
    return patch


def write_patch(patch: Patch) -> None:
    """Writes all of its files or none."""
    with locked(patch.game):
        for file in patch.read:
            if exact_text(file.path) != file.before:
                raise InputError(
                    f"{patch.name_of(file.path)} has changed since the diff was made, so nothing was "
                    "written; try again"
                )
        for path, *_ in patch.files:
            if path != patch.game and not path.resolve().is_relative_to(patch.project):
                raise InputError(
                    f"{patch.name_of(path)} is a link that leads out of the project, so nothing was written; "
                    "change its value by hand"
                )
        # The backup comes first, so that there is a way back even if the process is killed halfway.
        backup = add_backup(patch) if patch.files and not patch.undoes else None
        try:
            write_together({file.path: file.after for file in patch.files})
        except BaseException as error:
            _roll_back(patch, error)
            if backup:
                backup.unlink()
            if isinstance(error, InputError):
                raise InputError(f"{error}. The project is as it was") from None
            raise
        if patch.undoes:
            patch.undoes.unlink(missing_ok=True)


def _roll_back(patch: Patch, cause: BaseException) -> None:
    try:
        write_together(
            {file.path: file.before for file in patch.files if exact_text(file.path) == file.after}
        )
    except InputError:
        raise InputError(
            f"{cause}. Some files were written and could not be put back; "
            "`workbench apply GAME --undo` does so once that is put right"
        ) from None
