"""Adds nothing to the window."""

from workbench.gui.plugins import Plugin

PLUGIN = Plugin
