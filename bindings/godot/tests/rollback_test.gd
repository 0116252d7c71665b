extends "game_case.gd"


func test_a_game_plays_the_same_with_a_rollback_after_every_tick() -> void:
	var results := []
	for depth: int in [0, 7]:
		var world := make_game({"rollback_test": depth})
		var ticks := []
		world.event_raised.connect(func(event: FixstepEvent) -> void: ticks.append(event.tick))
		add_bot(world, 9)
		for tick in 120:
			world.step()
			world.present(ONE, world.get_tick())
		await frames()
		equal(bombs_of(world).size(), 0)
		check(not (world.get_node("Coin") as Node2D).visible)
		check(rules_of(world).scores[0] > 0)
		results.append([world.get_hash(), rules_of(world).scores, str(rules_of(world).history), ticks])
	equal(results[1], results[0])


func test_the_rollback_test_finds_state_that_is_left_out() -> void:
	var world := make_game({"rollback_test": 4})
	rules_of(world).uses_forgotten = true
	run(world, 10)
	expect_error("World", "played differently", "Hero")


func test_spawning_and_despawning_are_undone_and_done_again() -> void:
	var world := make_game()
	var coin: FixstepSensor2D = world.get_node("Coin")
	var news := []
	world.spawned.connect(func(node: Node) -> void: news.append("+" + node.name))
	world.despawned.connect(func(node: Node) -> void: news.append("-" + node.name))
	var empty := world.save_checkpoint()
	var bomb: Bomb = world.spawn(world.spawnable_scenes[1], FixVec2.of(10, -500), Fix.HALF_TURN)
	var key := bomb.get_key()
	bomb.thrower = 1
	bomb.mass = 9 * ONE
	near_point(where(bomb.get_node("Tail")), Vector2(10, -460), 1e-3)
	world.despawn(coin)
	run(world, 5)
	var full := world.save_checkpoint()
	var full_hash := world.get_hash()
	world.present(ONE, 0)

	# Undone, but not final: the node waits, and is as new when it is spawned again.
	world.restore_checkpoint(empty)
	world.present(ONE, -1)
	equal([bomb.visible, bomb.is_alive(), coin.visible, world.find_object(key)], [false, false, true, null])
	equal(world.spawn(world.spawnable_scenes[1], FixVec2.new()), bomb)
	equal([bomb.get_key(), bomb.thrower, bomb.age, bomb.mass], [key, -1, 0, 2 * ONE])

	# Undone for good: it is freed, and a state that has it makes another.
	world.restore_checkpoint(empty)
	await frames()
	check(not is_instance_valid(bomb))
	world.restore_checkpoint(full)
	await frames()
	bomb = world.find_object(key)
	equal([bomb.thrower, bomb.age, bomb.mass, coin.visible, world.get_hash()], [1, 5, 9 * ONE, false, full_hash])
	check((bomb.get_node("Joint") as FixstepJoint2D).is_alive())
	equal(news, ["-Coin", "+Bomb0", "+Coin", "-Bomb0", "-Coin", "+Bomb0"])


func test_a_float_in_the_state_and_an_unlisted_scene_are_errors() -> void:
	var world := make_game()
	rules_of(world).history["speed"] = 1.5
	world.save_checkpoint()
	expect_error("Rules", "history", "float")
	equal(world.spawn(pack(Node2D.new()), FixVec2.new()), null)
	expect_error("World", "spawnable_scenes")
	world.despawn(world.get_node("Coin/Shape"))
	expect_error("Coin/Shape", "can be despawned")


func test_a_tap_between_two_ticks_is_not_lost() -> void:
	var world := make_game()
	run(world, 5)
	await frames()
	Input.action_press("ui_up")
	await frames(1)
	Input.action_release("ui_up")
	await frames()
	world.step()
	check(world.find_object(1).get_velocity().y < -200 * ONE)
