"""Exports presets to engines, and exports them again."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.features.export.format_table import FORMATS
from workbench.features.export.plans import Export, plan
from workbench.features.export.targets import ExportTarget, RememberedExports, by_parameter
from workbench.features.export.writing import require_sole_class, write_files
from workbench.features.run.api import Changes, open_project, set_up
from workbench.model.errors import InputError, located, quoted
from workbench.model.names import find_name
from workbench.model.presets import Preset
from workbench.model.setups import Setup
from workbench.storage.catalogue import GameChoice, find_game
from workbench.storage.library import Library
from workbench.storage.paths import real_path
from workbench.storage.presets import is_preset_path
from workbench.storage.projects import EXPORTS, PROJECT_FILE, enclosing_project

Wanted = str | Path | Preset


def export(
    game: GameChoice | Setup,
    presets: Wanted | Iterable[Wanted] = (),
    format: str = "json",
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
    """Write presets into `folder` for an engine. Given a setup and no presets, it exports A as it stands.

    Names that are left out are those last used for this folder and format. A `preview` writes nothing.
    """
    if not all(isinstance(table or {}, Mapping) for table in (set, fields)):
        raise InputError('set and fields must be dicts, such as {"max_t": 0.4} and {"max_t": "maxWait"}')
    if not folder and not preview:
        raise InputError("name the folder to export to, as in -o exports, or ask for a preview")
    if on_save not in (None, True, False):
        raise InputError(f"on_save must be True or False, not {quoted(on_save)}")
    setup, targets = set_up(game), RememberedExports(enclosing_project(Path()), find_game)
    wanted = [presets] if isinstance(presets, Wanted) else list(presets)
    if isinstance(game, Setup) and not wanted:
        wanted = [setup.as_preset(0)]
    library = Library(setup.game, targets.project)
    found = [each if isinstance(each, Preset) else library.find(each) for each in wanted]

    target = ExportTarget(
        setup.game, find_name(format, FORMATS, "format"), real_path(folder) if folder else None
    )
    earlier = targets.recall(target) or target
    names = dict(earlier.fields) | by_parameter(setup.game, fields or {})
    target = replace(
        target,
        presets=tuple(dict.fromkeys(_reference(each) for each in wanted if not isinstance(each, Preset))),
        changes={key: _storable(value) for key, value in (set or {}).items()},
        class_name=earlier.class_name if class_name is None else str(class_name),
        fields={parameter: str(name) for parameter, name in names.items() if name},
        on_save=earlier.on_save if on_save is None else on_save,
    )
    planned = plan(target, found, setup)
    if not preview:
        repeatable = not isinstance(game, Setup) and not any(isinstance(each, Preset) for each in wanted)
        deliver(planned, targets if remember and repeatable else None, force)
    return planned


def export_again(
    folder: str | Path | None = None, *, force: bool = False, preview: bool = False
) -> list[Export]:
    """Bring the project's remembered exports up to date: all of them, or those in `folder`."""
    if (root := enclosing_project(Path())) is None:
        raise InputError(
            f"there is no {PROJECT_FILE} here to say what to export; name it all, as in "
            "`workbench export GAME PRESET... --format F -o DIR`"
        )
    targets, named = RememberedExports(root, find_game), real_path(folder) if folder else None
    chosen = {name: each for name, each in targets.read().items() if named in (None, each.folder)}
    if not chosen:
        raise InputError(
            f"{targets.file} remembers no export{f' to {named}' if named else ''}; make one with "
            "`workbench export GAME PRESET... --format F -o DIR`"
        )
    exports = []
    for name, target in chosen.items():
        # Without the sliders only the rules are read, so the project's players may be broken.
        setup = open_project(root).setup if target.sliders else set_up(target.game)
        with located(targets.file), located(f"{EXPORTS}.{name}"):
            if setup.game is not target.game:
                raise InputError(
                    f"the project's sliders are those of {setup.game.title}; remove the key sliders"
                )
            if not (named or preview or targets.may_write(target)):
                raise InputError(
                    f"{target.folder} is outside the project or hidden, so nothing was written; to allow it "
                    "on this machine, run `workbench export -o` with that folder once"
                )
            exports.append(plan_afresh(target, Library(target.game, root), setup))
    if not preview:
        _write(exports, force)
        for each in exports:
            targets.approve(each.target)
    return exports


def plan_afresh(target: ExportTarget, library: Library, setup: Setup) -> Export:
    """From the target's presets as their files now are."""
    return plan(target, [library.find(each) for each in target.presets], setup)


def deliver(planned: Export, targets: RememberedExports | None, force: bool) -> None:
    """Write an export to a folder that the user has named, and remember it among `targets`."""
    _write([planned], force)
    if targets:
        targets.approve(planned.target)
        targets.remember(planned.target)


def _write(exports: list[Export], force: bool) -> None:
    for each in exports:
        require_sole_class(FORMATS[each.target.format], each.files[-1])
        if each.harm and not force:
            raise InputError(f"{each.harm}, so nothing was written; export them all together, or use --force")
    write_files([file for each in exports for file in each.files], force)


def _reference(wanted: str | Path) -> str | Path:
    return real_path(wanted) if isinstance(wanted, Path) or is_preset_path(wanted) else wanted


def _storable(value: object) -> object:
    """As TOML can hold it."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return [_storable(item) for item in value] if isinstance(value, list | tuple) else value
