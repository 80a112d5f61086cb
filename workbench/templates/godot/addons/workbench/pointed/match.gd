## Plays the [match] table of game.toml. A match script may extend this one, for what that table cannot say.
extends "../match.gd"

const Bot := preload("bot/bot.gd")
const Hands := preload("bot/hands.gd")
const Watch := preload("watch.gd")

var scene: Node
var player: Node:
	get:
		return _player.node

var _table: Dictionary
var _player: Watch
var _endings := {"won": [], "lost": []}
var _score: Watch
var _totals := []  # by seat, and then by name
var _hands: Hands
var _bot: Bot
var _has_started := false


func _begin() -> void:
	_table = _plan.get("match", {})
	if not _table:
		fail("game.toml needs a [match] table for this match script")
		return
	var packed := load("res://" + _table.scene) as PackedScene
	if not packed:
		fail("%s is not a scene that Godot can load" % _table.scene)
		return
	scene = packed.instantiate()
	_player = _watch(_table.player + ":freed")
	for outcome: String in _endings:
		_endings[outcome] = _table[outcome].map(_watch)
	_score = _watch(_table.score) if _table.score else null
	for table: Dictionary in _table.totals:
		_totals.append({})
		for total: String in table:
			_totals[-1][total] = _watch(table[total])
	_hands = Hands.new(get_tree())
	if _table.bot.ends_with(".json") and not is_person(1):
		_bot = Bot.new(get_tree(), _hands, match_seed)
		var problem := _bot.prepare(players[1], "res://" + _table.bot, _table.inputs)
		if problem:
			result = {"error": problem, "fatal": true}
	start(scene)


func _tick() -> void:
	if not _has_started:
		_has_started = true
		for step: String in _table.start:
			_take(step)
	var outcome := _outcome()
	if outcome:
		finish(outcome)
		return
	if seconds >= _table.seconds or (_bot and _bot.is_done(seconds)):
		finish("timeout")
		return
	_hands.tick(seconds)
	if _bot:
		_bot.tick(player, seconds)
	elif player and not (is_person(1) or player.has_node("WorkbenchBot")):
		_add_own_bot()
	if _bot and _bot.notes:
		_inform_notes()


func _sketch(frame: Sketch) -> void:
	frame.player(player, 1)
	frame.shapes(get_tree().root)


## Adds the score and the metrics that game.toml points at.
func finish(ending: Variant, metrics: Variant = null, scores: Variant = null) -> void:
	if result:
		return
	var by_seat: Array = metrics if metrics else [{}, {}]
	var needed: Array = [_player] + _endings.lost
	for seat in _totals.size():
		for total: String in _totals[seat]:
			by_seat[seat][total] = _totals[seat][total].value()
			needed.append(_totals[seat][total])
	if _score and scores == null:
		scores = [0, _score.value()]
		needed.append(_score)
	for watch: Watch in needed + _endings.won:
		var problem := watch.problem(watch in needed and str(ending) == "timeout" or watch == _player)
		if problem:
			fail(problem)
	super(ending, by_seat, scores)
	if _bot and _bot.notes and not result.has("error"):
		_inform_notes()
		result.notes = _bot.notes.summary(str(ending), seconds)


## Of two endings in one step, the loss counts. But a game that leaves its scene on a win frees the player too.
func _outcome() -> String:
	var found := ""
	for outcome: String in ["lost", "won"]:
		for watch: Watch in _endings[outcome]:
			if watch.has_happened():
				if not watch.is_swept_away:
					return outcome
				found = found if found else outcome
	return found


func _watch(text: String) -> Watch:
	return Watch.new(text, scene, get_tree())


## Calls a method, emits a signal or taps an input, as the player would to begin.
func _take(step: String) -> void:
	var called := step.get_slice(":", 1).strip_edges()
	var node := Watch.find(step.get_slice(":", 0).strip_edges(), scene, get_tree())
	if ":" not in step and Hands.event_of(step):
		_hands.tap(step, seconds)
	elif ":" in step and node and node.has_signal(called):
		node.emit_signal(called)
	elif ":" in step and node and node.has_method(called):
		node.call(called)
	else:
		fail("start: %s is no input action, and no NODE:METHOD or NODE:SIGNAL of %s" % [step, _table.scene])


func _add_own_bot() -> void:
	var script := load("res://" + _table.bot) as Script
	var bot: Node = script.new() as Node if script else null
	if not bot:
		fail("bot: %s is not a script that extends Node" % _table.bot)
		return
	bot.name = "WorkbenchBot"
	apply(players[1], bot)
	player.add_child(bot)


func _inform_notes() -> void:
	var goals: Array = _endings.won.map(func(each: Watch) -> Node: return each.node)
	_bot.notes.follow(_remaining("won"), _remaining("lost"), goals, seconds)


## The share of the way to that ending which is still left, as a health bar would show it.
func _remaining(outcome: String) -> float:
	var least := 1.0
	for watch: Watch in _endings[outcome]:
		least = minf(least, watch.remaining())
	return least
