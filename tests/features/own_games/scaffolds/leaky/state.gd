extends Node
signal died
static var instance: Node
var bosses := ["dragon"]
var readies := 0
var frames := 0
@onready var saved := FileAccess.file_exists("user://saves/slot")


func _init():
	assert(instance == null)
	instance = self


func _ready():
	readies += 1
	add_child(Node.new())


func _process(_delta):
	frames += 1
