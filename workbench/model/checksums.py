"""Every exported file carries a checksum of itself. So any clone can tell our output from a person's work."""

import hashlib
import re

# No text of a user's may follow it in a file, since the last thing that looks like it is the one that counts.
CHECKSUM = "workbench-000000000000"
NOTICE = f"Exported by Behaviour Workbench. Change the preset, not this file. {CHECKSUM}"

_LAST = re.compile(
    r"(?P<before>.*workbench-)(?P<signed>[0-9a-f]{12})(?:-(?P<own>[0-9a-f]{6}))?(?P<after>.*)", re.S
)


def stamped(text: str, origin: str) -> str:
    """Fills in the checksum, which has one part for the text with its `origin` and one for the text alone."""
    parts = _LAST.fullmatch(text)
    assert parts is not None
    return f"{parts['before']}{_digest(parts, origin)[:12]}-{_digest(parts)[:6]}{parts['after']}"


def is_intact(text: str, origin: str) -> bool:
    """The `origin` keeps one game or preset from replacing another's."""
    parts = _LAST.fullmatch(text)
    return parts is not None and parts["signed"] == _digest(parts, origin)[:12]


def is_unedited(text: str) -> bool:
    """Checks the text alone, whatever its origin."""
    parts = _LAST.fullmatch(text)
    return parts is not None and parts["own"] == _digest(parts)[:6]


def is_stamped(text: str) -> bool:
    return bool(_LAST.fullmatch(text))


def _digest(parts: re.Match[str], *origin: str) -> str:
    signed = "\0".join([*origin, parts["before"], parts["after"]])
    return hashlib.sha256(signed.encode(errors="replace")).hexdigest()  # A file's name may not be UTF-8.
