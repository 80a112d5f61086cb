extends Resource
signal hit
@export var hp := 1
@export var shape: Shape2D
var log := []
