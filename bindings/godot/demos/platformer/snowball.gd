@warning_ignore("missing_tool")
extends FixstepBody2D

const Hero := preload("hero.gd")

var ticks_left := 120


func _fixstep_state() -> PackedStringArray:
	return ["ticks_left"]


func _fixstep_process() -> void:
	ticks_left -= 1
	if ticks_left == 0:
		world.despawn(self)


func _fixstep_event(event: FixstepEvent) -> void:
	var hero := event.other_than(self) as Hero
	if hero and event.type == FixstepEvent.Type.CONTACT_BEGIN:
		hero.stun = 45
		world.despawn(self)
