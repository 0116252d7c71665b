extends "test_case.gd"

const Geometry := FixstepShape2D.Geometry
const STATIC := FixstepBody2D.BodyType.STATIC


func test_a_body_falls_down_the_screen_and_its_node_follows() -> void:
	var world := make_world({"position": Vector2(500, 300), "rotation": PI / 2, "scale": Vector2(2, 2)})
	var crate := add_body(world, "Crate", Vector2(10, 0))
	run(world, 60)
	near(Fix.to_float(crate.get_velocity().y), 980, 1e-6)
	near_point(where(crate), Vector2(10, 490), 3)
	await frames()
	near_point(crate.position, where(crate), 0.01)
	near_point(crate.scale, Vector2.ONE, 1e-5)


func test_it_rests_on_a_floor_at_20_and_60_ticks_a_second() -> void:
	for rate: int in [20, 60]:
		var world := make_world({"tick_rate": rate})
		add_floor(world)
		var crate := add_body(world, "Crate", Vector2.ZERO)
		var upright := add_body(world, "Pill", Vector2(99, 0), {"lock_rotation": true}, {"geometry": Geometry.CAPSULE})
		run(world, 3 * rate)
		near(where(crate).y, 84, 0.5)
		near(where(upright).y, 84, 0.5)
		check(world.is_settled())


func test_angles_and_torques_are_clockwise() -> void:
	var world := make_world({"gravity_y": 0})
	var spinning := add_body(world, "Spinning", Vector2.ZERO, {"angular_velocity": ONE, "rotation_degrees": 30})
	var pushed := add_body(world, "Pushed", Vector2(100, 0))
	var twisted := add_body(world, "Twisted", Vector2(200, 0))
	pushed.apply_impulse(FixVec2.of(0, 10), FixVec2.of(110, 0))
	twisted.apply_torque_impulse(100 * ONE)
	run(world, 60)
	near(Fix.to_float(spinning.get_exact_rotation()), PI / 6 + 1, 1e-6)
	# A square's inertia is its side squared over 6.
	near(Fix.to_float(pushed.angular_velocity), 100 / (32 * 32 / 6.0), 1e-4)
	near(Fix.to_float(twisted.angular_velocity), 100 / (32 * 32 / 6.0), 1e-4)
	await frames()
	near(spinning.rotation, PI / 6 + 1, 1e-5)


func test_typed_numbers_become_exact() -> void:
	var world := make_world()
	var crate := add_body(world, "Crate", Vector2(0.1, -1000.3), {"rotation_degrees": 90})
	equal(crate.get_exact_position().x, 429496730)
	equal(crate.get_exact_position().y, -(1000 * ONE + 1288490189))
	check(absi(2 * crate.get_exact_rotation() - Fix.HALF_TURN) <= 1)


func test_parents_place_a_body_as_godot_would() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 5
	for trial in 60:
		var world := make_world({"position": Vector2(7, 9)})
		var parent: Node = world
		var is_even := trial % 2 == 0
		for depth in 3:
			var size := random.randi_range(1, 3)
			var signs := Vector2([-1, 1][random.randi() % 2], [-1, 1][random.randi() % 2])
			parent = add(parent, Node2D.new() if depth < 2 else FixstepBody2D.new() as Node2D, "Node", {
				"position": Vector2(random.randi_range(-50, 50), random.randi_range(-50, 50)),
				"rotation_degrees": random.randi_range(-180, 180) if is_even else 90 * random.randi_range(-2, 2),
				"scale": signs * Vector2(size, size if is_even else random.randi_range(1, 3)),
			})
		var shape: FixstepShape2D = add(parent, FixstepShape2D.new(), "Shape", {
			"geometry": Geometry.POLYGON,
			"points": PackedVector2Array([Vector2(0, 0), Vector2(30, 0), Vector2(0, 10)]),
			"position": Vector2(5, 3),
			"rotation_degrees": 90,
		})
		var to_world := world.global_transform.affine_inverse() * shape.global_transform
		for probe: Array in [[25, 1, 1], [1, 9, 1], [25, -1, 0], [-1, 9, 0], [9, 9, 0]]:
			var point := FixVec2.from_vector2(to_world * Vector2(probe[0], probe[1]))
			equal(world.query().overlap_point(point).size(), probe[2])
		var corner := shape.to_global(Vector2(30, 0))
		world.present(ONE, 0)
		near_point(shape.to_global(Vector2(30, 0)), corner, 0.01)


func test_a_one_way_platform_blocks_from_above_and_a_belt_runs_right() -> void:
	var world := make_world()
	var shelf := {"one_way": true, "width": 900 * ONE}
	add_body(world, "Belt", Vector2.ZERO, {"type": STATIC, "surface_speed": 50 * ONE}, shelf)
	var crate := add_body(world, "Crate", Vector2(0, 60), {"velocity_y": -600 * ONE})
	run(world, 150)
	near(where(crate).y, -32, 0.5)
	near(Fix.to_float(crate.velocity_x), 50, 0.5)


func test_a_concave_polygon_holds_a_ball() -> void:
	var world := make_world()
	var points := [Vector2(-50, 0), Vector2(0, 50), Vector2(50, 0), Vector2(50, 70), Vector2(-50, 70)]
	var outline := {"geometry": Geometry.POLYGON, "points": PackedVector2Array(points)}
	var bowl := add_body(world, "Bowl", Vector2.ZERO, {"type": STATIC}, outline)
	var ball := add_body(world, "Ball", Vector2(0, -20), {}, {"geometry": Geometry.CIRCLE})
	run(world, 120)
	near_point(where(ball), Vector2(0, 50 - 10 * sqrt(2)), 0.5)
	for contact in ball.get_contacts():
		equal(contact.object.get_shape_node(contact.shape), bowl.get_node("Shape"))
		check(contact.normal.y < 0)
	equal(ball.get_contacts().size(), 2)


func test_properties_act_on_the_running_world_and_roll_back() -> void:
	var world := make_world()
	add_floor(world)
	var crate := add_body(world, "Crate", Vector2(0, 84), {"velocity_x": 3 * ONE})
	var shape: FixstepShape2D = crate.get_node("Shape")
	var checkpoint := world.save_checkpoint()
	crate.mass = 5 * ONE
	crate.velocity_y = 7 * ONE
	shape.disabled = true
	world.gravity_x = 10 * ONE
	equal(FixstepNative.body_mass(world.get_handle(), crate.get_handle()), 5 * ONE)
	equal(str(crate.get_velocity()), "(3, 7)")
	equal([world.gravity_y, shape.disabled], [980 * ONE, true])
	run(world, 60)
	check(where(crate).y > 400)
	world.restore_checkpoint(checkpoint)
	equal([crate.mass, crate.velocity_y, shape.disabled, world.gravity_x], [ONE, 0, false, 0])
	shape.height = 20 * ONE
	run(world, 60)
	near(where(crate).y, 90, 0.5)


func test_an_engine_error_names_the_node() -> void:
	var world := make_world()
	var bad := add_body(world, "Weightless", Vector2.ZERO, {"mass": 0})
	var crate := add_body(world, "Crate", Vector2(99, 0))
	run(world, 1)
	expect_error("/root/Test/World/Weightless", "mass")
	check(not bad.is_alive())
	bad.apply_impulse(FixVec2.of(1, 0))
	expect_error("Weightless", "not in a running world")
	var before := world.get_hash()
	crate.set_velocity(FixVec2.of(1_000_000, 0))
	expect_error("/root/Test/World/Crate")
	crate.friction = -ONE
	expect_error("/root/Test/World/Crate", "friction")
	equal(world.get_hash(), before)
	add_body(self, "Stray", Vector2.ZERO)
	expect_error("Stray", "FixstepWorld2D")


func test_signals_need_no_setting() -> void:
	var world := make_world({"bounds_mode": FixstepWorld2D.BoundsMode.EJECT, "bounds": Rect2i(-3000, -100, 6000, 400)})
	var ground := add_floor(world)
	var gate: FixstepSensor2D = add_object(world, FixstepSensor2D.new(), "Gate", Vector2(0, 20), {}, {"height": ONE})
	var crate := add_body(world, "Crate", Vector2(0, -20))
	var lost := add_body(world, "Lost", Vector2(2000, 0))
	var heard := []
	var note := func(other: Node, event: FixstepEvent, what: String) -> void:
		heard.append([what, other, event.is_confirmed and event.is_first])
	gate.object_entered.connect(note.bind("in"))
	crate.exited_sensor.connect(note.bind("out"))
	crate.contact_began.connect(note.bind("landed"))
	ground.contact_began.connect(func(_other: Node, event: FixstepEvent) -> void: heard.append(str(event.normal)))
	lost.left_bounds.connect(func(event: FixstepEvent) -> void: near(Fix.to_float(event.point.y), 300, 0.01))
	run(world, 90)
	equal(heard, [["in", crate, true], ["out", gate, true], "(0, -1)", ["landed", ground, true]])
	check(not lost.enabled)


func test_a_zone_pushes_what_is_in_it() -> void:
	var world := make_world({"gravity_y": 0})
	add_object(world, FixstepZone2D.new(), "Wind", Vector2.ZERO, {"acceleration_y": -60 * ONE}, {"height": 500 * ONE})
	var leaf := add_body(world, "Leaf", Vector2.ZERO)
	run(world, 60)
	near(Fix.to_float(leaf.velocity_y), -60, 0.01)


func test_a_character_walks_right_and_jumps_up() -> void:
	var world := make_world()
	add_floor(world)
	var hero: FixstepCharacter2D = add_object(world, FixstepCharacter2D.new(), "Hero", Vector2(0, 80))
	for tick in 60:
		hero.drive(120 * ONE)
		world.step()
	near_point(where(hero), Vector2(120, 84), 0.5)
	check(hero.is_on_floor())
	equal(str(hero.get_floor_normal()), "(0, -1)")
	for tick in 30:
		hero.drive(0, 490 * ONE if tick == 0 else 0)
		world.step()
	near(where(hero).y, 84 - 490 * 490 / (2 * 980.0), 5)
	check(not hero.is_on_floor())


func test_joints_hold_turn_clockwise_and_break() -> void:
	var world := make_world()
	var types := FixstepJoint2D.JointType
	var door := add_body(world, "Door", Vector2(50, 0))
	var limits := {"node_b": ^"../Door", "use_limits": true, "lower": 0, "upper": Fix.HALF}
	var hinge: FixstepJoint2D = add(world, FixstepJoint2D.new(), "Hinge", limits)
	var wheel := add_body(world, "Wheel", Vector2(200, 0))
	var motor := {"node_b": ^"../Wheel", "position": Vector2(200, 0), "motor_speed": 2 * ONE}
	motor["max_motor_force"] = 99999 * ONE
	var axle: FixstepJoint2D = add(world, FixstepJoint2D.new(), "Axle", motor)
	var lamp := add_body(world, "Lamp", Vector2(400, 64))
	var hanging := {"node_b": ^"../Lamp", "position": Vector2(400, 0), "type": types.ROPE, "break_force": 2000 * ONE}
	var rope: FixstepJoint2D = add(world, FixstepJoint2D.new(), "Rope", hanging)
	var lift := add_body(world, "Lift", Vector2(600, 0))
	var rail := {"node_b": ^"../Lift", "position": Vector2(600, 0), "type": types.PRISMATIC, "end": Vector2(1, 1)}
	add(world, FixstepJoint2D.new(), "Rail", rail.merged({"use_limits": true, "upper": 100 * ONE}))
	var broken := []
	rope.broke.connect(broken.append)
	run(world, 120)
	near_point(where(door), Vector2(50, 0).rotated(0.5), 0.5)
	equal([hinge.lower, hinge.upper], [0, Fix.HALF])
	near(Fix.to_float(wheel.angular_velocity), 2, 0.01)
	near_point(where(lamp), Vector2(400, 64), 0.5)
	near_point(rope.get_reaction_force().to_vector2(), Vector2(0, -980), 5)
	near_point(where(lift), Vector2(600, 0) + Vector2(1, 1).normalized() * 100, 0.5)
	axle.motor_speed = -ONE
	lamp.mass = 3 * ONE
	run(world, 30)
	near(Fix.to_float(wheel.angular_velocity), -1, 0.01)
	equal([broken.size(), rope.is_alive()], [1, false])


func test_each_of_many_bodies_is_heard_from_the_tick_of_connecting_unless_it_is_quiet() -> void:
	var world := make_world()
	add_floor(world)
	var crates: Array[FixstepBody2D] = []
	for index in 40:
		crates.append(add_body(world, "Crate", Vector2(40 * index - 800, 80), {"key": 1024 * (index - 20) + 1}))
	world.step()
	var heard := {}
	for index in 40:
		crates[index].contact_began.connect(func(_other: Node, _event: FixstepEvent) -> void: heard[index] = true)
		crates[index].emits_signals = index > 1
	crates[0].emits_signals = true
	run(world, 30)
	equal([heard.size(), 1 in heard], [39, false])
