extends "test_case.gd"

const Geometry := FixstepShape2D.Geometry


## One of each kind of node.
func make_level(properties := {}) -> FixstepWorld2D:
	var world := make_world(properties.merged({"bounds_mode": FixstepWorld2D.BoundsMode.CLAMP, "gravity_x": 12345678}))
	world.bounds = Rect2i(-900, -900, 1800, 1800)
	add_floor(world)
	var group := add(world, Node2D.new(), 'Odd "ñame"'.validate_node_name(), {"rotation_degrees": 17.5})
	for geometry: Geometry in Geometry.values():
		var type := FixstepBody2D.BodyType.STATIC if geometry == Geometry.CHAIN else FixstepBody2D.BodyType.DYNAMIC
		var shape := {"geometry": geometry, "friction": Fix.parse("0.3"), "tag": 4, "rotation_degrees": 10}
		add_body(group, "Body", Vector2(50.1 * geometry, -40), {"type": type, "seat": geometry - 1}, shape)
	add_object(world, FixstepBall2D.new(), "Ball", Vector2(-200, 0), {"velocity_x": ONE}, {"geometry": Geometry.CIRCLE})
	add_object(world, FixstepCharacter2D.new(), "Hero", Vector2(-100, 0), {"key": -7})
	add_object(world, FixstepSensor2D.new(), "Gate", Vector2(0, 50), {"collision_layer": 1 << 31})
	add_object(world, FixstepZone2D.new(), "Wind", Vector2(50, 50), {"acceleration_x": 99 * ONE, "linear_damping": ONE})
	add(world, FixstepTable2D.new(), "Table", {"position": Vector2(0, -600)})
	add(world, FixstepJoint2D.new(), "Hinge", {"node_b": ^"../Door", "use_limits": true, "upper": ONE})
	add_body(world, "Door", Vector2(-40, 0))
	return world


func write(text: String) -> String:
	FileAccess.open("user://level.json", FileAccess.WRITE).store_string(text)
	return ProjectSettings.globalize_path("user://level.json")


func test_the_nodes_their_scene_and_the_command_have_one_hash() -> void:
	var from_nodes := make_level()
	var path := write(from_nodes.to_scene_text())
	var from_both := make_level({"scene_file": path})
	var from_file := make_world({"scene_file": path})
	for world: FixstepWorld2D in [from_nodes, from_both, from_file]:
		run(world, 200)
		equal(world.get_hash(), from_nodes.get_hash())
	equal(str(from_both.find_object(-7).get_exact_position()), str(from_nodes.find_object(-7).get_exact_position()))
	equal(from_nodes.to_scene_text(), FileAccess.get_file_as_string(path))
	var output := []
	equal(OS.execute(OS.get_environment("FIXSTEP"), ["run", path, "--ticks", "200"], output, true), 0)
	check(from_nodes.get_hash_text() in output[0], output[0])


func test_a_node_takes_over_a_scene_files_body_by_name() -> void:
	var world := make_world({"scene_file": "res://level.json"})
	var crate := add_body(world, "Crate", Vector2(99, 99))
	var extra := add_body(world, "Extra", Vector2(0, 0), {"type": FixstepBody2D.BodyType.STATIC}, {"width": 99 * ONE})
	var touched := []
	crate.contact_began.connect(func(other: Node, _event: FixstepEvent) -> void: touched.append(other))
	equal(where(crate), Vector2(0, -30))
	equal(world.gravity_y, 10 * ONE)
	run(world, 120)
	await frames()
	equal(touched, [extra])
	check(crate.position.x > 5)


func test_a_bad_scene_file_is_an_error_that_names_the_world() -> void:
	make_world({"scene_file": write('{"format": "fixstep-scene", "version": 1, "bodis": []}')}).step()
	expect_error("/root/Test/World", "level.json:1:", "bodis")
	make_world({"scene_file": "res://absent.json"}).step()
	expect_error("absent.json", "missing")


func test_keys_come_from_paths_so_a_reload_keeps_them_and_a_duplicate_has_its_own() -> void:
	var world := make_level()
	world.add_child(world.get_node("Door").duplicate())
	var scene := pack(world)
	var keys := []
	for reload in 2:
		world = scene.instantiate()
		add_child(world)
		keys.append(world.get_objects().map(func(object: FixstepObject2D) -> int: return object.get_key()))
		world.free()
	equal(keys[0], keys[1])
	var first: Array = keys[0]
	equal(first.size(), 12)
	check(first.all(func(key: int) -> bool: return first.count(key) == 1))


func test_a_repeated_key_is_refused_by_name() -> void:
	var world := make_world()
	var first := add_body(world, "First", Vector2.ZERO, {"key": 5})
	var second := add_body(world, "Second", Vector2(99, 0), {"key": 5})
	world.step()
	expect_error("Second", "First", "key")
	equal([world.find_object(5), second.is_alive()], [first, false])
	var third := add_body(world, "Third", Vector2(-99, 0), {"key": 5})
	world.step()
	expect_error("Third", "key")
	equal([world.find_object(5), third.is_alive()], [first, false])
	third.free()
	check(first.is_alive())


func test_nodes_are_added_moved_duplicated_and_freed_in_a_running_world() -> void:
	var world := make_world({"gravity_y": 0})
	var holder: Node2D = add(world, Node2D.new(), "Holder", {"rotation": 1.0, "scale": Vector2(3, 3)})
	world.step()
	var crate := add_body(world, "Crate", Vector2.ZERO)
	crate.position = Vector2(5, 6)
	crate.set_velocity(FixVec2.of(60, 0))
	var key := crate.get_key()
	crate.reparent(holder)
	run(world, 60)
	await frames()
	equal(crate.get_key(), key)
	near_point(crate.global_position, Vector2(65, 6), 0.01)
	var copy: FixstepBody2D = crate.duplicate()
	world.add_child(copy)
	check(copy.get_key() not in [0, key])
	equal(copy.velocity_x, 60 * ONE)
	var other := make_world()
	copy.reparent(other)
	crate.queue_free()
	await frames()
	equal(FixstepNative.world_bodies(world.get_handle()), [])
	equal(other.get_objects(), [copy] as Array[FixstepObject2D])
	# A world that is put aside keeps its state.
	run(other, 10)
	var state := other.get_hash()
	remove_child(other)
	add_child(other)
	equal([other.get_hash(), copy.is_alive()], [state, true])


func test_a_listener_may_free_nodes_and_take_the_world_away() -> void:
	var world := make_world({"auto_step": true})
	var ground := add_floor(world)
	for index in 3:
		add_body(world, "Crate", Vector2(50 * index, 80))
	var handle := world.get_handle()
	var freed := []
	ground.contact_began.connect(func(other: Node, _event: FixstepEvent) -> void:
		freed.append(other != null)
		if other:
			for crate in world.find_children("Crate*", "", false, false):
				crate.free()
		if freed.size() == 3:
			remove_child(world)
			world.queue_free()
	)
	await until(func() -> bool: return freed.size() == 3)
	await frames()
	equal(freed, [true, false, false])
	FixstepNative.world_tick(handle)
	check(not FixstepNative.last_error().is_empty(), "the engine's world is destroyed with its node")
	check(not is_instance_valid(world))


func test_warnings_say_what_is_wrong() -> void:
	var world := make_world({"input_actions": PackedStringArray(["fly"])})
	var bare := add(world, FixstepBody2D.new(), "Bare")
	var oval := add_body(world, "Oval", Vector2.ZERO, {"scale": Vector2(2, 1)}, {"geometry": Geometry.CIRCLE})
	var wire := add_body(world, "Wire", Vector2.ZERO, {}, {"geometry": Geometry.CHAIN})
	var good := add_body(world, "Good", Vector2.ZERO)
	var expected := {
		world: "fly",
		bare: "no shape",
		oval.get_node("Shape"): "same scale",
		wire: "chain",
		add(world, FixstepJoint2D.new(), "Joint"): "Node B",
		add(world, FixstepShape2D.new(), "Shape"): "above it",
		add_object(good, FixstepSensor2D.new(), "Feet", Vector2.ZERO): "will not follow Good",
	}
	for node: Node in expected:
		var warnings: PackedStringArray = node.call(&"_get_configuration_warnings")
		check(warnings.size() == 1 and expected[node] in warnings[0], "%s: %s" % [node.name, warnings])
	equal(good.call(&"_get_configuration_warnings"), PackedStringArray())
	world.free()
