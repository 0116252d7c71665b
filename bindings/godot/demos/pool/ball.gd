@warning_ignore("missing_tool")
extends FixstepBall2D

const RADIUS := 11.43
const COLORS: Array[Color] = [
	Color.BLACK, Color.GOLD, Color.ROYAL_BLUE, Color.RED, Color.PURPLE, Color.DARK_ORANGE, Color.LIME_GREEN, Color.BROWN
]

## The cue ball's is 0.
var number := 0


func _fixstep_state() -> PackedStringArray:
	return ["number"]


func _process(_delta: float) -> void:
	visible = enabled
	queue_redraw()


func _draw() -> void:
	# The orientation holds the node's own rotation too.
	draw_set_transform(Vector2.ZERO, -rotation)
	draw_circle(Vector2.ZERO, RADIUS, Color.IVORY if number == 0 else COLORS[number % 8], true, -1, true)
	var spot := get_orientation() * Vector3.FORWARD
	var side := Vector2(spot.x, spot.y) * signf(-spot.z)
	draw_set_transform(side.rotated(-rotation) * RADIUS * 0.9, side.angle() - rotation, Vector2(absf(spot.z), 1))
	draw_circle(Vector2.ZERO, RADIUS * 0.38, Color.CRIMSON if number == 0 else Color.IVORY, true, -1, true)
