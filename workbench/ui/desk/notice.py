"""Something to tell the user, perhaps with an offer."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Notice:
    topic: str
    text: str = ""  # none withdraws what was said on this topic
    offer: str = ""
    accept: Callable[[], object] | None = None
    passing: bool = False  # it tells of work under way, and not of a problem
