## The forward pass of Bump!'s network. docs/evolve.md describes it.
## Positions are from the centre of the arena with y up, and velocities are per second.
extends RefCounted

const INPUTS := 8
const OUTPUTS := 4


## The chances of pressing up, right, down and left. `ai` is an exported preset.
## `me` and `foe` are [x, y, vx, vy].
static func chances(ai: Resource, me: Array, foe: Array) -> Array[float]:
	var flip_x: bool = foe[0] < me[0]
	var flip_y: bool = foe[1] < me[1]
	var scale: Array[float] = [
		(-1.0 if flip_x else 1.0) / ai.rules.half_width,
		(-1.0 if flip_y else 1.0) / ai.rules.half_height,
	]
	var seen := me + foe
	var weights: Array[float] = ai.weights
	var outputs := weights.slice(0, OUTPUTS)
	for row in range(OUTPUTS, weights.size(), 1 + INPUTS + OUTPUTS):
		var total := weights[row]
		for place in INPUTS:
			total += weights[row + 1 + place] * (seen[place] * scale[place % 2])
		for place in OUTPUTS:
			outputs[place] += sigmoid(total) * weights[row + 1 + INPUTS + place]

	var odds: Array[float] = []
	for place in [2 if flip_y else 0, 3 if flip_x else 1, 0 if flip_y else 2, 1 if flip_x else 3]:
		odds.append(maxf(outputs[place], 0.0))
	var sum := odds[0] + odds[1] + odds[2] + odds[3]
	for place in OUTPUTS:
		odds[place] = odds[place] / sum if sum > 0.0 else 0.25
	return odds


static func sigmoid(x: float) -> float:
	var size := absf(x)
	var grown := 1.0 + size * (1.0 + size * (1.0 / 2.0 + size * (1.0 / 6.0 + size * (1.0 / 24.0))))
	return (grown if x >= 0.0 else 1.0) / (1.0 + grown)
