extends SceneTree
## Times steps of 1,000 bodies from GDScript beside the same scene in C++. Its argument is the program of step.cpp.
##
## It names each figure that is over the limit, and then fails.

const BODIES := 1000
const TICKS := 300
const ROUNDS := 7
const LIMIT := 1.2


func _initialize() -> void:
	await process_frame
	var misses := 0
	for scene: String in ["pile", "gas", "quiet gas"]:
		var best := Vector4.INF
		for attempt in ROUNDS:
			best = best.min(_measure(scene))
		print("%s: a step in C++ takes %.0f us" % [scene, best.x])
		for row: Array in [["FixstepNative.world_step", best.y], ["FixstepWorld2D.step", best.z]]:
			var ratio: float = row[1] / best.x
			misses += int(ratio > LIMIT)
			print("  %s: %.0f us, %.2f times" % (row + [ratio]), ": MISSES %.1f" % LIMIT if ratio > LIMIT else "")
		print("  moving the nodes: %.0f us a frame" % best.w)
	quit(0 if misses == 0 else 1)


## The microseconds of a step in C++, through the library and through the nodes, and of one frame's poses.
func _measure(scene: String) -> Vector4:
	var world := _make_world(scene != "pile", scene == "quiet gas")
	root.add_child(world)
	var copy := FixstepHandle.new(FixstepNative.world_clone(world.get_handle()))
	FileAccess.open("user://bench.json", FileAccess.WRITE).store_string(world.to_scene_text())
	var output := []
	OS.execute(OS.get_cmdline_user_args()[0], [ProjectSettings.globalize_path("user://bench.json"), str(TICKS)], output)
	var times := Vector4(
		str(output[0]).get_slice(" ", 0).to_int(),
		_time(func() -> void: FixstepNative.world_step(copy.id)),
		_time(world.step),
		_time(world.present.bind(Fix.HALF, 0))
	)
	var agrees := str(output[0]).get_slice(" ", 1).to_int() == world.get_hash()
	world.free()
	if not agrees:
		printerr("C++ and the nodes did not play the same game.")
	return times / TICKS if agrees else Vector4(1, INF, INF, INF)


func _time(work: Callable) -> int:
	var start := Time.get_ticks_usec()
	for tick in TICKS:
		work.call()
	return Time.get_ticks_usec() - start


## Boxes that fall into a bin, or discs that fly about in it. One body has a listener, as a player would. In a
## quiet world only that one emits signals.
func _make_world(is_gas: bool, is_quiet: bool) -> FixstepWorld2D:
	var world := FixstepWorld2D.new()
	world.auto_step = false
	world.gravity_y *= int(not is_gas)
	var random := FixRandom.new(1)
	for index in BODIES + 1:
		var body := FixstepBody2D.new()
		var shape := FixstepShape2D.new()
		body.emits_signals = index == 0 or not is_quiet
		body.add_child(shape)
		world.add_child(body)
		if is_gas:
			body.restitution = Fix.ONE
			body.friction = 0
			shape.geometry = FixstepShape2D.Geometry.CIRCLE
		if index == BODIES:
			body.type = FixstepBody2D.BodyType.STATIC
			shape.geometry = FixstepShape2D.Geometry.CHAIN
			shape.points = [Vector2(-50, -50), Vector2(5000, -50), Vector2(5000, 500), Vector2(-50, 500)]
			shape.loop = true
		else:
			body.position = Vector2(index % 100 * 50, floori(index / 100.0) * 50)
			body.velocity_x = random.next_int(-200, 200) * Fix.ONE
			body.velocity_y = random.next_int(-200, 200) * Fix.ONE
	(world.get_child(0) as FixstepBody2D).contact_began.connect(func(_other: Node, _event: FixstepEvent) -> void: pass)
	return world
