## Sets properties from the workbench's values, in the type that each property declares.
extends RefCounted

const _PACKED := {
	TYPE_PACKED_INT32_ARRAY: TYPE_INT,
	TYPE_PACKED_INT64_ARRAY: TYPE_INT,
	TYPE_PACKED_FLOAT32_ARRAY: TYPE_FLOAT,
	TYPE_PACKED_FLOAT64_ARRAY: TYPE_FLOAT,
	TYPE_PACKED_STRING_ARRAY: TYPE_STRING,
}
## While the workbench plays, this metadata of a tuned object is called in place of applying its first preset.
const PRESET_HOOK := &"workbench_preset_hook"
## In case the workbench gets to an object later, this tells it what a preset has done to each property.
const PRESET_TRACES := &"_workbench_preset_traces"
const _FIRST_PRESET := &"_workbench_first_preset"
const _LAST_PRESET := &"_workbench_last_preset"


## Returns what is wrong, or "". Godot's own `set` ignores a wrong name or type in silence.
##
## With `defaults`, objects keep their differences. A value that is at its default changes nothing. Otherwise
## an object with a number of its own has that multiplied by value / default, or added to if the default is 0.
static func apply(values: Dictionary, target: Object, defaults := {}) -> String:
	if not is_instance_valid(target):
		return "parameters were applied to a node that is not there"
	var owner_name: String = target.get_script().resource_path if target.get_script() else target.get_class()
	var properties := target.get_property_list()
	for key: String in values:
		var property := find(properties, key)
		if not property:
			return "%s has no property %s; export one, or remove it from game.toml" % [owner_name, key]
		var own: Variant = target.get(property.name)
		var value: Variant = _converted(values[key], property, own)
		if value == null:
			var words := [key, owner_name, JSON.stringify(values[key])]
			return "%s of %s cannot be %s; make its type and its table in game.toml agree" % words
		if key not in defaults:
			target.set(property.name, value)
		elif not is_alike(values[key], defaults[key]):
			target.set(property.name, _scaled(value, defaults[key], target, property.name))
	return ""


## Sets the properties of `target` from a .tres that the workbench exported. Enums go by name.
## For objects that differ, give the `defaults` of game.toml, and each is scaled as it was in the tuning.
static func apply_preset(preset: Resource, target: Object, defaults := {}) -> void:
	var values := {}
	for property in preset.get_script().get_script_property_list():
		if property.usage & PROPERTY_USAGE_GROUP:
			break  # the rest describes the preset
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
			var options := _options(property)
			# Godot spells HEAD_ON as "Head On", and a plain String in lower case expects "head_on".
			var own := str(target.get(find(target.get_property_list(), property.name).get("name", "")))
			var spelled := func(text: String): return text.to_snake_case() if own == own.to_lower() else text
			var named := func(value): return spelled.call(options.find_key(value)) if options else value
			var held: Variant = preset.get(property.name)
			values[property.name] = held.map(named) if held is Array else named.call(held)
	var respelled := {}
	for key: String in values:
		for other: String in defaults:
			if _plain(key) == _plain(other):
				respelled[key] = defaults[other]
	var identity := preset.resource_path if preset.resource_path else str(preset)
	var traces := {}
	if target.get_meta(_LAST_PRESET, "") == identity:  # a duplicate, or back from a pool, is not scaled twice
		for key: String in respelled:
			values.erase(key)
		traces = target.get_meta(PRESET_TRACES).duplicate(true)
	target.set_meta(_FIRST_PRESET, target.get_meta(_FIRST_PRESET, identity))
	target.set_meta(_LAST_PRESET, identity)
	for key: String in values:
		var property: StringName = find(target.get_property_list(), key).get("name", "")
		traces[property] = {"before": target.get(property), "scaled": key in respelled}
	var applying: Callable = target.get_meta(PRESET_HOOK, apply) if target.get_meta(_FIRST_PRESET) == identity else apply
	var problem: String = applying.call(values, target, respelled)
	for property: StringName in traces:
		traces[property].get_or_add("after", target.get(property))
	target.set_meta(PRESET_TRACES, traces)
	if problem:
		push_error(problem)


static func is_alike(one: Variant, other: Variant) -> bool:
	if one is Array and other is Array:
		return one.size() == other.size() and range(one.size()).all(func(at): return is_alike(one[at], other[at]))
	if _is_number(one) and _is_number(other):
		return absf(one - other) <= 1e-9 * absf(other)
	return _plain(str(one)) == _plain(str(other))


static func _scaled(value: Variant, default: Variant, target: Object, property: StringName) -> Variant:
	var own: Variant = target.get(property)
	if not (_is_number(own) and _is_number(default)) or is_alike(own, default):
		return value
	if target.get_script() and is_same(own, target.get_script().get_property_default_value(property)):
		return value
	var scaled: float = float(own) * value / default if default else own + value
	return roundi(scaled) if own is int else scaled


static func _is_number(value: Variant) -> bool:
	return value is float or value is int


## An export may spell moveSpeed as move_speed.
static func find(properties: Array, key: String) -> Dictionary:
	for property: Dictionary in properties:
		if property.name == key and property.usage & (PROPERTY_USAGE_SCRIPT_VARIABLE | PROPERTY_USAGE_STORAGE):
			return property
	for property: Dictionary in properties:
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and _plain(property.name) == _plain(key):
			return property
	return {}


## Null if the property cannot hold it.
static func _converted(value: Variant, property: Dictionary, present: Variant) -> Variant:
	var type: int = property.type if property.type else typeof(present)
	var options := _options(property)
	if value is not Array:
		return _single(value, type, options)
	var item_type: int = present.get_typed_builtin() if present is Array else _PACKED.get(type, TYPE_NIL)
	var items: Array = value.map(_single.bind(item_type, options))
	if null in items or type not in [TYPE_NIL, TYPE_ARRAY] + _PACKED.keys():
		return null
	if type in _PACKED:
		return type_convert(items, type)
	return Array(items, item_type, &"", null) if item_type else items


static func _single(value: Variant, type: int, options: Dictionary) -> Variant:
	if value is String and options:
		for option: String in options:
			if _plain(option) == _plain(value):
				return options[option] if type == TYPE_INT else type_convert(option, type)
		return null
	var is_number := _is_number(value)
	match type:
		TYPE_NIL:
			return value
		TYPE_BOOL:  # an export has a switch as an enum
			return value if value is bool else null
		TYPE_INT:
			return int(value) if is_number and value == int(value) else null
		TYPE_FLOAT:
			return float(value) if is_number else null
		TYPE_STRING, TYPE_STRING_NAME:
			return type_convert(value, type) if value is String else null
	return null


## An exported enum's values by name, from a hint such as "Slow:30,Fast", or "2/2:Slow:30,Fast" for an array.
static func _options(property: Dictionary) -> Dictionary:
	var hint: String = property.hint_string
	if property.hint == PROPERTY_HINT_TYPE_STRING and hint.get_slice(":", 0).ends_with("/%d" % PROPERTY_HINT_ENUM):
		hint = hint.substr(hint.find(":") + 1)
	elif property.hint != PROPERTY_HINT_ENUM:
		return {}
	var options := {}
	var number := -1
	for option in hint.split(","):
		number = int(option.get_slice(":", 1)) if ":" in option else number + 1
		options[option.get_slice(":", 0)] = number
	return options


static func _plain(text: String) -> String:
	return text.to_lower().replace("_", "").replace("-", "").replace(" ", "")
