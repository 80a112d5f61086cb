class_name Actor extends CharacterBody2D

## How fast it "walks".
@export_range(20, 300, 5, "suffix:px/s") var moveSpeed := 80.0
