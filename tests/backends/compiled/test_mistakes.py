"""A mistake in a stepped game is told in one line, which is the user's own."""

import pytest

import workbench
from workbench.backends.compiled.compilation import compile_unvetted, is_cached
from workbench.backends.compiled.vetting.guards import guarded, require_actions
from workbench.backends.compiled.vetting.numba_errors import explain_compile_error

LUCK = "    return wb.uniform(stream)"
OTHER = 'wb.SteppedBrain(name="other", label="Other", think=wb.kernel(lambda *given: ((1, 2), 3)))'


def assert_told(message, path, code, words):
    (line,) = (n for n, text in enumerate(path.read_text().splitlines(), start=1) if code in text)
    assert f"{path}, line {line}: " in message
    assert words in message
    assert len(message.strip().splitlines()) == 1


@pytest.mark.parametrize(
    ("sound", "broken", "code", "words"),
    [
        ("def luck(stream):", "def luck(stream)", "def luck", "expected ':'"),
        ("from workbench", "import nowhere\nfrom workbench", "import nowhere", "No module named"),
        ("@wb.kernel\ndef advance", "def advance", "def advance", "needs @kernel"),
        ("def start(state, rules)", "def start(state)", "def start", "must take (state, rules)"),
        ('"Pips")', '"Pips", per="throws")', "GAME =", "metric pips: unknown total 'throws'"),
        ('"Pips")', '"Pips", cause="Fall")', "GAME =", "unknown cause 'Fall'"),
        ("think=think),)", "think=think))", "roles=(", "needs a comma"),
        ("wb.Pair[float]", "list[float]", "GAME =", "State.rolls must be"),
        ("pips: float", "pips: float = 3", "GAME =", "starts as zero"),
        ("pips: float", "pips: float\n    size: int", "GAME =", "named 'size'"),
        ("State(wb.Stock)", "State(wb.Record)", "GAME =", "extends Stock"),
    ],
)
def test_a_wrong_declaration(dice, command, sound, broken, code, words):
    path = dice(sound, broken)
    assert_told(command(f"compile '{path}'", status=2).err, path, code, words)


@pytest.mark.parametrize(
    ("sound", "broken", "code", "words"),
    [
        ("@wb.kernel\ndef luck", "def luck", "else luck(", "luck is called by a kernel, so it needs @kernel"),
        ("params.skill", "params.skil", "params.skil", "no field named skil"),
        (LUCK, "    return dice", "return dice", "dice is not defined"),
        (LUCK, "    return open('x')", "return open", "open cannot be used"),
        (LUCK, "    breakpoint()\n" + LUCK, "breakpoint", "--uncompiled"),
        (LUCK, "    return (1.0, 2.0)[wb.uniform(stream)]", "(1.0, 2.0)", "an index must be a whole number"),
    ],
)
def test_what_numba_cannot_compile(dice, sound, broken, code, words):
    game = workbench.load_game(path := dice(sound, broken))
    with pytest.raises(Exception) as refusal:  # noqa: PT011, because Numba raises all kinds
        compile_unvetted(game)
    assert_told(str(explain_compile_error(refusal.value, game)), path, code, words)


def test_a_brain_that_forgets_its_wait(dice):
    with pytest.raises(workbench.InputError) as refusal:
        require_actions(guarded(workbench.load_game(path := dice("DEAF), 5", "DEAF)"))))
    assert_told(str(refusal.value), path, "def think", "must return (action, ticks to wait)")


@pytest.mark.parametrize(
    ("edit", "code", "words"),
    [
        ({"sound": "think=think),", "broken": f"think=think),\n{OTHER},"}, "other", "must return one type"),
        ({"fault": "INDEX"}, "fault == INDEX", "with --set a.skill=1"),
        ({"fault": "ENDLESS"}, "while rules", "seems endless"),
        ({"fault": "NO_TICKS"}, "def advance", "from 1 to `ticks`"),
        ({"fault": "TOO_MANY_TICKS"}, "def advance", "from 1 to `ticks`"),
        ({"fault": "CAUSE"}, "def advance", "a cause that is no position"),
        ({"sound": "str(state.rolls[0])", "broken": "str(state.rolls[2])"}, "wb.Sprite", "IndexError"),
        ({"sound": '"text"', "broken": '"red"'}, "def draw", "not 'red'"),
    ],
)
def test_what_only_a_trial_finds(dice, command, edit, code, words):
    path = dice(**edit)
    assert_told(command(f"compile '{path}'", status=2).err, path, code, words)
    assert not is_cached(workbench.load_game(path))


def test_an_index_that_the_trial_missed_still_names_its_line(dice, command):
    """The trial tries a skill of 0, 0.5 and 1, and with none of those is a roll ever exactly 0.75."""
    code = "wb.kill(state, seat + 2, 0, 0.0, 0.0)"
    path = dice(
        "    if wb.allowed(", f"    if roll == 0.75:\n        {code}\n    if wb.allowed(", fault="FIXED"
    )
    command(f"compile '{path}'")
    told = command(f"run '{path}' default default --set a.skill=0.25", status=2).err
    assert_told(told, path, code, "IndexError")
    match = workbench.watch(workbench.set_up(path, set={"a.skill": 0.25}))
    with pytest.raises(workbench.InputError) as refusal:
        match.play(10)
    assert_told(str(refusal.value), path, code, "IndexError")


def test_uncompiled_an_exception_names_the_line(dice, command):
    path = dice(fault="INDEX")
    told = command(f"run '{path}' default default --set a.skill=1 --uncompiled", status=2).err
    assert_told(told, path, "fault == INDEX", "IndexError")
