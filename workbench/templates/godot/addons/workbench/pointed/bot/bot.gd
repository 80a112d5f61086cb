## The supplied player: a simulation with a person's limits. It looks, thinks and presses once in each reaction time.
extends RefCounted

const Hands := preload("hands.gd")
const Notes := preload("notes.gd")
const Planner := preload("planner.gd")
const Route := preload("route.gd")
const Senses := preload("senses.gd")

const PARTS := ["inputs", "motion", "aim", "shots", "tactics", "buttons", "kinds"]
const TRAIN := "press Train the bot, or run `workbench train-bot`"
const GLANCE := 0.045  # The two looks that show a thing's speed are so many seconds apart.
const CHOOSING := 0.5  # It takes so long over a menu.
const MOUSE_SPEED := 2.0  # in half screens a second
const HOPELESS := 10.0  # For so many seconds it ignores a thing to which it sees no way.
const PATIENCE := 1.5  # If what it wants has come no nearer in so many seconds, it tries another way.

## While it is being trained, this gathers what there is to learn.
var notes: Notes

var _tree: SceneTree
var _hands: Hands
var _senses: Senses
var _dice := RandomNumberGenerator.new()  # of its own, so that the game rolls the same whatever the bot does
var _limits: Dictionary
var _lesson: Dictionary
var _buttons: Array
var _planner: Planner
var _next_look := 0.0
var _looked_at := INF
var _jump_at := INF
var _choose_at := INF
var _threats := []
var _wanted: Senses.Thing
var _target: Senses.Thing
var _pursued: Senses.Thing
var _route: Route
var _given_up := {}  # until when
var _nearest := INF
var _nearer_at := 0.0


func _init(tree: SceneTree, hands: Hands, match_seed: int) -> void:
	_tree = tree
	_hands = hands
	_senses = Senses.new(tree)
	_dice.seed = hash(~match_seed)


## Returns what is wrong, or "". In training, the job brings the lesson, and otherwise the file does.
func prepare(limits: Dictionary, file: String, inputs: Array) -> String:
	_limits = limits
	var lesson: Variant = limits.get("lesson")
	if lesson:
		notes = Notes.new(_senses, lesson) if "notes" in lesson else null
	elif FileAccess.file_exists(file):
		var json := JSON.new()
		lesson = json.data if json.parse(FileAccess.get_file_as_string(file)) == OK else null
		if lesson is not Dictionary or lesson.get("format") != 1 or not lesson.has_all(PARTS):
			return "%s is damaged, or of a later workbench; %s" % [file, TRAIN]
		var gone := _gone_from(lesson)
		if gone:
			return "the bot has learnt to use %s, which the game no longer has; %s" % [gone, TRAIN]
	elif limits.style == "learnt":
		return "the bot has not met this game yet; " + TRAIN
	_lesson = lesson if lesson else {"inputs": inputs}
	_senses.shot_kinds = _lesson.get("shots", [])
	var by_key := {}  # Two actions on one button would have it pressed twice.
	for input: String in _lesson.get("buttons", {}):
		var event := Hands.event_of(input)
		by_key.get_or_add(event.as_text() if event else input, input)
	_buttons = by_key.values()
	return ""


## Under another name, an input would go unused, and a prize would be taken for an enemy.
static func _gone_from(lesson: Dictionary) -> String:
	for input: String in lesson.inputs:
		if not (Hands.event_of(input) or input in Hands.MOUSE_MOVES):
			return input
	for kind: String in lesson.kinds:
		var file := kind.get_slice(":", 0)
		if lesson.kinds[kind].attraction > 0 and file.get_extension() and not ResourceLoader.exists("res://" + file):
			return file
	return ""


## A trial of an input needs only a moment of the match.
func is_done(now: float) -> bool:
	return now >= _lesson.get("seconds", INF)


func tick(player: Node, now: float) -> void:
	var new := _senses.update(player, now)
	if notes:
		notes.tick(new, _tree.paused, now)
	if "trial" in _lesson:
		_try(now)
	elif _tree.paused:
		_choose(now)
	elif _limits.style == "random":
		_flail(now)
	elif _limits.style == "learnt" and _senses.space:
		_choose_at = INF
		_play(now)
	if _senses.space and _hands.mouse_move():
		var step: Vector2 = _hands.mouse_move() * MOUSE_SPEED * _senses.sight / Engine.physics_ticks_per_second
		_hands.point(_senses.space.on_screen(_senses.space.origin(player) + step))


func _play(now: float) -> void:
	if now >= _jump_at:
		_jump_at = INF
		_hands.tap(_lesson.motion.jump.input, now, _lesson.motion.jump.held)
	if now >= _next_look:
		_next_look = now + maxf(_limits.reaction * _dice.randf_range(0.75, 1.25), GLANCE + 0.02)
		_looked_at = now
		_attend(now)
	elif now >= _looked_at + GLANCE:
		_judge_speeds(now - _looked_at)
		_looked_at = INF
		var waypoint := _waypoint(now)
		_act(_planner.choose(_threats, waypoint, null) if waypoint else _planner.choose(_threats, _wanted, _target), now)


## Picks the nearest threats, the most tempting thing and the best target, of those that it has had time to notice.
func _attend(now: float) -> void:
	var seen := _senses.look()
	if not _planner:
		_planner = Planner.new(_senses, _lesson, _limits.reaction)
	_threats = []
	_wanted = null
	_target = null
	var most_wanted := 0.0
	var best_target := 0.0
	for thing in seen:
		if now - thing.born < _limits.reaction or thing.kind == Senses.OWN:
			continue
		var opinion := _planner.opinion(thing.kind)
		# The way round a wall may lead away at first, so it keeps to what it has set out for.
		var nearness := (4.0 if _route and thing == _route.goal else 1.0) / (maxf(thing.gap, 0) + 0.1 * _senses.sight)
		if opinion.attraction < 0:
			_threats.append(thing)
		elif opinion.attraction * nearness > most_wanted and now >= _given_up.get(thing, 0):
			most_wanted = opinion.attraction * nearness
			_wanted = thing
		if opinion.attack * nearness > best_target and (now >= _given_up.get(thing, 0) or _lesson.aim.by):
			best_target = opinion.attack * nearness
			_target = thing
	if _threats.size() > _limits.attention:
		_threats.sort_custom(func(one: Senses.Thing, other: Senses.Thing) -> bool: return one.gap < other.gap)
		_threats.resize(int(_limits.attention))


func _judge_speeds(seconds: float) -> void:
	_threats = _threats.filter(func(thing: Senses.Thing) -> bool: return thing.is_there())
	_wanted = _wanted if _wanted and _wanted.is_there() else null
	_target = _target if _target and _target.is_there() else null
	var error := deg_to_rad(_limits.aim)
	for thing: Senses.Thing in _threats + [_senses.me, _wanted, null if _target in _threats or _target == _wanted else _target]:
		if thing:
			var before := thing.centre
			_senses.locate(thing)
			var moved := thing.centre - before
			# What wraps round the screen has not flown across it.
			thing.velocity = moved / seconds if moved.length() < _senses.sight else Vector2.ZERO
			if thing != _senses.me:
				thing.velocity = thing.velocity.rotated(_dice.randfn(0, error / 2))
				thing.centre += Vector2(_dice.randfn(), _dice.randfn()) * maxf(thing.gap, 0) * error / 2
	if _lesson.motion.jump and _senses.me.velocity.y:  # two looks give the speed of the moment between them
		_senses.me.velocity.y += _lesson.motion.jump.gravity * seconds / 2


## Where a wall is between it and what it is after, this gives the next place on the way round. Otherwise null.
func _waypoint(now: float) -> Senses.Thing:
	var goal := _wanted
	if _target and _lesson.tactics.chase > 0.3 and not (_wanted and _wanted.gap < _target.gap):
		goal = _target
	var walks: bool = _senses.space.has_walls() and not (_lesson.motion.jump or _lesson.motion.steers)
	if not (goal and walks and now >= _given_up.get(goal, 0) and Route.is_needed(_senses, goal)):
		_route = null
		return null
	if not (_route and _route.leads_to(goal)):
		_route = Route.new(_senses, goal)
	if not _route.places:
		_given_up[goal] = now + HOPELESS
		_route = null
		return null
	var waypoint := Senses.Thing.new()
	waypoint.centre = _route.next_place()
	return waypoint


func _act(plan: Planner.Plan, now: float) -> void:
	if _is_stuck(now):
		plan = _any(_planner.safe_plans if _planner.safe_plans else [plan])
		_next_look = now + _lesson.tactics.horizon
	_hands.hold(plan.move.inputs, now + plan.lasts)
	_jump_at = now + plan.jump_at
	if _target and _lesson.aim.by in ["mouse", ""] and not Hands.moves_mouse(_lesson.inputs):
		var line := (_planner.lead(_target) - _senses.me.centre).rotated(_dice.randfn(0, deg_to_rad(_limits.aim)))
		_hands.point(_senses.space.on_screen(_senses.me.centre + line))
	for input: String in _buttons:
		var button: Dictionary = _lesson.buttons[input]
		if _target and _target.gap < button.reach * _senses.sight and _dice.randf() < button.use:
			_hands.tap(input, now, _next_look - now + GLANCE / 2)


func _is_stuck(now: float) -> bool:
	var goal := _route.goal if _route else _wanted
	var left: float = _route.places.size() * _senses.sight if _route else goal.gap if goal else INF
	if not goal or goal != _pursued or left < _nearest - 0.05 * _senses.sight:
		_pursued = goal
		_nearest = left
		_nearer_at = now
	if now - _nearer_at < PATIENCE:
		return false
	_given_up[goal] = now + 2 * PATIENCE
	_pursued = null
	return _threats.all(func(each: Senses.Thing) -> bool: return each.gap > 0.5 * _senses.sight)


func _flail(now: float) -> void:
	if now >= _next_look:
		_next_look = now + _dice.randf_range(0.1, 0.5)
		_hands.point(_tree.root.get_visible_rect().size * Vector2(_dice.randf(), _dice.randf()))
		_hands.hold(_lesson.inputs.filter(func(_input: String) -> bool: return _dice.randf() < 0.4))


## Every style picks something from a menu, or the match would stand still until its time is up.
func _choose(now: float) -> void:
	if _choose_at == INF:
		_choose_at = now + CHOOSING
	elif now >= _choose_at:
		_choose_at = INF
		var choices := _senses.choices()
		if choices:
			var control: Control = _any(choices)
			_hands.point(control.get_global_transform_with_canvas() * (control.size / 2))
			_hands.tap("MOUSE_BUTTON_LEFT", now)


## A trial lists when to hold which inputs, and in which direction to point meanwhile.
func _try(now: float) -> void:
	while _lesson.trial and now >= _lesson.trial[0].at:
		var step: Dictionary = _lesson.trial.pop_front()
		if _senses.space and step.pointing != null:
			var line: Vector2 = Vector2.from_angle(step.pointing) * _senses.space.look() / 2
			_hands.point(_senses.space.on_screen(_senses.locate(_senses.me).get_center() + line))
		_hands.hold(step.inputs)


func _any(items: Array) -> Variant:
	return items[_dice.randi() % items.size()]
