"""Exports presets to engines, and exports them again."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.features.export.formats import FORMATS, formats_for
from workbench.features.export.plans import Export, foreign_text, plan_files, presets_to_export
from workbench.features.export.targets import ExportTarget, RememberedExports, by_field
from workbench.features.run.api import Changes, open_project, set_up
from workbench.folders import PROJECT_FILE
from workbench.model.errors import InputError, located, quoted
from workbench.model.jobs import Setup
from workbench.model.names import find_name
from workbench.model.presets import Preset
from workbench.storage.disk import real_path, write_together
from workbench.storage.games import GameChoice
from workbench.storage.presets import PresetLibrary, is_preset_path
from workbench.storage.projects import EXPORTS, enclosing_project

_PresetChoice = str | Path | Preset


def export(
    game: GameChoice | Setup,
    presets: _PresetChoice | Iterable[_PresetChoice] = (),
    format: str | None = None,
    folder: str | Path | None = None,
    *,
    set: Changes | None = None,
    class_name: str | None = None,
    fields: Mapping[str, str] | None = None,
    on_save: bool | None = None,
    force: bool = False,
    remember: bool = True,
    preview: bool = False,
) -> Export:
    """Writes presets as files for an engine, and returns those files with the lines that load them.

    Args:
        game: The game's name or path. Given a setup and no presets, it exports A as it stands.
        presets: One or several presets, each as a name, a path or an object.
        format: The name of a format, such as "json", "unity" or "godot". It defaults to "json", or for a
            game with addresses to "godot".
        folder: Where the files go. Only a preview can do without one.
        set: Values to change in each preset that has them, such as {"max_t": 0.4}.
        class_name: The name of the class in your code. It defaults to the last for this folder and format.
        fields: The names of fields in your code, by parameter or `rules.NAME`. Others stay as they were.
        on_save: Whether the window exports again whenever it saves. By default that stays as it last was.
        force: Whether to replace files that were edited, or that this export did not make.
        remember: Whether `export_again` and the window are to know of this export.
        preview: Whether to only return the files, and write nothing.
    """
    if not all(isinstance(table or {}, Mapping) for table in (set, fields)):
        raise InputError('set and fields must be dicts, such as {"max_t": 0.4} and {"max_t": "maxWait"}')
    if not folder and not preview:
        raise InputError("name the folder to export to, as in -o exports, or ask for a preview")
    if on_save not in (None, True, False):
        raise InputError(f"on_save must be True or False, not {quoted(on_save)}")
    setup = set_up(game)
    remembered = RememberedExports(enclosing_project(Path()))
    wanted = [presets] if isinstance(presets, _PresetChoice) else list(presets)
    if isinstance(game, Setup) and not wanted:
        wanted = [setup.as_preset(0)]
    library = PresetLibrary(setup.game, remembered.project)
    found = [each if isinstance(each, Preset) else library.find(each) for each in wanted]

    usual = formats_for(setup.game)[0] if setup.game.can.take_values else "json"
    format = find_name(usual if format is None else format, FORMATS, "format")
    target = ExportTarget(setup.game, format, real_path(folder) if folder else None)
    earlier = remembered.recall(target) or target
    names = dict(earlier.fields) | by_field(setup.game, fields or {})
    target = replace(
        target,
        presets=tuple(dict.fromkeys(_reference(each) for each in wanted if not isinstance(each, Preset))),
        changes={key: _storable(value) for key, value in (set or {}).items()},
        class_name=earlier.class_name if class_name is None else str(class_name),
        fields={parameter: str(name) for parameter, name in names.items() if name},
        on_save=earlier.on_save if on_save is None else on_save,
    )
    planned = plan_export(target, found, setup)
    if not preview:
        repeatable = not isinstance(game, Setup) and not any(isinstance(each, Preset) for each in wanted)
        write_exports([planned], force, remembered if remember and repeatable else None)
    return planned


def export_again(
    folder: str | Path | None = None, *, force: bool = False, preview: bool = False
) -> list[Export]:
    """Brings the project's remembered exports up to date, and returns them.

    Args:
        folder: Only the exports to this folder are made. By default all are.
        force: Whether to replace files that were edited, or that these exports did not make.
        preview: Whether to only return the files, and write nothing.
    """
    if (root := enclosing_project(Path())) is None:
        raise InputError(
            f"there is no {PROJECT_FILE} here to say what to export; name it all, as in "
            "`workbench export GAME PRESET... --format F -o DIR`"
        )
    remembered = RememberedExports(root)
    named = real_path(folder) if folder else None
    chosen = {name: each for name, each in remembered.read().items() if named in (None, each.folder)}
    if not chosen:
        raise InputError(
            f"{remembered.file} remembers no export{f' to {named}' if named else ''}; make one with "
            "`workbench export GAME PRESET... --format F -o DIR`"
        )
    exports = []
    for name, target in chosen.items():
        # Without the sliders only the rules are read, so the project's players may be broken.
        setup = open_project(root).setup if target.sliders else set_up(target.game)
        with located(remembered.file), located(f"{EXPORTS}.{name}"):
            if setup.game is not target.game:
                raise InputError(
                    f"the project's sliders are those of {setup.game.title}; remove the key sliders"
                )
            if not (named or preview or remembered.may_write(target)):
                raise InputError(
                    f"{target.folder} is outside the project or hidden, so nothing was written; to allow it "
                    "on this machine, run `workbench export -o` with that folder once"
                )
            presets = map(PresetLibrary(target.game, root).find, target.presets)
            exports.append(plan_export(target, presets, setup))
    if not preview:
        write_exports(exports, force)
        for each in exports:
            remembered.approve(each.target)
    return exports


def plan_export(target: ExportTarget, presets: Iterable[Preset], setup: Setup) -> Export:
    """`presets` are those that the target names. The setup gives A, and rules for a preset without any."""
    return plan_files(target, presets_to_export(target, list(presets), setup))


def write_exports(exports: list[Export], force: bool, remember_in: RememberedExports | None = None) -> None:
    """Writes all the files or none. Only an export whose folder the user has named may be remembered."""
    for each in exports:
        _require_sole_class(each)
        if each.harm and not force:
            raise InputError(f"{each.harm}, so nothing was written; export them all together, or use --force")
    if not force and (paths := [path for each in exports for path in each.foreign_paths]):
        raise InputError(
            f"{foreign_text(paths)}; pick another folder, or use --force to replace what is there"
        )
    files = [file for each in exports for file in each.files]
    texts: dict[Path, str] = {}
    for file in files:
        if texts.setdefault(file.path, file.text) != file.text:
            raise InputError(f"two exports would both write {file.path}; give one of them another folder")
        if file.status in ("changed", "foreign") and not os.access(file.path, os.W_OK):
            raise InputError(f"{file.path} is read-only, so nothing was written; check it out for editing")
    # A file that is up to date is left alone, or engines would reload it.
    write_together({file.path: file.text for file in files if file.status != "unchanged"})
    if remember_in:
        for each in exports:
            remember_in.approve(each.target)
            remember_in.remember(each.target)


def _require_sole_class(planned: Export) -> None:
    """An engine refuses two classes of one name, wherever in its project they are."""
    format = FORMATS[planned.target.format]
    class_file = planned.files[-1]
    if class_file.status == "new" and (root := format.project_around(class_file.path.parent)):
        for twin in root.rglob(class_file.path.name):
            raise InputError(
                f"this {format.title} project already has the class, in {twin}; export to that folder, "
                "or give this class another name"
            )


def _reference(wanted: str | Path) -> str | Path:
    return real_path(wanted) if isinstance(wanted, Path) or is_preset_path(wanted) else wanted


def _storable(value: object) -> object:
    """Returns the value as TOML can hold it."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return [_storable(item) for item in value] if isinstance(value, list | tuple) else value
