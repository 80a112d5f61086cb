# Prints each property of the given resources as `engines.parse_dump` reads it.
extends SceneTree


func _init() -> void:
	var paths := OS.get_cmdline_user_args()
	for number in paths.size():
		var preset := load(paths[number])
		for property in preset.get_property_list():
			if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
				show(number, property.name, preset.get(property.name), property.hint_string)


func show(number: int, key: String, value: Variant, hint: String) -> void:
	if value is Dictionary:
		for inner in value:
			show(number, key + "." + inner, value[inner], "")
	else:
		print(number, " ", key, " ", tagged(value, hint))


func tagged(value: Variant, hint: String) -> String:
	if value is Array:
		return "list " + " ".join(Array(value).map(tagged.bind(hint)))
	if value is float:
		return "real:" + PackedFloat64Array([value]).to_byte_array().hex_encode()
	if value is bool:
		return "switch:%s" % value
	if value is int:  # the hint of an enum lists its members, as in "The Hive:1"
		var member := RegEx.create_from_string("([^,:]+):%d\\b" % value).search(hint)
		return tagged(member.get_string(1), "") if member else "whole:%d" % value
	return "text:" + value.to_utf8_buffer().hex_encode()
