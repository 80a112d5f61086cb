"""Tune hand-written game AI by measuring it. docs/python.md describes these names."""

from workbench.analysis.background import Batch
from workbench.analysis.comparing.comparisons import Comparison
from workbench.analysis.intervals import Estimate
from workbench.analysis.results import Result
from workbench.api.calibration import calibrate
from workbench.api.catalogue import describe_game, list_games
from workbench.api.comparisons import compare
from workbench.api.designs import check, open_design, save_design
from workbench.api.exploring import sensitivity, sweep
from workbench.api.exports import export, export_again
from workbench.api.presets import save_preset
from workbench.api.replays import measure, open_replay, record, save_replay, take_over
from workbench.api.runs import open_project, run, set_up, start, watch
from workbench.api.searches import find
from workbench.api.tuning import ladder, tune
from workbench.gifs.saving import save_gif
from workbench.model.errors import InputError
from workbench.model.people import CLICK
from workbench.model.replays import Replay

__all__ = [
    "CLICK", "Batch", "Comparison", "Estimate", "InputError", "Replay", "Result", "calibrate", "check",
    "compare", "describe_game", "export", "export_again", "find", "ladder", "list_games", "measure",
    "open_design", "open_project", "open_replay", "record", "run", "save_design", "save_gif", "save_preset",
    "save_replay", "sensitivity", "set_up", "start", "sweep", "take_over", "tune", "watch",
]  # fmt: skip
