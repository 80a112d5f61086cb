"""The Linux libraries that Qt needs and its wheel lacks. run.py reads this before anything is installed."""

import ctypes
import shlex
import shutil
import sys
from pathlib import Path

# The package of each on Debian and Ubuntu, and on Arch. Fedora and openSUSE install by library name.
_PACKAGES = {
    "libEGL.so.1": ("libegl1", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "a font": ("fonts-dejavu-core", "ttf-dejavu"),
}


def missing() -> list[str]:
    return [name for name in _PACKAGES if not _is_present(name)] if sys.platform == "linux" else []


def install_commands(names: list[str]) -> list[list[str]]:
    """Returns what root would run to install them, or nothing if the package manager is unknown."""
    by_library = [f"{name}()(64bit)" if ".so" in name else "font(dejavusans)" for name in names]
    choices = {
        "apt-get": [
            ["apt-get", "update"],
            ["apt-get", "install", "-y", *(_PACKAGES[name][0] for name in names)],
        ],
        "dnf": [["dnf", "install", "-y", *by_library]],
        "zypper": [["zypper", "--non-interactive", "install", *by_library]],
        "pacman": [["pacman", "-S", "--needed", "--noconfirm", *(_PACKAGES[name][1] for name in names)]],
    }
    return next((commands for manager, commands in choices.items() if shutil.which(manager)), [])


def advice(names: list[str]) -> str:
    lines = [f"  sudo {shlex.join(command)}" for command in install_commands(names)]
    remedy = "\n".join(["Install with:", *lines]) if lines else "Install them with your package manager."
    return f"The window needs {', '.join(names)}. {remedy}"


def _is_present(name: str) -> bool:
    if ".so" not in name:
        folders = "/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"
        return any(any(Path(folder).expanduser().rglob("*.[ot]t[fc]")) for folder in folders)
    try:
        ctypes.CDLL(name)
    except OSError:
        return False
    return True
