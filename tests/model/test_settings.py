import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.model import Choice, InputError, Mix, Number, Order, Record, Settings, Whole
from workbench.model.records import dtype_of, require_attributes

pytestmark = pytest.mark.quick


class Example(Settings):
    min_t = Number(0.1, 0, 2000, label="minT", unit="s")
    max_t = Number(0.3, 0, 2000, unit="s", at_least="min_t")
    random_reduction = Number(0.3, 0, 1, label="R")
    lives = Whole(3, 1, 9)
    mood = Choice("calm", ("calm", "very_angry"))
    balls = Order((0, 1, 2))
    moves = Order(("duck", "run"))
    mix = Mix((5, 4, 1), ("wait", "attack", "defend"))


@pytest.mark.parametrize(
    ("given", "name", "value"),
    [
        ({"maxT": 1}, "max_t", 1.0),
        ({"MAX-T": " 0.5 "}, "max_t", 0.5),
        ({"max_t": "0,5"}, "max_t", 0.5),
        ({"max_t": "0,125"}, "max_t", 0.125),
        ({"max_t": "1,25 s"}, "max_t", 1.25),
        ({"r": "1,000"}, "random_reduction", 1.0),
        ({"balls": [2.0, 1, "0.0"]}, "balls", (2, 1, 0)),
        ({"r": 0}, "random_reduction", 0.0),
        ({"lives": 4.0}, "lives", 4),
        ({"mood": "Very angry"}, "mood", "very_angry"),
        ({"balls": "2,0, 1"}, "balls", (2, 0, 1)),
        ({"balls": [2, 1, 0]}, "balls", (2, 1, 0)),
        ({"moves": "Run > Duck"}, "moves", ("run", "duck")),
        ({"mix": [2, 1, 1]}, "mix", (0.5, 0.25, 0.25)),
        ({"mix": "50%, 25%, 25%"}, "mix", (0.5, 0.25, 0.25)),
        ({"mix": "0,5:0,5:0"}, "mix", (0.5, 0.5, 0.0)),
        ({"mix": {"Defend": 3, "wait": 1}}, "mix", (0.25, 0.0, 0.75)),
    ],
)
def test_values_are_read_as_people_type_them(given, name, value):
    read = Example.read(given)[name]
    assert (read, type(read)) == (value, type(value))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"max_t": 2001}, "max_t must be a number from 0 to 2000 s, not 2001"),
        ({"max_t": float("nan")}, "max_t must be a number"),
        ({"max_t": "inf"}, "max_t must be a number"),
        ({"max_t": True}, "max_t must be a number"),
        ({"max_t": [1]}, "max_t must be a number"),
        ({"max_t": "1,250"}, "max_t could be 1250 or 1.25 when written '1,250'"),
        ({"lives": 2.5}, "lives must be a whole number from 1 to 9"),
        ({"mood": 1}, "mood must be one of calm, very_angry"),
        ({"balls": [0, 1]}, "balls must be 0, 1, 2 in any order, each once"),
        ({"balls": [0, 1, 1]}, "balls must be"),
        ({"balls": "-1,0,2"}, "balls must be"),
        ({"mix": [0, 0, 0]}, "mix must be a ratio of wait : attack : defend"),
        ({"mix": [2, -1, 1]}, "mix must be"),
        ({"mix": [1, 1, 1, "x"]}, "mix must be"),
        ({"mix": {"flee": 1}}, "unknown share of mix 'flee'"),
        ({"speed": 1}, "unknown parameter 'speed'; use one of: min_t, max_t"),
        ({"max_t": 1, "maxT": 2}, "max_t is given twice"),
        ({"min_t": 0.5}, r"min_t \(0.5\) must not be above max_t \(0.3\)"),
    ],
)
def test_bad_values_name_the_key_and_what_is_allowed(given, message):
    with pytest.raises(InputError, match=message):
        Example.read(given)


def test_a_moved_value_pushes_the_one_it_may_not_pass():
    start = Example.defaults()
    assert Example.moved(start, "min_t", 0.8) == {**start, "min_t": 0.8, "max_t": 0.8}
    assert Example.moved(start, "max_t", 0.05) == {**start, "min_t": 0.05, "max_t": 0.05}
    assert Example.moved(start, "max_t", 0.2) == {**start, "max_t": 0.2}


@given(st.floats(0, 2000))
def test_shown_values_read_back_exactly(value):
    parameter = Example.parameters()["max_t"]
    assert parameter.read(parameter.show(value)) == value


def test_kernels_see_a_choice_as_its_position():
    assert Example.pack(Example.read({"mood": "very_angry"})).mood == 1


def test_a_field_that_numpy_would_hide_is_refused():
    class Bug(Record):
        size: float

    with pytest.raises(InputError, match="'size'"):
        require_attributes(dtype_of(Bug))


@given(st.lists(st.floats(0.001, 1000), min_size=3, max_size=3))
def test_a_mix_adds_up_to_one_and_reading_it_again_changes_no_digit(weights):
    mix = Example.read({"mix": weights})["mix"]
    assert sum(mix) == pytest.approx(1)
    assert Example.read({"mix": list(mix)})["mix"] == mix


@pytest.mark.parametrize(
    ("label", "title"),
    [("Speed", "Bat speed"), ("Bat speed", "Bat speed"), ("Battle cry", "Bat battle cry")],
)
def test_a_title_names_its_group_once(label, title):
    assert Number(1, 0, 2, label=label, group="Bat").title == title
