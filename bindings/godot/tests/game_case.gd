extends "test_case.gd"

const Bomb := preload("bomb.gd")
const Rules := preload("rules.gd")


## Two heroes, a coin, and the game of rules.gd. Each seat's bomb is another scene, and the second has a joint.
func make_game(properties := {}) -> FixstepWorld2D:
	var world := make_world(properties)
	world.input_actions = ["ui_left", "ui_right", "ui_up"]
	add_floor(world)
	for seat in 2:
		add_object(world, FixstepCharacter2D.new(), "Hero", Vector2(400 + 200 * seat, 84), {"key": seat + 1})
		var bomb := add_object(null, Bomb.new(), "Bomb", Vector2.ZERO)
		if seat == 1:
			add_body(bomb, "Tail", Vector2(0, -40))
			add(bomb, FixstepJoint2D.new(), "Joint", {"node_a": ^"..", "node_b": ^"../Tail"})
		world.spawnable_scenes.append(pack(bomb))
	add_object(world, FixstepSensor2D.new(), "Coin", Vector2(450, 80))
	add(world, Rules.new(), "Rules")
	return world


func rules_of(world: FixstepWorld2D) -> Rules:
	return world.get_node("Rules")


func bombs_of(world: FixstepWorld2D) -> Array[Node]:
	return world.find_children("Bomb*", "", false, false)


## Gives a world's player changing buttons, and up to five bombs.
func add_bot(world: FixstepWorld2D, period: int) -> void:
	var count := [0]
	world.input_needed.connect(func(input: FixstepInput) -> void:
		count[0] += 1
		input.press("ui_right" if count[0] % period != 0 else "ui_up")
		if count[0] % period == 0 and count[0] <= 5 * period:
			input.orders.append(PackedInt64Array([count[0]]))
	)
