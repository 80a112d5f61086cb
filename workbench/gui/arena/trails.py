"""What lingers in the picture: the last few scenes, which make the trails, and recent deaths."""

from collections import deque
from dataclasses import dataclass

from workbench.model.scenes import Death, Scene

TRAIL_SECONDS = 0.45

_DEATH_SHOWN = 1.4  # real seconds, so that a cause can be read at any speed


@dataclass
class RecentDeath:
    death: Death
    side: int
    age: float = 0.0  # from 0 to 1, when it is gone


class Trails:
    def __init__(self) -> None:
        self.scenes: deque[Scene] = deque()
        self.deaths: deque[RecentDeath] = deque(maxlen=3)

    def add(self, scene: Scene) -> None:
        self.scenes.append(scene)
        self.deaths.extend(RecentDeath(death, scene.sides[death.seat]) for death in scene.deaths)
        while len(self.scenes) > 2 and not 0 <= scene.seconds - self.scenes[0].seconds <= TRAIL_SECONDS:
            self.scenes.popleft()

    def fade(self, seconds: float) -> None:
        for recent in self.deaths:
            recent.age = min(1.0, recent.age + seconds / _DEATH_SHOWN)
