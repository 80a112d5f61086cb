## Imagines each move for a moment ahead, with all else going straight on, and picks the best.
extends RefCounted

const Senses := preload("senses.gd")

const STEPS := 8  # of a path that bends under gravity
const SHORT_STEP := 0.16  # seconds
const JUMPS := [[0], [1], [2], [3]]
const FLAPS := [[0, 2, 4], [0, 3, 6], [0, 3], [0, 5], [1, 4], [1, 6], [2, 5], [3, 7], [4], [5], [6]]
const DAWDLING := 0.04  # Of two jumps that get as far, it takes the earlier.
const HIT := 3.0  # A hit is so many times as bad as a graze.


class Plan:
	var move: Dictionary
	var lasts := INF  # after which the move's inputs are let go
	var jumps := []  # the steps of the path at which it jumps
	var jump_at := INF  # the time of the first
	var path: PackedVector2Array  # It starts with the present place.
	var end: Vector2  # where it comes to rest, after any fall
	var heading: float  # at the next decision
	var is_fatal := false  # It ends in a pit, or meets a surface that harms.


## After `choose`, those that were possible and not fatal.
var safe_plans: Array[Plan] = []

var _senses: Senses
var _motion: Dictionary
var _tactics: Dictionary
var _aim: Dictionary
var _kinds: Dictionary
var _plans: Array[Plan] = []
var _times: PackedFloat32Array
var _soon: int  # the step of the path at which it will decide again
var _home: Vector2
var _first_view: Vector2
var _facing := Vector2.RIGHT
var _is_boxed := true
var _visits := {}  # how often it has been in each square of the level
var _last: Plan


func _init(senses: Senses, lesson: Dictionary, reaction: float) -> void:
	_senses = senses
	_motion = lesson.motion
	_tactics = lesson.tactics
	_aim = lesson.aim
	_kinds = lesson.kinds.merged({"": {"attraction": 1.0, "attack": 0.0}})  # A waypoint is of no kind.
	_home = senses.me.centre
	_first_view = senses.space.on_screen(Vector2.ZERO)
	var horizon := maxf(_tactics.horizon, 1.5 * reaction)
	var step := horizon / STEPS
	if _motion.jump:
		_times = range(STEPS + 1).map(func(count: int) -> float: return count * step)
		_soon = clampi(roundi(reaction / step), 1, STEPS)
	else:
		_times = [0.0, reaction / 3, reaction, horizon] if _motion.steers else [0.0, minf(SHORT_STEP, horizon / 2), horizon]
		_soon = _times.size() - 2
	for move: Dictionary in _motion.moves:
		_add_plan(move, INF, [])
		if move.spin or (move.inputs and not _motion.steers):
			_add_plan(move, _times[1], [])
		for jumps: Array in [] if not _motion.jump else JUMPS + FLAPS if _motion.jump.flies else JUMPS:
			_add_plan(move, INF, jumps)
		if _motion.jump and move.inputs:  # a short leap, as onto a small platform
			_add_plan(move, _times[STEPS / 2], [0])


## How much it likes that kind of thing, or dislikes it below 0, and how much it wants to attack it.
func opinion(kind: String) -> Dictionary:
	return _kinds.get(kind, _kinds["*"])


## `wanted` and `target` may be null.
func choose(threats: Array, wanted: Senses.Thing, target: Senses.Thing) -> Plan:
	var best: Plan
	var least := INF
	# A camera that has never moved shows all of the arena.
	_is_boxed = _senses.space.on_screen(Vector2.ZERO).distance_to(_first_view) < 16
	var is_grounded := _is_grounded()
	var explores: bool = not _motion.runs and (_motion.moves.size() > 1 if _motion.jump else not (threats or wanted))
	safe_plans.clear()
	for plan in _plans:
		if not _imagine(plan, is_grounded):
			continue
		if not plan.is_fatal:
			safe_plans.append(plan)
		var cost := -_appeal(plan, wanted, target) + (HIT if plan.is_fatal else 0.0)
		cost -= _tactics.habit if _last and plan.move == _last.move else 0.0
		cost += _tactics.effort * plan.jumps.size()
		cost += _tactics.curiosity * log(1 + _visits.get(_square(plan.end), 0)) if explores else 0.0
		cost += DAWDLING * plan.jumps[0] if explores and plan.jumps else 0.0
		for threat: Senses.Thing in threats:
			if cost >= least:
				break
			cost -= opinion(threat.kind).attraction * _danger(plan.path, threat)
		if cost < least:
			least = cost
			best = plan
	# Where it only means to go counts too, or it would put off the same jump for ever.
	for point: Vector2 in [best.path[0], best.end]:
		_visits[_square(point)] = _visits.get(_square(point), 0) + 1
	_last = best
	_facing = _facing_after(best)
	return best


## Where to shoot so as to hit it.
func lead(target: Senses.Thing) -> Vector2:
	var flight: float = target.centre.distance_to(_senses.me.centre) / _aim.speed if _aim.speed else 0.0
	return target.centre + target.velocity * minf(flight, 1.5)


func _add_plan(move: Dictionary, lasts: float, jumps: Array) -> void:
	var plan := Plan.new()
	plan.move = move
	plan.lasts = lasts
	plan.jumps = jumps
	plan.jump_at = _times[jumps[0]] if jumps else INF
	plan.path.resize(_times.size())
	_plans.append(plan)


func _square(point: Vector2) -> Vector2i:
	return Vector2i((point / (0.3 * _senses.sight)).floor())


func _is_grounded() -> bool:
	if not (_motion.jump and _senses.space.has_walls()) or _motion.jump.flies:
		return false
	_senses.space.slide(Vector2.ZERO, Vector2(0, 2))
	return _senses.space.normal.y < -0.7


## Fills in the plan's path. It returns false if the plan's jump would not be possible.
func _imagine(plan: Plan, is_grounded: bool) -> bool:
	var space := _senses.space
	var start := _senses.me.centre
	var velocity := _senses.me.velocity
	var heading: float = space.heading()
	var has_walls: bool = space.has_walls() and not (_motion.jump and _motion.jump.flies)
	var offset := Vector2.ZERO
	plan.path[0] = start
	plan.is_fatal = false
	for step in range(1, _times.size()):
		var seconds := _times[step] - _times[step - 1]
		var is_held := _times[step - 1] < plan.lasts
		var push := Vector2(plan.move.push[0], plan.move.push[1]) if is_held else Vector2.ZERO
		if _motion.steers:
			heading += plan.move.spin * seconds if is_held else 0.0
			push = push.rotated(heading)
		if step - 1 in plan.jumps:
			if not (is_grounded or _motion.jump.flies):
				return false
			velocity.y = _motion.jump.speed
		var kept := exp(-seconds / _motion.lag)
		var motion: Vector2 = push * seconds + (velocity - push) * _motion.lag * (1 - kept)
		var next := push + (velocity - push) * kept
		if _motion.jump:
			next.y = minf(velocity.y + _motion.jump.gravity * seconds, maxf(_motion.jump.fastest_fall, velocity.y))
			motion.y = (velocity.y + next.y) / 2 * seconds
		if _motion.runs:  # by itself
			next.x = velocity.x
			motion.x = velocity.x * seconds
		velocity = next
		if has_walls:
			offset = space.slide(offset, motion)
			plan.is_fatal = plan.is_fatal or _harms(space.surface)
			is_grounded = space.normal.y < -0.7
			if absf(space.normal.y) > 0.7:
				velocity.y = 0
		else:
			offset += motion
		plan.path[step] = space.within_view(start + offset) if _is_boxed and not _motion.jump else start + offset
		if step == _soon:
			plan.heading = heading
	plan.end = plan.path[-1]
	if _motion.jump and has_walls and not is_grounded:
		var depth := 2 * _senses.sight
		plan.end = start + space.slide(offset, Vector2(0, depth))
		var is_pit := plan.end.y >= plan.path[-1].y + depth - 1
		plan.is_fatal = plan.is_fatal or is_pit or _harms(space.surface)
	return true


func _harms(surface: Object) -> bool:
	return surface is Node and _kinds.get(_senses.kind_of(surface), {}).get("attraction", 0) < 0


## It is about 1 for a graze, and less the wider it passes and the later.
func _danger(path: PackedVector2Array, threat: Senses.Thing) -> float:
	var half := (threat.half + _senses.me.half).maxf(0.001)
	var radius := threat.radius + _senses.me.radius
	var margin: float = _tactics.margin * _senses.sight
	var danger := 0.0
	var from := (threat.centre - path[0]) / half
	for step in range(1, path.size()):
		var to := (threat.centre + threat.velocity * _times[step] - path[step]) / half
		# No move changes where it is now, so that is left out.
		var nearest := Geometry2D.get_closest_point_to_segment(Vector2.ZERO, from.lerp(to, 0.2), to)
		var gap := Senses.gap(nearest * half, half, radius)
		var harm := exp(-gap / margin) if gap > 0 else HIT - gap / minf(half.x, half.y)
		danger += harm * (1.0 - 0.6 * _times[step - 1] / _times[-1])
		from = to
	return danger * 2 / (path.size() - 1)


## Each part is about 1 for going straight at what it wants, times how much it wants that.
func _appeal(plan: Plan, wanted: Senses.Thing, target: Senses.Thing) -> float:
	var here := plan.path[0]
	var soon := plan.path[_soon]
	var stride: float = _motion.speed * _times[_soon]
	var reach: float = _motion.speed * _times[-1]
	var away := here - _home
	var astray := (soon + plan.path[-1]) / 2 - _home
	if _motion.runs:
		away.x = 0
		astray.x = 0
	var appeal: float = _tactics.home * (away.length_squared() - astray.length_squared()) / (_senses.sight * reach)
	appeal *= 1.0 if _is_boxed and not wanted else 0.1  # an open world has no corners, and a prize may lie in one
	appeal += _tactics.onward * (plan.path[-1].x - here.x) / reach
	if wanted:
		var nearest := INF
		for step in range(1, plan.path.size()):
			var there := wanted.centre + wanted.velocity * _times[step]
			var passed := Geometry2D.get_closest_point_to_segment(there, plan.path[step - 1], plan.path[step])
			nearest = minf(nearest, passed.distance_to(there))
		var distance := here.distance_to(wanted.centre)
		var gain := (distance - nearest) / maxf(minf(reach, distance), stride)
		gain += (distance - soon.distance_to(wanted.centre)) / stride
		appeal += opinion(wanted.kind).attraction * gain / 2
	if target:
		var mark := lead(target)
		var best: float = _tactics.distance * _senses.sight
		var closing := absf(here.distance_to(mark) - best) - absf(soon.distance_to(mark) - best)
		appeal += opinion(target.kind).attack * (_tactics.chase * closing / stride + _tactics.aiming * _aimed(plan, mark, stride))
	return appeal


func _aimed(plan: Plan, mark: Vector2, stride: float) -> float:
	var towards := mark - plan.path[_soon]
	match _aim.by:
		"fixed":
			var line := Vector2.from_angle(_aim.offset)
			return (absf(line.cross(mark - plan.path[0])) - absf(line.cross(towards))) / stride
		"move":
			return _facing_after(plan).rotated(_aim.offset).dot(towards.normalized())
		"heading":
			return 1.0 - absf(angle_difference(plan.heading + _aim.offset, towards.angle()))
	return 0.0


func _facing_after(plan: Plan) -> Vector2:
	var push := Vector2(plan.move.push[0], plan.move.push[1])
	return push.normalized() if push else _facing
