"""Makes sure that the matches of a run are independent, and all of one version of the game."""

import logging
import math
from collections import defaultdict, deque
from collections.abc import Sequence
from fractions import Fraction

from workbench.backends.copies import Results, shows_luck
from workbench.backends.external import hypothesis_tests as surprise
from workbench.backends.external.protocol import MatchRequest, MatchResult, requests_of
from workbench.backends.external.rechecks import EARLY, PROOF, PlayApart, Played, Replayer
from workbench.backends.external.result_cache import Ledger, Run
from workbench.model.errors import GameChangedError, GameError
from workbench.model.external import ExternalGame
from workbench.model.jobs import Job, Matchup

_STARTS_FOR_COARSE_SCORES = 6  # a win or a loss may well survive a difference, so it takes several tries
_LEAST_REPLAYS, _RESULTS_PER_REPLAY = 32, 32  # of those that are reused
_FIRST_LOOKS, _LATER_LOOKS = (16, 32, 64, 128), 256  # for a pattern, after so many results under one setting
_MOST_WATCHED = 1_000  # settings
_FASTEST_TICKS = 144  # a second
_LEAST_TO_COMPARE, _ENOUGH_TO_COMPARE, _MOST_SCORES = 16, 128, 4096  # results under one setting
_TREND = 8  # nats that are worth looking into
_STREAKS = (
    "ignores its seed, or changed during the run: its results come in long runs, as if they follow a clock "
    "or some state that is carried over. Seed its generators from the job, and keep nothing between matches"
)

_log = logging.getLogger("workbench")


class Audit:
    """What it finds out stays in the ledger, so that the same workers need not find it out again."""

    def __init__(self, game: ExternalGame, ledger: Ledger, run: Run, play: PlayApart, lanes: int) -> None:
        self._game, self._ledger, self._run = game, ledger, run
        self._play_whole, self._lanes = play, lanes
        self._replayer = Replayer(game.title, self._play)
        self._late = deque[Played](maxlen=256)  # matches that a process played after many others

    def examine(self, sample: Sequence[Played]) -> None:
        """The first results of a game: do they repeat, and if not, is that harmless?"""
        if self._ledger.repeats is not None:
            return
        differing = self._differing(sample)
        if differing and self._finds_clocks(differing[0].order):
            differing = self._differing(list(map(self._ledger.steady, sample)))
        if differing:
            self._replayer.require_independence(differing[0].order)
        self._ledger.set_repeats(not differing)

    def require_luck(self, job: Job) -> None:
        if not self._ledger.luck.settled:
            may_draw = self._game.may_draw_unseen and not _looks_drawn(self._run.early[0].report)
            may_draw |= bool(self._ledger.clocks)  # They may well be luck from a generator with no seed.
            self._ledger.luck.seen |= shows_luck(job, self._results_of, may_draw)
            self._ledger.luck.settled = True

    def may_reuse(self, found: Sequence[Played]) -> bool:
        """Replays some of these kept results, unless the run has replayed enough already."""
        run = self._run
        total = run.reused + len(found)
        due = min(total, _LEAST_REPLAYS + total // _RESULTS_PER_REPLAY) - run.replayed
        if run.replayed < _LEAST_REPLAYS or due >= _LEAST_REPLAYS:
            sample = run.random.sample(found, min(due, len(found)))
            run.replayed += len(sample)
            if differing := self._differing(sample):
                self._drop_kept_results(differing, found)
                return False
            if self._ledger.repeats is None and len(sample) > _STARTS_FOR_COARSE_SCORES:
                self._ledger.set_repeats(True)
            run.early.extend(sample)
        run.reused = total
        self._ledger.reused += len(found)
        return True

    def recheck(self) -> None:
        """Whether the game is still the one that gave the earlier results."""
        sample = list(self._ledger.early)
        doubted = self._run.random.sample(sample, min(len(sample), _LEAST_REPLAYS))
        if self._ledger.repeats:
            doubted = self._differing(doubted)
        if doubted and self._has_changed(doubted, sample):
            self._ledger.note_change(self._run)

    def note(self, played: Played, position: int | None) -> None:
        """Of each result that counts, with its position in its process. One that is reused has none."""
        played = self._ledger.steady(played)
        if position is not None:
            self._note_scores(played)
        if position is None or position < EARLY:
            self._run.early.append(played)
            self._ledger.early.append(played)
        else:
            self._late.appendleft(played)
        self._watch_luck(played)

    def require_one_distribution(self, is_final: bool) -> None:
        """Replays say little of a game that does not repeat, so its results are compared with each other."""
        ledger, title = self._ledger, self._game.title
        runs = {
            key: [*each.values()] for key, each in self._run.scores.items() if len(each) >= _LEAST_TO_COMPARE
        }
        if ledger.repeats is not False or not runs:
            return
        settings = max(runs, key=lambda each: len(runs[each]))
        scores = surprise.score_table(runs[settings])
        if surprise.of_streaks(runs.values()) > PROOF:
            raise GameError(f"{title} {_STREAKS}")
        if surprise.of_change(scores) > PROOF:
            raise GameError(
                f"{title} carries state from one match to the next, or it changed during the run: its later "
                "matches go differently from the earlier ones. Reset its state for each match, or start again"
            )
        if is_final and len(scores) >= _ENOUGH_TO_COMPARE and not ledger.is_steady_in_long_hands:
            self._replayer.require_like_new(MatchRequest(0, 0, settings), scores)
            ledger.is_steady_in_long_hands = True

    def _note_scores(self, played: Played) -> None:
        by_settings = self._run.scores
        if len(by_settings) > _MOST_WATCHED:
            by_settings.clear()
        scores = by_settings.setdefault(played.order.settings, {})
        scores[played.order.seed] = played.report.scores
        if len(scores) > _MOST_SCORES:
            by_settings[played.order.settings] = dict([*scores.items()][::2])

    def _finds_clocks(self, order: MatchRequest) -> bool:
        if clocks := self._replayer.clocks(order):
            self._ledger.add_clocks(clocks, self._run)
            self._late = deque(map(self._ledger.steady, self._late), self._late.maxlen)
        return bool(clocks)

    def _play(
        self, sequences: Sequence[Sequence[MatchRequest]]
    ) -> dict[tuple[int, MatchRequest], MatchResult]:
        played = self._play_whole(sequences).items()
        return {key: self._ledger.steady(Played(key[1], report)).report for key, report in played}

    def _watch_luck(self, played: Played) -> None:
        luck = self._ledger.luck
        if (watched := luck.watched) is None:
            return
        if len(watched) > _MOST_WATCHED:
            watched.clear()
        reports = watched.setdefault(played.order.settings, {})
        reports[played.order.seed] = played.report
        if played.report != next(iter(reports.values())):
            luck.seen = luck.settled = True
        if len(reports) in _FIRST_LOOKS or len(reports) % _LATER_LOOKS == 0:
            # Streaks count only within a run, because the game may rightly have changed since the last one.
            scores = self._run.scores.get(played.order.settings, {})
            if pattern := _pattern_in(dict(reports), [*scores.values()]):
                self._ledger.start_afresh()
                raise GameError(f"{self._game.title} {pattern}")
            if len(reports) >= 2 * _LATER_LOOKS and luck.seen:
                luck.watched = None

    def warn_if_constant(self) -> None:
        luck = self._ledger.luck
        if luck.settled and not (luck.seen or luck.warned or self._ledger.clocks):
            luck.warned = True
            _log.warning(
                "Every match of %s so far has given the same result, whatever its seed and settings. "
                "Does it read them?",
                self._game.title,
            )

    def look_into(self, doubted: Sequence[Played]) -> None:
        """Some results have not repeated, or a process's results have drifted."""
        if doubted and self._finds_clocks(doubted[0].order):
            return  # Later replays will tell if anything else differs.
        ledger, own = self._ledger, list(self._run.early)
        if self._has_changed(doubted, own):
            ledger.note_change(self._run)
            raise self._changed()
        earlier = [each for each in list(ledger.early) if each not in own]
        if self._has_changed(doubted, earlier):
            ledger.note_change(self._run)  # it changed before this run, whose results all stand
            return
        self._replayer.require_no_drift(list(self._late))
        if doubted and ledger.repeats:
            self._replayer.require_independence(doubted[0].order)
            ledger.set_repeats(False)

    def _drop_kept_results(self, doubted: list[Played], found: Sequence[Played]) -> None:
        ledger = self._ledger
        if not (ledger.repeats or self._run.reused):  # they are those of an interrupted command
            ledger.start_afresh()
        elif self._has_changed(doubted, found):
            ledger.note_change(self._run)
            if self._run.reused:
                raise self._changed()
        else:
            ledger.start_afresh()

    def _has_changed(self, doubted: Sequence[Played], sample: Sequence[Played]) -> bool:
        """Those of the sample that are `doubted` are replayed first."""
        in_order = sorted(dict.fromkeys(sample), key=lambda each: each not in doubted)
        return self._replayer.has_changed(in_order, self._ledger.repeats is not False)

    def _changed(self) -> GameChangedError:
        return GameChangedError(
            f"{self._game.title} changed while it was being played, or it follows a clock or a saved file: "
            "matches that were played again came out differently. Start again"
        )

    def _differing(self, sample: Sequence[Played]) -> list[Played]:
        coarse = len({each.report.scores for each in sample}) <= max(2, len(sample) // 2)
        least = _STARTS_FOR_COARSE_SCORES if coarse and self._ledger.repeats is None else 1
        return self._replayer.differing(sample, max(least, min(self._lanes, math.ceil(len(sample) / 2))))

    def _results_of(self, matchups: Sequence[Matchup], matches: range) -> list[Results]:
        wanted = [list(requests_of(Job(matchup, 0, matches))) for matchup in matchups]
        every = [order for some in wanted for order in some]
        played = self._play([every[lane :: self._lanes] for lane in range(self._lanes)])
        reports = {order: report for (_, order), report in played.items()}
        for each in reports.items():
            self._watch_luck(Played(*each))
        seatings = 2 if self._game.symmetric else 1
        return [
            frozenset((order.match % seatings, reports[order]) for order in some if order in reports)
            for some in wanted
        ]


def _looks_drawn(report: MatchResult) -> bool:
    """Whether it has a figure such as 1.8444218, which is neither round nor a count of ticks.

    If that never varies, it is from a generator with a fixed seed, or at least from no lopsided draw.
    """
    return any(
        abs(round(value, 6) - value) > 1e-9
        and abs(Fraction(value).limit_denominator(_FASTEST_TICKS) - value) > 1e-6
        for value in surprise.table_of([report])[0].tolist()
    )


def _pattern_in(by_seed: dict[int, MatchResult], scores: list[tuple[float, ...]]) -> str:
    """What shows these results to be copies of a few, if anything does."""
    evidence, period = surprise.of_period(by_seed)
    # A remainder of the seed is a fair die by itself, and only a poor seed for a generator.
    if evidence > PROOF and any(map(_looks_drawn, by_seed.values())):
        return (
            f"ignores most of its seed: it plays only {period} different matches, and the rest are copies. "
            "Seed its generators with the whole seed"
        )
    return _STREAKS if surprise.of_streaks([scores]) > PROOF else ""


def has_trend(hand: Sequence[Played]) -> bool:
    """Whether the results of one process, under one setting, seem to have changed along the way."""
    by_settings = defaultdict[str, list[MatchResult]](list)
    for order, report in hand:
        by_settings[order.settings].append(report)
    tables = [surprise.table_of(reports) for reports in by_settings.values() if len(reports) >= 2 * EARLY]
    return any(
        surprise.of_gap(table[:cut], table[cut:]) > _TREND
        for table in tables
        for cut in (EARLY // 2, len(table) // 8, len(table) // 2, -len(table) // 8)
    )
