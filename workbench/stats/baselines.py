"""A baseline's figures as they were pinned, and what a difference from them is between."""

from dataclasses import dataclass, field
from datetime import datetime

from workbench.model.jobs import Setup
from workbench.stats.results import Result
from workbench.stats.wording import failed_text, listed, matches_text, setup_text

_OTHERS = {"opponent": "another opponent", "rules": "other rules", "game": "an edited game"}


@dataclass(frozen=True, eq=False)
class Pinned:
    """It is never played again, or a change to the game's code would move both sides of a difference."""

    result: Result
    game_version: int
    source_hash: str  # It is empty for an installed game.
    time: datetime = field(default_factory=lambda: datetime.now().astimezone())

    def also_changed(self, now: Setup, source_hash: str) -> list[str]:
        """Lists what differs besides A: some of "opponent", "rules" and "game"."""
        then = self.result.job.matchup
        differs = {
            "opponent": then.players[1:] != now.matchup.players[1:],
            "rules": then.rules != now.matchup.rules,
            "game": (self.game_version, self.source_hash) != (now.game.version, source_hash),
        }
        return [name for name, changed in differs.items() if changed]


def also_changed_text(now: Setup, pinned: Pinned, source_hash: str) -> str:
    """It is empty if A alone has changed."""
    others = [_OTHERS[each] for each in pinned.also_changed(now, source_hash)]
    return f"Differences include the effect of {listed(others)}." if others else ""


def between_text(now: Setup, baseline: Setup, pinned: Pinned, source_hash: str) -> str:
    failed = len(pinned.result.failures)
    played = failed_text(failed, pinned.result.played) if failed else matches_text(pinned.result.played)
    text = (
        f"Each difference is {setup_text(now)}, minus the baseline {setup_text(baseline)} "
        f"as it was pinned on {pinned.time:%Y-%m-%d at %H:%M} ({played})."
    )
    return f"{text} {also_changed_text(now, pinned, source_hash)}".rstrip()
