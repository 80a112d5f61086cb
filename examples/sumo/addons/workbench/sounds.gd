## Godot plays sounds in real time, in which a match is over at once. This holds them still, and moves them on
## in game time. As for a player, Engine.time_scale does not affect them.
extends RefCounted

const STILL := 1e-9  # Godot refuses a speed of 0

var _voices := {}  # what each player has been playing, oldest first
var _videos := {}
var _speed := 1.0


class Voice:
	var playback: AudioStreamPlayback
	var seconds: float


func _init(tree: SceneTree) -> void:
	tree.node_added.connect(_on_added)
	reset()


static func is_player(node: Object) -> bool:
	return node is AudioStreamPlayer or node is AudioStreamPlayer2D or node is AudioStreamPlayer3D


func reset() -> void:
	_speed = 1.0
	AudioServer.playback_speed_scale = STILL


func position_of(player: Node) -> float:
	var voices: Array = _voices.get(player.get_instance_id(), [])
	if not voices or not player.has_stream_playback() or voices[-1].playback != player.get_stream_playback():
		return player.get_playback_position()
	var length: float = player.stream.get_length()
	return fmod(voices[-1].seconds, length) if length else voices[-1].seconds


func advance(seconds: float) -> void:
	if _videos:
		_end_videos()
	if not _voices:
		return
	if AudioServer.playback_speed_scale > 2.0 * STILL:  # the game has set it
		_speed = AudioServer.playback_speed_scale
		AudioServer.playback_speed_scale = STILL
	for id: int in _voices.keys():
		var player: Node = instance_from_id(id)
		if not player:
			_voices.erase(id)
		elif not player.has_stream_playback():
			_voices[id].clear()
		elif not player.stream_paused:
			_advance(player, _voices[id], seconds * _speed * player.pitch_scale)


func _on_added(node: Node) -> void:
	if is_player(node):
		_voices.get_or_add(node.get_instance_id(), [])
	elif node is VideoStreamPlayer:
		_videos[node.get_instance_id()] = true


## A video's pictures go by game time, but it would not end until its sound has been heard.
func _end_videos() -> void:
	for id: int in _videos.keys():
		var video: VideoStreamPlayer = instance_from_id(id)
		if not video:
			_videos.erase(id)
		elif video.is_playing() and not video.loop and video.stream_position >= video.get_stream_length():
			video.stop()
			video.finished.emit()


func _advance(player: Node, voices: Array, seconds: float) -> void:
	var newest: AudioStreamPlayback = player.get_stream_playback()
	if not voices or voices[-1].playback != newest:
		if not newest.is_playing():
			return  # a 2D or 3D player starts at its next physics step
		voices.append(Voice.new())
		voices[-1].playback = newest
		voices[-1].seconds = newest.get_playback_position() - seconds  # it has only just begun
		voices.assign(voices.slice(-player.max_polyphony))
	var ended := voices.filter(_ends.bind(player, seconds))
	if ended and player.can_process():
		voices.assign(voices.filter(func(voice: Voice) -> bool: return voice not in ended))
		if not voices:
			player.stop()
		player.finished.emit()


## Moves it on, and tells whether it has come to its end.
func _ends(voice: Voice, player: Node, seconds: float) -> bool:
	voice.seconds += seconds
	var stream: AudioStream = player.stream
	if stream is AudioStreamRandomizer or stream is AudioStreamSynchronized or stream is AudioStreamPolyphonic:
		# Only mixing shows which sounds it plays, and at what pitch.
		var frames := roundi(seconds * AudioServer.get_mix_rate())
		AudioServer.lock()
		AudioServer.playback_speed_scale = 1.0
		var mixed := voice.playback.mix_audio(1.0, frames).size()
		AudioServer.playback_speed_scale = STILL
		AudioServer.unlock()
		return mixed < frames or not voice.playback.is_playing()
	var loops: Variant = player.get("parameters/looping")
	if loops == null:
		loops = stream.loop_mode != AudioStreamWAV.LOOP_DISABLED if stream is AudioStreamWAV else stream.get("loop")
	return not loops and stream.get_length() > 0.0 and voice.seconds >= stream.get_length()
