## What the bot notes while it is trained: how the player moves, and what comes of touching each kind of thing.
extends RefCounted

const Senses := preload("senses.gd")

const EVERY := 0.045  # seconds between two looks
const TOUCH := 0.5  # A touch that goes on counts again after so many seconds, and so does a harm.
const DELAY := 0.25  # Health may fall so many seconds after a hit.
const BLAME := 1.2  # A loss may follow a hit by so many seconds, as after an animation.
const HEALTH := "(?i)^_?(?:current_?|cur_?|player_?)?(?:hp|health|life|lives|shield|hearts|hit_?points)$"

var _senses: Senses
var _detail: String  # "trace", "kinds" or "progress"
var _goals: Array = []  # the nodes on which a win depends
var _trace := []
var _shots := []
var _paused := false
var _kinds := {}
var _harms := []  # each says what fell, and which kinds had just been touched
var _harmed_at := {}  # by what fell
var _followed := {}  # for each thing: where it last was, and when it last touched the player or a shot
var _surfaces := {}  # a thing for each wall and floor that it has touched
var _next_look := 0.0
var _bars := []  # each is an object and the name of its health
var _full := 0.0
var _health := 1.0
var _to_win := 1.0
var _to_lose := 1.0
var _body: Variant
var _place := Vector2.INF


func _init(senses: Senses, lesson: Dictionary) -> void:
	_senses = senses
	_detail = lesson.notes


func tick(new: Array[Senses.Thing], paused: bool, now: float) -> void:
	_paused = _paused or paused
	if not _senses.space or _detail == "progress":
		return
	if _detail == "trace":
		var place: Vector2 = _senses.space.origin(_senses.me.body)
		_trace.append([now, place.x, place.y, _senses.space.heading()])
	elif _senses.me.body is CharacterBody2D:
		_feel(_senses.me.body, now)
	if new or now >= _next_look:
		var seen := _senses.look()
		for thing in new:
			_meet(thing, now)
		if now >= _next_look:
			_next_look = now + EVERY
			_observe(seen, now)


## Takes the shares that are left of the way to a win and to a loss, and the nodes on which a win depends.
func follow(to_win: float, to_lose: float, goals: Array, now: float) -> void:
	_goals = goals
	var health := _share_of_health()
	if health < _health:
		_harm("health", now, DELAY)
	if to_lose < _to_lose:
		_harm("ending", now, DELAY)
	_health = health
	_to_win = to_win
	_to_lose = to_lose


func summary(outcome: String, now: float) -> Dictionary:
	if outcome != "timeout" and _detail == "kinds":
		if _senses.space and is_instance_valid(_senses.me.body) and _senses.me.body.is_inside_tree():
			_observe(_senses.look(), now)
		if outcome == "won":
			for kind: String in _last_touched(now, BLAME):
				_count(kind, "wins")
		elif _harmed_at.values().all(func(then: float) -> bool: return now - then > BLAME):
			_harm("loss", now, BLAME)
	var found := {"health": minf(_health, _to_lose), "to_win": _to_win, "paused": _paused, "sight": _senses.sight}
	return found.merged({"trace": _trace, "shots": _shots, "kinds": _kinds, "harms": _harms})


func _meet(thing: Senses.Thing, now: float) -> void:
	_count(thing.kind, "births")
	_count(thing.kind, "creatures", int([thing.body, thing.body.get_parent()].any(_is_creature)))
	if _senses.is_at_player(thing) and now > 0.1:
		_count(thing.kind, "births_at_player")
		if _detail == "trace":
			_shots.append({"kind": thing.kind, "at": now, "velocity": [0, 0]})
			_followed[thing] = _record(thing, now).merged({"shot": _shots[-1]})


## Spikes may be tiles like any others.
func _feel(body: CharacterBody2D, now: float) -> void:
	for index in body.get_slide_collision_count():
		var surface := body.get_slide_collision(index).get_collider() as Node
		if surface and surface is not CharacterBody2D and surface is not RigidBody2D:
			var thing: Senses.Thing = _surfaces.get_or_add(surface, Senses.Thing.new())
			thing.kind = _senses.kind_of(surface)
			_followed.get_or_add(thing, _record(thing, now).merged({"is_gone": true}, true))
			_touch(thing, now)


func _touch(thing: Senses.Thing, now: float) -> void:
	var record: Dictionary = _followed[thing]
	if now - record.counted > TOUCH:
		record.counted = now
		_count(thing.kind, "touches")
	record.touched = now


func _observe(seen: Array[Senses.Thing], now: float) -> void:
	var shots := seen.filter(func(thing: Senses.Thing) -> bool: return thing.kind == Senses.OWN)
	var speed := _place.distance_to(_senses.me.centre) / EVERY if _place.is_finite() else 0.0
	_place = _senses.me.centre
	for thing in seen:
		var record: Dictionary = _followed.get_or_add(thing, _record(thing, now))
		if now > record.at:
			thing.velocity = (thing.centre - record.place) / (now - record.at)
			if "shot" in record:
				record.shot.velocity = [thing.velocity.x, thing.velocity.y]
				record.erase("shot")
		record.merge({"place": thing.centre, "at": now}, true)
		_count(thing.kind, "looks")
		_count(thing.kind, "as_goal", int(_goals.any(_belongs_to.bind(thing.body))))
		_count(thing.kind, "moving", int(thing.velocity.length() > 0.02 * _senses.sight))
		# It may be gone before the next look, so being about to touch counts.
		if thing.gap < 0.04 * _senses.sight + (thing.velocity.length() + speed) * EVERY:
			_touch(thing, now)
		for shot: Senses.Thing in shots if thing.kind != Senses.OWN else []:
			if shot in _followed and Senses.gap(shot.centre - thing.centre, shot.half + thing.half, 0) < shot.velocity.length() * EVERY:
				_count(thing.kind, "shots_near", int(_followed[shot].mark != thing))
				_followed[shot].merge({"mark": thing, "shot_at": now}, true)
				record.shot_at = now
	for thing: Senses.Thing in _followed.keys():
		var record: Dictionary = _followed[thing]
		if not (record.is_gone or thing.is_there()):
			record.is_gone = true
			_count(thing.kind, "taken", int(now - record.touched < TOUCH and now - record.shot_at > 0.1))
			# A hit shows in that the shot is gone, or else its mark.
			_count(record.mark.kind if record.mark else thing.kind, "hits", int(now - record.shot_at < 0.3))
		if record.is_gone and now - record.touched > BLAME:
			_followed.erase(thing)


func _harm(what: String, now: float, within: float) -> void:
	if _detail == "kinds" and now - _harmed_at.get(what, -INF) > TOUCH:
		_harmed_at[what] = now
		_harms.append({"of": what, "touched": _last_touched(now, within)})


## The kinds that were touched last, if that was within so many seconds.
func _last_touched(now: float, within: float) -> Array:
	var things := _followed.keys().filter(func(thing: Senses.Thing) -> bool: return thing.kind != Senses.OWN)
	var last: float = things.reduce(func(latest, thing): return maxf(latest, _followed[thing].touched), -INF)
	var kinds := {}
	for thing: Senses.Thing in things if now - last <= within else []:
		if last - _followed[thing].touched < 0.1:
			kinds[thing.kind] = true
	return kinds.keys()


## The node may be the body, a part of it such as its health, or the root of the scene that has it as a hit box.
func _belongs_to(node: Variant, body: Node) -> bool:
	if not is_instance_valid(node) or node.is_ancestor_of(_senses.me.body):
		return false
	return node == body or body.is_ancestor_of(node) or node.is_ancestor_of(body)


func _count(kind: String, what: String, more := 1) -> void:
	var counts: Dictionary = _kinds.get_or_add(kind, {})
	counts[what] = counts.get(what, 0) + more


## A person sees the health bar. This finds it by its usual names, on the player, or else on the screen.
func _share_of_health() -> float:
	if _senses.space and not is_same(_senses.me.body, _body):
		_body = _senses.me.body
		var named := RegEx.create_from_string(HEALTH)
		for node: Node in ([_body] + _body.get_children()).filter(func(each: Node) -> bool: return each.get_script() != null):
			for property: Dictionary in node.get_script().get_script_property_list():
				if named.search(property.name):
					_bars.append([node, property.name])
		var shown := RegEx.create_from_string("(?i)health|hp|life")
		for bar: Node in [] if _bars else _body.get_tree().root.find_children("*", "Range", true, false):
			if shown.search(bar.name) and not (bar.owner != _body and _is_creature(bar.owner)):
				_bars.append([bar, "value"])
	var sum := 0.0
	for bar: Array in _bars:
		var held: Variant = bar[0].get(bar[1]) if is_instance_valid(bar[0]) else 0
		sum += maxf(held, 0) if held is int or held is float else 0.0
	_full = maxf(_full, sum)
	return sum / _full if _full else 1.0


static func _is_creature(node: Node) -> bool:
	return node is CharacterBody2D or node is CharacterBody3D


static func _record(thing: Senses.Thing, now: float) -> Dictionary:
	return {"place": thing.centre, "at": now, "touched": -INF, "counted": -INF, "shot_at": -INF, "mark": null, "is_gone": false}
