extends "test_case.gd"

const CIRCLE := {"geometry": FixstepShape2D.Geometry.CIRCLE}


func test_casts_overlaps_and_neighbors() -> void:
	var world := make_world()
	var ground := add_floor(world)
	var crate := add_body(world, "Crate", Vector2(0, 50), {"collision_layer": 2}, {"tag": 9})
	var top := FixVec2.new()
	var bottom := FixVec2.of(0, 200)
	var hit := world.query().ray_cast(top, bottom)
	equal([hit.object, hit.tag, str(hit.normal)], [crate, 9, "(0, -1)"])
	near_point(hit.point.to_vector2(), Vector2(0, 34), 1e-4)
	equal(world.query().ignoring(crate).ray_cast(top, bottom).object, ground)
	equal(world.query().on_layers(4).ray_cast(top, bottom), null)
	equal(world.query().ray_cast_all(top, bottom).size(), 2)
	var pill: FixstepShape2D = add(self, FixstepShape2D.new(), "Pill", {"geometry": FixstepShape2D.Geometry.CAPSULE})
	near(Fix.to_float(world.query().shape_cast(pill, top, bottom).fraction), (34 - 16) / 200.0, 1e-3)
	equal(world.query().overlap_shape(pill, FixVec2.of(0, 20)).size(), 1)
	equal(world.query().overlap_shape(pill, FixVec2.of(0, 20), Fix.from_degrees(90 * ONE)).size(), 0)
	var nearest := world.query().nearest(FixVec2.of(0, 90), 500 * ONE, 5)
	equal(nearest.map(func(each: FixstepHit) -> float: return roundf(Fix.to_float(each.distance))), [10.0, 24.0])
	equal(world.query().nearest(top, -ONE).size(), 0)
	expect_error("World", "radius")


func test_a_search_finds_the_shot_that_pockets_and_changes_nothing() -> void:
	var world := make_world({"gravity_y": 0})
	var hole := add_object(world, FixstepSensor2D.new(), "Hole", Vector2(0, 200), {"pocket": true}, CIRCLE)
	var ball: FixstepBall2D = add_object(world, FixstepBall2D.new(), "Ball", Vector2.ZERO, {}, CIRCLE)
	var candidates: Array[FixstepShot] = []
	for eighth in 8:
		candidates.append(FixstepShot.stroke(ball, 300 * ONE, Fix.from_degrees(45 * eighth * ONE)))
	var before := world.get_hash()
	var best := world.shots().search(candidates, func(outcome: FixstepShots.Outcome) -> int:
		var drops := outcome.events.any(func(event: FixstepEvent) -> bool: return event.a == hole and event.b == ball)
		equal(outcome.is_enabled(ball), not drops)
		return int(drops)
	)
	equal(candidates.find(best), 2)
	near_point(world.shots().predict(best)[ball.get_key()][-1], Vector2(0, 190), 1)
	equal(world.get_hash(), before)
	world.input.shoot(best)
	run(world, 4)
	await frames()
	# The top of a ball, which is toward the viewer, rolls the way that the ball goes.
	check((ball.get_orientation() * Vector3(0, 0, -1)).y > 0.01)
	run(world, 200)
	check(not ball.enabled)


func test_drawing_is_between_the_last_two_ticks() -> void:
	var world := make_world({"gravity_y": 0, "tick_rate": 20})
	var crate := add_body(world, "Crate", Vector2.ZERO, {"velocity_y": 200 * ONE})
	run(world, 2)
	world.present(ONE >> 2, 0)
	near_point(crate.position, Vector2(0, 12.5), 1e-3)


func test_a_crowd_is_moved_drawn_and_rolled_back() -> void:
	var world := make_world({"gravity_y": 0})
	var crowd: FixstepCrowd2D = add(world, FixstepCrowd2D.new(), "Crowd")
	add(world, FixstepDebugDraw2D.new(), "Debug", {"what": 63})
	var first := crowd.add(FixVec2.of(0, 10))
	var checkpoint := world.save_checkpoint()
	var second := crowd.add(FixVec2.of(100, 20))
	crowd.set_velocities([0, 0, 0, 60 * ONE])
	run(world, 60)
	await frames()
	equal(crowd.multimesh.instance_count, 2)
	near(Fix.to_float(crowd.get_exact_positions()[3]), 80, 1e-4)
	for index in 8:
		near(world.sample_transforms(crowd.keys)[8 + index], [1, 0, 0, 100, 0, 1, 0, 80][index], 1e-4)
	equal(world.query().overlap_point(FixVec2.of(100, 80))[0].key, second)
	crowd.remove(first)
	equal(crowd.keys, PackedInt64Array([second]))
	world.restore_checkpoint(checkpoint)
	equal(crowd.get_exact_positions(), PackedInt64Array([0, 10 * ONE]))
	crowd.set_velocities([1])
	expect_error("Crowd", "an x and a y")
	crowd.free()
	equal(FixstepNative.world_bodies(world.get_handle()), [])


func test_the_library_refuses_bad_arguments() -> void:
	var world := FixstepHandle.new(FixstepNative.world_create(null))
	var refusals := {
		"unknown key colour": {"colour": 1},
		"mass: must be an int, not float": {"mass": 1.5},
		"position: must be an Array": {"position": Vector2.ONE},
		"position: 2 numbers": {"position": [1]},
		"no choice named soft": {"type": "soft"},
		"mask: -1 is out of range": {"mask": -1},
		"shapes: must be a Dictionary": {"shapes": [null]},
	}
	for message: String in refusals:
		equal(FixstepNative.world_add_body(world.id, refusals[message]), 0)
		check(message in FixstepNative.last_error(), FixstepNative.last_error())
	equal(FixstepNative.world_bodies(world.id), [])
	equal(FixstepNative.last_error(), "")
	# No method may crash on a handle that names nothing, or on empty values.
	for method in ClassDB.class_get_method_list(&"FixstepNative", true):
		for number: int in [0, -1, world.id] if "destroy" not in method["name"] else [0]:
			var arguments: Array = [&"FixstepNative", method["name"]]
			for argument: Dictionary in method["args"]:
				arguments.append(number if argument["type"] == TYPE_INT else type_convert([], argument["type"]))
			if method["name"] not in ["listener_create", "record_to_file"]:
				ClassDB.callv(&"class_call_static", arguments)


func test_the_library_reaches_what_has_no_node() -> void:
	var world := FixstepHandle.new(FixstepNative.world_create(null))
	var slope := FixstepHandle.new(FixstepNative.heightmap_create(10 * ONE, 2, [0, 10 * ONE, 0, 10 * ONE]))
	var volume := {"type": "heightmap", "heightmap": slope.id}
	FixstepNative.world_add_body(world.id, {"type": "static", "volumes": [volume]})
	var ray := {"from": [4 * ONE, 5 * ONE, 20 * ONE], "to": [4 * ONE, 5 * ONE, -20 * ONE]}
	var hits := FixstepNative.world_ray_cast_batch_3d(world.id, [ray], null)
	equal(FixstepNative.last_error(), "")
	near(Fix.to_float(hits[0]["point"][2]), 4, 1e-4)
