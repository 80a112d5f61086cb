"""Every feature, small and large, through Python, the command line and the window."""

import os
import shutil
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from PySide6.QtWidgets import QApplication

from benchmarks.features.inputs import draw_project
from benchmarks.features.ways import FEATURES
from benchmarks.screen import opened, settle
from benchmarks.timing import command, row, seconds, table


@contextmanager
def fresh_copy():
    """So that nothing finds the results of an earlier way."""
    with (
        TemporaryDirectory() as scratch,
        patch.dict(os.environ, WORKBENCH_HOME=f"{scratch}/home"),
        chdir(shutil.copytree(".", f"{scratch}/project")),
    ):
        yield


def in_python(feature, size):
    with fresh_copy():
        return seconds(lambda: feature.python(size))


def as_a_command(feature, size):
    with fresh_copy():
        return command(feature.command(size), statuses=(0, 1)).seconds  # 1 is a design that is not met


def in_the_window(feature, size):
    with fresh_copy(), opened(Path.cwd()) as window:
        steps = feature.window(window, size)
        next(steps)
        settle(window.session)
        return seconds(lambda: list(steps))


def main(seed):
    QApplication([])  # now, or saving a GIF would start one that has no screen
    draw_project(seed)
    cases = [(feature, size) for feature in FEATURES for size in feature.sizes]
    for feature in FEATURES:  # leaves imports out of Python's figures
        in_python(feature, feature.sizes[0])
    # The window goes last, because it changes how the interpreter switches threads.
    columns = [[way(*case) for case in cases] for way in (in_python, as_a_command, in_the_window)]
    table("Seconds for each feature", "Feature", "Size", "Python", "Command", "Window")
    for (feature, size), *figures in zip(cases, *columns, strict=True):
        row(f"`{feature.name}`", feature.unit.format(size), *(f"{figure:.2f}" for figure in figures))
