"""What a game is. A game imports all that it needs from here."""

from workbench.model.errors import InputError
from workbench.model.external import PythonGame, Sketch, role_of
from workbench.model.kernels import greater, kernel, large_kernel, lesser
from workbench.model.metrics import Metric
from workbench.model.parameters import Choice, Mix, Number, Order, Switch, Whole
from workbench.model.people import CLICK, Button, Controls, Hands, await_gesture
from workbench.model.plots import Counts, DeathMap, FinalScores, Ranking, Spread, StockLengths, WinRate
from workbench.model.records import Array, Pair, Record, clear, overwrite
from workbench.model.scenes import (
    Circle,
    Dial,
    Figure,
    Happening,
    Ink,
    Label,
    Line,
    Point,
    Polygon,
    Shape,
    Sprite,
    Stage,
    Tint,
    rectangle,
)
from workbench.model.settings import MatchRules, Settings
from workbench.model.states import FOREVER, Stock, allowed, kill, someone_died, to_ticks
from workbench.model.stepped import SteppedBrain, SteppedGame, SteppedRole
from workbench.model.streams import Stream, below, roughly, two_words, uniform
from workbench.model.weights import Vector, Weights

__all__ = [
    "CLICK",
    "FOREVER",
    "Array",
    "Button",
    "Choice",
    "Circle",
    "Controls",
    "Counts",
    "DeathMap",
    "Dial",
    "Figure",
    "FinalScores",
    "Hands",
    "Happening",
    "Ink",
    "InputError",
    "Label",
    "Line",
    "MatchRules",
    "Metric",
    "Mix",
    "Number",
    "Order",
    "Pair",
    "Point",
    "Polygon",
    "PythonGame",
    "Ranking",
    "Record",
    "Settings",
    "Shape",
    "Sketch",
    "Spread",
    "Sprite",
    "Stage",
    "SteppedBrain",
    "SteppedGame",
    "SteppedRole",
    "Stock",
    "StockLengths",
    "Stream",
    "Switch",
    "Tint",
    "Vector",
    "Weights",
    "Whole",
    "WinRate",
    "allowed",
    "await_gesture",
    "below",
    "clear",
    "greater",
    "kernel",
    "kill",
    "large_kernel",
    "lesser",
    "overwrite",
    "rectangle",
    "role_of",
    "roughly",
    "someone_died",
    "to_ticks",
    "two_words",
    "uniform",
]
