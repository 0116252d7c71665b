@warning_ignore("missing_tool")
extends FixstepCharacter2D

const SPEED := 260 * Fix.ONE
const JUMP := 560 * Fix.ONE
const SNOWBALL := preload("snowball.tscn")

var coins := 0
var facing := 1
## Ticks until it can move again.
var stun := 0


func _fixstep_state() -> PackedStringArray:
	return ["coins", "facing", "stun"]


func _fixstep_process() -> void:
	var input := world.get_input(seat)
	if stun > 0:
		stun -= 1
		drive(0)
		return
	var way := input.get_axis("left", "right")
	drive(way * SPEED, JUMP if input.is_action_pressed("jump") else 0, input.is_action_pressed("drop"))
	if way != 0:
		facing = way
	if input.is_action_just_pressed("throw"):
		var snowball: FixstepBody2D = world.spawn(SNOWBALL, get_exact_position().plus(FixVec2.of(26 * facing, -8)))
		snowball.set_velocity(FixVec2.of(600 * facing, -160))


func _process(_delta: float) -> void:
	($Eye as Node2D).position.x = 6 * facing
	modulate.a = 0.4 if stun > 0 else 1.0
