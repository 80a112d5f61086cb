"""Something to tell the user, perhaps with an offer."""

from collections.abc import Callable
from dataclasses import dataclass

BRIEF = "brief"  # the topic of a notice that goes by itself


@dataclass(frozen=True)
class Notice:
    topic: str
    text: str = ""  # none withdraws what was said on this topic
    offer: str = ""
    accept: Callable[[], object] | None = None
    passing: bool = False  # it tells of work under way, and not of a problem
