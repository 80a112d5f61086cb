## A few words over the game. It is no node, so the game cannot meet it, and it shows while the game stands still.
extends RefCounted

const LINES_HIGH := 30.0  # The screen is as high as so many lines.

var _viewport: Viewport
var _canvas := RenderingServer.canvas_create()
var _item := RenderingServer.canvas_item_create()
var _shown := []


func _init(viewport: Viewport) -> void:
	_viewport = viewport
	RenderingServer.viewport_attach_canvas(viewport.get_viewport_rid(), _canvas)
	RenderingServer.viewport_set_canvas_stacking(viewport.get_viewport_rid(), _canvas, 1 << 20, 0)
	RenderingServer.canvas_item_set_parent(_item, _canvas)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		RenderingServer.free_rid(_item)
		RenderingServer.free_rid(_canvas)


func show(text: String) -> void:
	var screen := _viewport.get_visible_rect().size
	if _shown == [text, screen]:
		return
	_shown = [text, screen]
	RenderingServer.canvas_item_clear(_item)
	if not text:
		return
	var font := ThemeDB.fallback_font
	var size := maxi(8, roundi(minf(screen.x, screen.y) / LINES_HIGH))
	var width := screen.x - 2 * size
	var height := font.get_multiline_string_size(text, HORIZONTAL_ALIGNMENT_CENTER, width, size).y + 1.5 * size
	var top := screen.y - height
	RenderingServer.canvas_item_add_rect(_item, Rect2(0, top, screen.x, height), Color(0.07, 0.08, 0.11, 0.92))
	var corner := Vector2(size, top + 0.75 * size + font.get_ascent(size))
	font.draw_multiline_string(_item, corner, text, HORIZONTAL_ALIGNMENT_CENTER, width, size)
