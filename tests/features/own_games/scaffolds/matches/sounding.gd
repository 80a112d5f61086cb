## Reports when each kind of sound ended.
extends "res://addons/workbench/match.gd"

var ends := {}
var nodes := {}


func sound(label, player, properties := {}, from := 0.0):
	var stream := AudioStreamWAV.new()
	stream.mix_rate = 48000
	stream.data = PackedByteArray(Array(range(24000)))
	stream.loop_end = 24000
	stream.loop_mode = int(label == "loop")
	player.stream = stream
	if label == "drawn":
		player.stream = AudioStreamRandomizer.new()
		player.stream.add_stream(0, stream)
	for key in properties:
		player.set(key, properties[key])
	player.finished.connect(func(): ends[label] = ends.get(label, []) + [snappedf(seconds, 0.05)])
	add_child(player)
	nodes[label] = player
	if not player.autoplay:
		player.play(from)


func _begin():
	Engine.time_scale = 0.5
	for label in ["plain", "loop", "stopped", "paused", "again", "drawn"]:
		sound(label, AudioStreamPlayer.new())
	sound("both", AudioStreamPlayer.new(), {"max_polyphony": 2})
	sound("high", AudioStreamPlayer2D.new(), {"pitch_scale": 2.0, "autoplay": true})
	sound("late", AudioStreamPlayer3D.new(), {}, 0.3)


func _tick():
	match roundi(seconds * 60):
		12:
			ends.position = snappedf(nodes.plain.get_playback_position(), 0.05)
			nodes.stopped.stop()
			nodes.paused.stream_paused = true
			nodes.again.play()
			nodes.both.play()
		30:
			nodes.paused.stream_paused = false
		60:
			ends.playing = nodes.keys().filter(func(label): return nodes[label].playing)
			fail(JSON.stringify(ends))
