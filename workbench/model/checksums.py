"""Every exported file carries a checksum of itself. So any clone can tell our output from a person's work."""

import hashlib
import re

# No text of a user's may follow it in a file, since the last thing that looks like it is the one that counts.
CHECKSUM = "workbench-000000000000"
NOTICE = f"Exported by Behaviour Workbench. Change the preset, not this file. {CHECKSUM}"

_LAST = re.compile(r"(.*workbench-)[0-9a-f]{12}(.*)", re.DOTALL)


def stamped(text: str, origin: str) -> str:
    """With its checksum filled in. The `origin` keeps one game or preset from replacing another's."""
    parts = _LAST.fullmatch(text)
    assert parts is not None
    signed = "\0".join([origin, *parts.groups()]).encode(errors="replace")  # a file's name may not be UTF-8
    digest = hashlib.sha256(signed).hexdigest()
    return parts[1] + digest[:12] + parts[2]


def is_intact(text: str, origin: str) -> bool:
    return is_stamped(text) and stamped(text, origin) == text


def is_stamped(text: str) -> bool:
    return bool(_LAST.fullmatch(text))
