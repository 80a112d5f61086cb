## Keeps the sliders' values on an object while it starts, whatever else sets its variables meanwhile.
## What it knows of an object is in that object's metadata, so a duplicate is not scaled a second time.
extends RefCounted

const Parameters := preload("parameters.gd")
const Places := preload("places.gd")

const SLIDERS := &"workbench_sliders"  # by property
const SEEN := &"workbench_seen"  # the last value of each property that is known to follow from its slider
const STARTING := &"workbench_starting"
const ANCHORS := &"_workbench_anchors"  # where each number and its slider were when a drag began


## Returns what is wrong, or "". Parameters.apply explains `defaults`.
static func hold(values: Dictionary, target: Object, defaults: Dictionary) -> String:
	if not is_instance_valid(target):
		return Parameters.apply(values, target)
	var sliders: Dictionary = target.get_meta(SLIDERS, {}).duplicate()
	var seen: Dictionary = target.get_meta(SEEN, {}).duplicate()
	var is_default := _are_defaults(values, defaults)
	var unapplied := values.duplicate()
	var scaling := defaults.duplicate()
	var traces: Dictionary = target.get_meta(Parameters.PRESET_TRACES, {})
	for key: String in values:
		var property: StringName = _property(key, target)
		var slider := {"values": {key: values[key]}, "defaults": defaults, "leaves_presets": is_default}
		if key in defaults and sliders.get(property) == slider and is_same(seen[property], target.get(property)):
			unapplied.erase(key)  # it is shared, a duplicate, or back in the tree
		elif not is_default and property in traces and is_same(traces[property].after, target.get(property)):
			target.set(property, traces[property].before)  # the slider takes the place of that preset too
			if not traces[property].scaled:
				scaling.erase(key)
		sliders[property] = slider
	var problem := Parameters.apply(unapplied, target, scaling)
	for property: StringName in sliders:
		seen[property] = target.get(property)
	target.set_meta(SLIDERS, sliders)
	target.set_meta(SEEN, seen)
	target.set_meta(STARTING, true)
	target.set_meta(Parameters.PRESET_HOOK, _apply_preset)
	return problem


## In live play, sliders that `hold` has applied have moved.
static func move(before: Dictionary, values: Dictionary, target: Object) -> void:
	var sliders: Dictionary = target.get_meta(SLIDERS).duplicate(true)
	for key: String in values:
		var property := _property(key, target)
		if values[key] != before[key] and values[key] is float:
			drag(target, [property], before[key], values[key])
		elif values[key] != before[key]:
			Parameters.apply({key: values[key]}, target)
		sliders[property].values = {key: values[key]}
		sliders[property].leaves_presets = _are_defaults(values, sliders[property].defaults)
		accept(target, property)
	target.set_meta(SLIDERS, sliders)


## Moves a number of a living object with its slider. One that the game has changed meanwhile, such as health,
## moves in proportion. `path` is a property, and then any indices or keys inside it.
static func drag(target: Object, path: Array, from: Variant, to: Variant) -> void:
	var own: Variant = _number_at(target, path)
	if own == null:
		return
	var anchors: Dictionary = target.get_meta(ANCHORS, {}).duplicate()
	var anchor: Dictionary = anchors.get(path, {})
	if not (anchor and is_same(anchor.last, own)):  # Otherwise each small step would be rounded away.
		anchor = {"own": own, "slider": from}
	var moved: Variant = to
	if own is not bool and not Parameters.is_alike(anchor.own, anchor.slider):
		moved = float(anchor.own) * to / anchor.slider if anchor.slider else anchor.own + to
		if own is int:  # A slider takes nobody's last hit point.
			moved = maxi(roundi(moved), 1) if moved > 0 else roundi(moved)
	elif own is int:
		moved = Places.whole_if_so(to)
	if target is Timer and path[0] == "wait_time" and not target.is_stopped():
		target.start(maxf(target.time_left * moved / own, 0.001))
	target.set(path[0], Places.with_item(target.get(path[0]), path.slice(1), moved))
	anchors[path] = anchor.merged({"last": _number_at(target, path)}, true)
	target.set_meta(ANCHORS, anchors)


## Applies them again where something else has set the variables.
static func check(target: Variant) -> void:
	if is_instance_valid(target) and target.has_meta(STARTING):
		for property: StringName in target.get_meta(SLIDERS):
			if not is_same(target.get(property), target.get_meta(SEEN)[property]):
				reapply(target, property, true)


## From now on, a change is the game's own business.
static func release(target: Variant) -> void:
	if is_instance_valid(target):
		check(target)
		target.remove_meta(STARTING)


## A value that was worked out from a `source` with the same slider has been scaled already.
static func reapply(target: Variant, property: StringName, even_if_started: bool, source: Variant = null) -> void:
	if not _holds(target, property):
		return
	var is_starting: bool = target.has_meta(STARTING) or (target is Node and not target.is_inside_tree())
	var is_scaled: bool = (
		_holds(source, property) and source.get_meta(SLIDERS)[property] == target.get_meta(SLIDERS)[property]
	)
	if (even_if_started or is_starting) and not is_scaled:
		var slider: Dictionary = target.get_meta(SLIDERS)[property]
		Parameters.apply(slider.values, target, slider.defaults)
	accept(target, property)


static func accept(target: Variant, property: StringName) -> void:
	if _holds(target, property):
		target.set_meta(SEEN, target.get_meta(SEEN).merged({property: target.get(property)}, true))


## The sliders take the place of an object's first preset, as their export will. If all are at their defaults,
## the project plays as it is. A later preset is part of the game, as in a boss's second phase.
static func _apply_preset(values: Dictionary, target: Object, defaults: Dictionary) -> String:
	var sliders: Dictionary = target.get_meta(SLIDERS)
	for key: String in values.keys():
		var slider: Dictionary = sliders.get(_property(key, target), {})
		if slider and not slider.leaves_presets:
			values.erase(key)
			if key not in defaults:  # or else it has been scaled already
				values.merge(slider.values)
	var problem := Parameters.apply(values, target, defaults)
	for property: StringName in sliders:
		accept(target, property)
	return problem


static func _property(key: String, target: Object) -> StringName:
	return key if key in target else Parameters.find(target.get_property_list(), key).get("name", "")


static func _holds(target: Variant, property: StringName) -> bool:
	return typeof(target) == TYPE_OBJECT and is_instance_valid(target) and property in target.get_meta(SLIDERS, {})


static func _are_defaults(values: Dictionary, defaults: Dictionary) -> bool:
	return values.keys().all(func(key): return Parameters.is_alike(values[key], defaults.get(key)))


## It is null if the game has taken it out, as a spawner does with a wave that it has sent.
static func _number_at(target: Object, path: Array) -> Variant:
	var found: Variant = target.get(path[0])
	for spelled: String in path.slice(1):
		var key: Variant = Places.key_in(found, spelled)
		var is_gone: bool = key not in found if found is Dictionary else typeof(found) >= TYPE_ARRAY and key >= found.size()
		if found == null or is_gone:
			return null
		found = found[key]
	return found if found is float or found is int or found is bool else null
