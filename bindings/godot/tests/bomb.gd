@warning_ignore("missing_tool")
extends FixstepBody2D

var thrower := -1
var age := 0


func _ready() -> void:
	mass = 2 * Fix.ONE


func _fixstep_state() -> PackedStringArray:
	return ["thrower", "age"]


func _fixstep_process() -> void:
	age += 1


func _fixstep_event(event: FixstepEvent) -> void:
	if event.type == FixstepEvent.Type.CONTACT_BEGIN:
		world.get_node("Rules").get(&"scores")[thrower] += age
		world.despawn(self)
