"""Bump! chaser against chaser as NumPy arrays: thousands of matches, all a tick at a time.

It is what one would write without a compiler, and counts as much as bump.c does.
"""

import numpy as np

TICK_RATE, STOCK_TICKS, MAX_STOCKS = 60, 1800, 99
HALF, RADIUS, IMPULSE, TOP_SPEED, DRAG, BOUNCE, SPREAD = np.array([7.0, 5.0]), 0.6, 6, 6, 0.1, 2, 2
KNOCKOUT, INERTIAL, BLUNDER = range(3)


class Matches:
    """Arrays are by player, then axis, then match. Matches that have ended are dropped."""

    def __init__(self, count, min_t, max_t, random_reduction, seed):
        self.random, self.timer, self.reduction = (
            np.random.default_rng(seed),
            (min_t, max_t),
            random_reduction,
        )
        self.p, self.v = np.zeros((2, 2, 2, count))
        self.blame = np.zeros((2, 2, count), np.int8)
        self.wait, self.score = np.zeros((2, 2, count), np.int32)
        self.tick, self.stock = np.zeros((2, count), np.int32)
        self.ticks = self.stocks = self.long_stocks = self.points = 0
        self.deaths = np.zeros(3, int)
        self.start(np.arange(count))

    def play(self):
        while len(self.tick):
            self.wait -= 1
            self.tick += 1
            self.press(0)
            self.press(1)
            self.v *= 1 - DRAG / TICK_RATE
            self.p += self.v * (1 / TICK_RATE)
            self.collide()
            self.end_stocks()
        return self

    def waits(self, shape):
        return np.maximum(1, (self.random.uniform(*self.timer, shape) * TICK_RATE + 0.5).astype(np.int32))

    def start(self, which):
        y = self.random.uniform(-SPREAD, SPREAD, len(which))
        self.p[0, 0, which], self.p[1, 0, which] = -HALF[0] / 2, HALF[0] / 2
        self.p[0, 1, which], self.p[1, 1, which] = y, -y
        self.v[..., which], self.blame[..., which], self.tick[which] = 0, 0, 0
        self.wait[:, which] = self.waits((2, len(which)))

    def press(self, me):
        due = np.flatnonzero(self.wait[me] == 0)
        dx, dy = self.p[1 - me].take(due, axis=1) - self.p[me].take(due, axis=1)
        at_random = self.random.random(len(due)) < self.reduction
        roll = self.random.random(len(due))
        upright = np.where(at_random, roll < 0.5, roll * (dx * dx + dy * dy) > dx * dx)
        to_foe = np.where(upright, dy, dx) > 0
        forwards = np.where(at_random, roll % 0.5 < 0.25, to_foe)
        sign, places = 2.0 * forwards - 1, (2 * me + upright) * len(self.tick) + due
        gain = np.clip(TOP_SPEED - sign * self.v.take(places), 0, IMPULSE)
        self.push(places, sign * gain, np.where(forwards == to_foe, INERTIAL, BLUNDER))
        self.wait[me, due] = self.waits(len(due))

    def push(self, places, change, cause):
        before = self.v.take(places)
        self.v.put(places, before + change)
        self.blame.put(places, np.where(abs(change) > abs(before), cause, self.blame.take(places)))

    def collide(self):
        gap = self.p[1] - self.p[0]
        near = np.flatnonzero(gap[0] * gap[0] + gap[1] * gap[1] < 4 * RADIUS**2)
        gap = gap[:, near]
        closing = np.minimum(0, ((self.v[1][:, near] - self.v[0][:, near]) * gap).sum(axis=0))
        change = (1 + BOUNCE) * closing / (2 * (gap * gap).sum(axis=0)) * gap
        places = np.arange(4)[:, None] * len(self.tick) + near
        self.push(places, np.concatenate([change, -change]), KNOCKOUT)

    def end_stocks(self):
        past = abs(self.p) > (HALF - RADIUS)[:, None]
        dead = past[:, 0] | past[:, 1]
        ended = np.flatnonzero(dead[0] | dead[1] | (self.tick >= STOCK_TICKS))
        dead, ticks = dead[:, ended], self.tick[ended]
        causes = np.where(past[0, 0, ended], self.blame[0, 0, ended], self.blame[0, 1, ended])
        self.deaths += np.bincount(causes[dead[0]], minlength=3)
        self.stocks, self.ticks = self.stocks + len(ended), self.ticks + ticks.sum()
        self.long_stocks += np.count_nonzero(ticks > 3 * TICK_RATE)
        self.score[:, ended] += dead[::-1] & ~dead
        self.stock[ended] += 1
        self.start(ended)

        a, b = self.score[:, ended]
        won = (np.maximum(a, b) >= 15) & (abs(a - b) >= 2)
        over = won | (self.stock[ended] >= MAX_STOCKS)
        self.points += np.where(won, a > b, 0.5)[over].sum()
        if over.any():
            kept = np.delete(np.arange(len(self.tick)), ended[over])
            for name in "p", "v", "blame", "wait", "score", "tick", "stock":
                setattr(self, name, getattr(self, name).take(kept, axis=-1))
