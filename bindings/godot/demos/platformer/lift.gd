@warning_ignore("missing_tool")
extends FixstepBody2D

const TICKS_EACH_WAY := 150


func _fixstep_process() -> void:
	if world.get_tick() % TICKS_EACH_WAY == 0:
		var rise := -280 if world.get_tick() % (2 * TICKS_EACH_WAY) == 0 else 280
		move_to(get_exact_position().plus(FixVec2.of(0, rise)), TICKS_EACH_WAY)
