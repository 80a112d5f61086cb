extends Resource

## Seconds between shots.
@export var reload_time := 0.5
@export var damage := 1
