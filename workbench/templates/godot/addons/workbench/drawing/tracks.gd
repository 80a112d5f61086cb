## Remembers where each figure was at each look, and writes that as the scenes of a result.
extends RefCounted

enum Layer { GROUND, WALLS, ACTORS, PLAYER }

const _SHAKE := 0.03  # of the view. A camera that moves less than this is not followed.
const _MARGIN := 0.15  # of the view. What is this near is kept, so that it glides in.
const _SETTLING := 1  # So many looks may pass before a level is built.


## One thing, for as long as it is there without a break.
class Track:
	var id: int
	var layer: int
	var last: int  # the last look that saw it
	var looks := PackedInt32Array()  # at which it changed, to what the next three have
	var figures := PackedInt32Array()
	var positions := PackedVector2Array()
	var turns := PackedFloat32Array()


## The camera's view at each look.
var views: Array[Rect2] = []
## In the order in which the rows that were written refer to them.
var used_figures := []

var _tracks: Array[Track] = []
var _current := {}  # by a node's id and a layer
var _figures := []
var _reaches := []
var _numbers := {}  # of the figures, by their content
var _used := {}  # the place of each among `used_figures`


func begin(view: Rect2) -> void:
	views.append(view)


## The number of this figure, no point of which is further from its origin than `reach`.
func figure(content: Dictionary, reach: float) -> int:
	if content not in _numbers:
		_numbers[content] = _figures.size()
		_figures.append(content)
		_reaches.append(reach)
	return _numbers[content]


func put(id: int, layer: int, number: int, place: Transform2D) -> void:
	if not place.is_finite():
		return
	var look := views.size() - 1
	var track: Track = _current.get([id, layer])
	if not track or track.last < look - 1:
		track = Track.new()
		track.id = _tracks.size()
		track.layer = layer
		_tracks.append(track)
		_current[[id, layer]] = track
	track.last = look
	var turn := place.get_rotation()
	if track.looks and track.figures[-1] == number and track.positions[-1] == place.origin:
		if is_equal_approx(track.turns[-1], turn):
			return
	track.looks.append(look)
	track.figures.append(number)
	track.positions.append(place.origin)
	track.turns.append(turn)


func is_blank() -> bool:
	return _tracks.is_empty()


## A game often clears its field as it ends, which would leave the last picture without the cause.
func hold_last() -> void:
	for track in _tracks:
		if track.last == views.size() - 2:
			track.last += 1


## Gives every look a view of the usual size, or `fixed` if that has an area. Says whether they differ.
func settle_views(fixed: Rect2) -> bool:
	var seen := views.filter(func(view: Rect2) -> bool: return view.has_area())
	seen.sort_custom(func(one: Rect2, other: Rect2) -> bool: return one.get_area() < other.get_area())
	var usual: Rect2 = fixed if fixed.size != Vector2.ZERO else seen[seen.size() >> 1]
	var is_away := func(view: Rect2) -> bool: return view.get_center().distance_to(usual.get_center()) > _SHAKE * usual.size.x
	var is_moving: bool = usual != fixed and seen.any(is_away)
	for look in views.size():
		var centre := views[look].get_center() if is_moving and views[look].has_area() else usual.get_center()
		views[look] = Rect2(centre - usual.size / 2, usual.size)
	return is_moving


## Takes out what never moves, and returns its rows. Ground that moves must not come to lie on top of that.
func take_stage() -> Array:
	var is_still := func(track: Track) -> bool:
		return track.looks[-1] <= _SETTLING and track.last == views.size() - 1 and "seat" not in _figures[track.figures[-1]]
	var has_still_ground := _tracks.all(func(track: Track) -> bool: return track.layer > Layer.GROUND or is_still.call(track))
	var rows := []
	var moving: Array[Track] = []
	for track in _in_layers():
		if is_still.call(track) and (has_still_ground or track.layer == Layer.GROUND):
			rows.append(_row(track, -1))
		else:
			moving.append(track)
	_tracks = moving
	return rows


## The rows of what is in view at each of these looks, which are in order.
func rows_at(looks: PackedInt32Array) -> Array:
	var frames := Array(looks).map(func(_look: int) -> Array: return [])
	var near := views.map(func(view: Rect2) -> Rect2: return view.abs().grow(_MARGIN * absf(view.size.x)))
	for track in _in_layers():
		for frame in range(looks.bsearch(track.looks[0]), looks.bsearch(track.last, false)):
			var change := track.looks.bsearch(looks[frame], false) - 1
			if near[looks[frame]].grow(_reaches[track.figures[change]]).has_point(track.positions[change]):
				frames[frame].append(_row(track, change))
	return frames


## A thousandth is finer than anyone can see, and takes a third of the digits.
static func rounded(number: float) -> float:
	return roundf(number * 1000.0) / 1000.0 if is_finite(number) else 0.0


func _in_layers() -> Array[Track]:
	var sorted: Array[Track] = []
	for layer: int in Layer.values():
		sorted.append_array(_tracks.filter(func(track: Track) -> bool: return track.layer == layer))
	return sorted


func _row(track: Track, change: int) -> Array:
	var number := track.figures[change]
	if number not in _used:
		_used[number] = used_figures.size()
		used_figures.append(_figures[number])
	var at := track.positions[change]
	return [track.id, _used[number], rounded(at.x), rounded(at.y), rounded(track.turns[change])]
