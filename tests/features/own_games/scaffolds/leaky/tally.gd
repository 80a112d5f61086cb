extends RefCounted
const STATS := preload("stats.tres")
static var kills := 0
static var seen := {"rooms": [1]}
static var packed := PackedInt32Array([1])
static var dice := RandomNumberGenerator.new()


class Inner:
	static var count := 0


static func haunt(tree):
	tree.process_frame.connect(func(): kills += 1)
	STATS.hit.connect(func(): kills += 100)
