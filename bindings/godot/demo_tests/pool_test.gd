extends "test_case.gd"

const Pool := preload("res://pool.gd")


func test_the_computers_shots_pocket_balls() -> void:
	var main := preload("res://main.tscn").instantiate()
	var world: FixstepWorld2D = main.get_node("World")
	var pool: Pool = main.get_node("World/Pool")
	world.auto_step = false
	world.rollback_test = 2
	add_child(main)
	pool.set_process(false)
	world.step()
	equal(world.get_objects().size(), 16)
	for turn in 3:
		world.input.shoot(pool.find_shot())
		while not pool.can_shoot() and errors.is_empty():
			world.step()
		await frames()
	check(pool.points[0] + pool.points[1] >= 2, str(pool.points))
	equal(world.get_objects().size(), 16 - pool.points[0] - pool.points[1])
