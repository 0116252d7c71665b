extends Node
## A small game for the tests. An order drops a bomb, which scores and vanishes when it touches anything.

var scores: Array[int] = [0, 0]
var random := FixRandom.new(3)
var history := {}
## Left out of the state on purpose, for the test that must find it.
var forgotten := 0
var uses_forgotten := false

@onready var world: FixstepWorld2D = get_parent()


func _fixstep_state() -> PackedStringArray:
	return ["scores", "random", "history"]


func _fixstep_process() -> void:
	forgotten += int(uses_forgotten)
	for seat in world.get_seat_count():
		var input := world.get_input(seat)
		var hero: FixstepCharacter2D = world.find_object(seat + 1)
		var jump := 300 * Fix.ONE if input.is_action_just_pressed("ui_up") else 0
		hero.drive((input.get_axis("ui_left", "ui_right") * 100 + forgotten) * Fix.ONE, jump)
		for order in input.orders:
			var bomb := world.spawn(world.spawnable_scenes[seat], FixVec2.of(random.next_int(-300, 300), 0))
			bomb.set(&"thrower", seat)
			history[world.get_tick()] = [order, "bomb", FixVec2.of(seat, 1), null]


func _fixstep_event(event: FixstepEvent) -> void:
	if event.type == FixstepEvent.Type.SENSOR_ENTER and event.a:
		world.despawn(event.a)
