## A way round the walls that are in view, found by A* on a grid that starts at the player.
extends RefCounted

const Senses := preload("senses.gd")

const MOST_SQUARES := 250
const SIDES: Array[Vector2i] = [Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP, Vector2i.DOWN]

var goal: Senses.Thing
## The places to pass, from the last to the first. It is empty if there is no way.
var places: Array[Vector2] = []

var _senses: Senses
var _step: float
var _end: Vector2


func _init(senses: Senses, to: Senses.Thing) -> void:
	_senses = senses
	_step = maxf(senses.me.half.length(), senses.sight / 10)
	_end = to.centre
	goal = to
	var start := senses.me.centre
	var before := {Vector2i.ZERO: null}
	var open := [[0.0, 0, Vector2i.ZERO]]  # each is minus its estimate, its steps so far, and its square
	while open and before.size() < MOST_SQUARES:
		var best: Array = open.pop_back()
		var offset: Vector2 = best[2] * _step
		if Senses.gap(_end - start - offset, to.half + senses.me.half, 0) < _step / 2:
			var square: Variant = best[2]
			while square != null:
				places.append(start + square * _step)
				square = before[square]
			return
		for side in SIDES:
			var square: Vector2i = best[2] + side
			var place := start + square * _step
			if square not in before and place == senses.space.within_view(place) and _is_clear(offset, side * _step):
				before[square] = best[2]
				var entry := [-best[1] - 1.5 * place.distance_to(_end) / _step, best[1] + 1, square]
				open.insert(open.bsearch(entry), entry)


## Tells whether walking straight at it would end at a wall.
static func is_needed(senses: Senses, to: Senses.Thing) -> bool:
	var line := to.centre - senses.me.centre
	return Senses.gap(line - senses.space.slide(Vector2.ZERO, line), to.half + senses.me.half, 0) > 0.1 * senses.sight


func leads_to(thing: Senses.Thing) -> bool:
	return thing == goal and thing.centre.distance_to(_end) < 0.5 * _senses.sight


## The place to head for now. Corners are cut where nothing is in the way.
func next_place() -> Vector2:
	while places.size() > 1 and _is_clear(Vector2.ZERO, places[-2] - _senses.me.centre):
		places.pop_back()
	return places[-1]


func _is_clear(offset: Vector2, motion: Vector2) -> bool:
	return _senses.space.slide(offset, motion).distance_to(offset + motion) < 0.1 * _step
