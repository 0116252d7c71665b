extends "game_case.gd"

const Scripted := preload("scripted.gd")


func add_rules(world: FixstepWorld2D, node_name := "Rules") -> Scripted:
	return add(world, Scripted.new(), node_name)


func test_a_rollback_leaves_a_table_alone_that_the_state_was_taken_from() -> void:
	var world := make_world()
	var rules := add_rules(world)
	var routes := [[1, 2] as Array[int], [3] as Array[int]]
	rules.route = routes[0]
	var checkpoint := world.save_checkpoint()
	rules.route = routes[1]
	world.restore_checkpoint(checkpoint)
	equal([rules.route, routes], [[1, 2], [[1, 2], [3]]])


func test_inner_containers_keep_their_types() -> void:
	var world := make_world()
	var rules := add_rules(world)
	var stock: Dictionary[String, int] = {"gold": 3}
	rules.nested = {"hand": [4] as Array[int], "path": [FixVec2.of(1, 2)] as Array[FixVec2], "stock": stock}
	var checkpoint := world.save_checkpoint()
	rules.nested = {}
	world.restore_checkpoint(checkpoint)
	var hand: Array[int] = rules.nested["hand"]
	var path: Array[FixVec2] = rules.nested["path"]
	stock = rules.nested["stock"]
	equal([hand, str(path), stock["gold"]], [[4], "[(1, 2)]", 3])


func test_a_despawned_nodes_state_rolls_back() -> void:
	var world := make_world()
	var fallen := add_rules(world)
	fallen.count = 5
	world.despawn(fallen)
	var checkpoint := world.save_checkpoint()
	fallen.count += 1
	world.restore_checkpoint(checkpoint)
	equal(fallen.count, 5)


func test_shapes_and_settings_that_the_rules_change_roll_back() -> void:
	var world := make_world()
	var hero: FixstepCharacter2D = add_object(world, FixstepCharacter2D.new(), "Hero", Vector2.ZERO)
	var crowd: FixstepCrowd2D = add(world, FixstepCrowd2D.new(), "Crowd")
	var shape: FixstepShape2D = hero.get_node("Shape")
	var standing := world.save_checkpoint()
	shape.position.y = 8
	shape.height = 16 * ONE
	hero.step_height = ONE
	crowd.radius = ONE
	var crouching := world.save_checkpoint()
	world.restore_checkpoint(standing)
	equal([shape.height, shape.position.y, hero.step_height, crowd.radius], [32 * ONE, 0.0, 0, 8 * ONE])
	world.restore_checkpoint(crouching)
	equal([shape.height, shape.position.y, hero.step_height, crowd.radius], [16 * ONE, 8.0, ONE, ONE])


func test_a_spawned_shape_that_grows_plays_the_same_across_rollbacks() -> void:
	var hashes := []
	for depth: int in [0, 5]:
		var world := make_world({"rollback_test": depth})
		world.spawnable_scenes = [pack(add_body(null, "Balloon", Vector2.ZERO))]
		add_floor(world)
		var rules := add_rules(world)
		rules.on_process = func() -> void:
			# The vector that was given to spawn changes afterward.
			rules.cursor.x += 10 * ONE
			if world.get_tick() % 7 == 3:
				world.spawn(world.spawnable_scenes[0], rules.cursor)
			for balloon: FixstepObject2D in world.get_objects().slice(1):
				(balloon.get_node("Shape") as FixstepShape2D).width += ONE
		run(world, 40)
		hashes.append(world.get_hash())
	equal(hashes[1], hashes[0])


func test_the_rules_hear_which_joint_broke() -> void:
	var world := make_world({"rollback_test": 3})
	add_body(world, "Lamp", Vector2(0, 64))
	add_body(world, "Sign", Vector2(99, 64))
	add(world, FixstepJoint2D.new(), "Chain", {"node_b": ^"../Sign", "position": Vector2(99, 0)})
	var rope := add(world, FixstepJoint2D.new(), "Rope", {"node_b": ^"../Lamp", "break_force": ONE})
	var heard := []
	add_rules(world).on_event = func(event: FixstepEvent) -> void: heard.append(event.joint)
	run(world, 10)
	check(heard.size() > 1 and heard.count(rope) == heard.size(), str(heard))


func test_the_rollback_test_makes_a_spawned_node_once() -> void:
	var world := make_game({"rollback_test": 6})
	var made := []
	world.child_entered_tree.connect(func(node: Node) -> void: made.append(node.name))
	world.get_handle()
	world.input.orders.append(PackedInt64Array([1]))
	world.auto_step = true
	await until(func() -> bool: return rules_of(world).scores[0] > 0)
	await until(func() -> bool: return bombs_of(world).is_empty())
	var tick := world.get_tick()
	await until(func() -> bool: return world.get_tick() > tick + 2)
	equal(made, [&"Bomb0"])


func test_a_checkpoint_with_a_node_that_was_freed_is_refused_whole() -> void:
	var world := make_world()
	var crate := add_body(world, "Crate", Vector2.ZERO)
	var early := world.save_checkpoint()
	var passing := add_body(world, "Passing", Vector2(99, 0))
	run(world, 3)
	passing.free()
	world.restore_checkpoint(early)
	equal(world.get_tick(), 0)
	run(world, 3)
	crate.free()
	var before := world.get_hash()
	world.restore_checkpoint(early)
	expect_error("/root/Test/World", "Crate", "despawn")
	equal(world.get_hash(), before)


func test_a_player_joins_a_host_that_has_freed_a_node_with_state() -> void:
	var worlds: Array[FixstepWorld2D] = [make_world(), make_world()]
	var rules: Array = worlds.map(add_rules)
	worlds[0].step()
	(rules[0] as Node).free()
	worlds[0].step()
	equal(worlds[1].get_tick(), 0)
	equal(worlds[1].game.restore(worlds[0].game.save()), "")
	equal(worlds[1].game.save(), worlds[0].game.save())


func test_despawning_nothing_is_an_error_that_names_the_world() -> void:
	make_world().despawn(null)
	expect_error("/root/Test/World", "null")


func test_a_top_level_node_ignores_its_parents() -> void:
	var world := make_world()
	var group := add(world, Node2D.new(), "Group", {"position": Vector2(100, 0)})
	equal(where(add_body(group, "Free", Vector2(5, 6), {"top_level": true})), Vector2(5, 6))


func test_a_shape_that_is_refused_keeps_its_size() -> void:
	var world := make_world()
	var shape: FixstepShape2D = add_body(world, "Crate", Vector2.ZERO).get_node("Shape")
	world.step()
	shape.width = 20 * ONE
	shape.width = -ONE
	expect_error("Crate", "width")
	equal(shape.width, 20 * ONE)
