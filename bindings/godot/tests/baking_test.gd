extends "test_case.gd"

const SceneText := preload("res://addons/fixstep/runtime/scene_text.gd")

const BLOCK := Vector2i(0, 0)
const HOOK := Vector2i(1, 0)
const PLATFORM := Vector2i(2, 0)
const GRASS := Vector2i(3, 0)
## Concave, and with no symmetry.
const HOOK_POINTS: PackedVector2Array = [
	Vector2(-8, -8), Vector2(-4, -8), Vector2(-4, 3), Vector2(5, 3), Vector2(5, 8), Vector2(-8, 8)
]


func rectangle(top: float, bottom: float) -> PackedVector2Array:
	return [Vector2(-8, top), Vector2(8, top), Vector2(8, bottom), Vector2(-8, bottom)]


func give_polygon(data: TileData, points: PackedVector2Array, one_way := false, physics := 0) -> void:
	data.add_collision_polygon(physics)
	data.set_collision_polygon_points(physics, 0, points)
	data.set_collision_polygon_one_way(physics, 0, one_way)


## Tiles of 16 by 16. The block's alternative 1 is its lower half.
func make_tile_set() -> TileSet:
	var tile_set := TileSet.new()
	tile_set.add_physics_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create_empty(64, 16, false, Image.FORMAT_RGB8))
	tile_set.add_source(atlas, 0)
	for tile: Vector2i in [BLOCK, HOOK, PLATFORM, GRASS]:
		atlas.create_tile(tile)
	give_polygon(atlas.get_tile_data(BLOCK, 0), rectangle(-8, 8))
	give_polygon(atlas.get_tile_data(BLOCK, atlas.create_alternative_tile(BLOCK)), rectangle(0, 8))
	give_polygon(atlas.get_tile_data(HOOK, 0), HOOK_POINTS)
	give_polygon(atlas.get_tile_data(PLATFORM, 0), rectangle(-8, -4), true)
	return tile_set


func tile_data(layer: TileMapLayer, tile: Vector2i) -> TileData:
	return (layer.tile_set.get_source(0) as TileSetAtlasSource).get_tile_data(tile, 0)


func add_layer(parent: Node, properties := {}) -> TileMapLayer:
	return add(parent, TileMapLayer.new(), "Tiles", properties.merged({"tile_set": make_tile_set()}))


func fill(layer: TileMapLayer, area: Rect2i, tile: Vector2i, alternative := 0) -> void:
	for y in range(area.position.y, area.end.y):
		for x in range(area.position.x, area.end.x):
			layer.set_cell(Vector2i(x, y), 0, tile, alternative)


## The hook in each of its eight forms, and some of every other tile.
func fill_with_everything(layer: TileMapLayer) -> void:
	for flips in 8:
		layer.set_cell(Vector2i(flips - 4, -2), 0, HOOK, flips * TileSetAtlasSource.TRANSFORM_FLIP_H)
	fill(layer, Rect2i(-4, 0, 3, 2), BLOCK)
	fill(layer, Rect2i(-1, 0, 2, 1), BLOCK, 1)
	fill(layer, Rect2i(1, 0, 1, 2), BLOCK, 1 | TileSetAtlasSource.TRANSFORM_TRANSPOSE)
	fill(layer, Rect2i(2, 0, 2, 1), PLATFORM)
	fill(layer, Rect2i(2, 1, 2, 1), GRASS)


func bodies_of(world: FixstepWorld2D) -> Array:
	return JSON.parse_string(world.to_scene_text())["bodies"]


## Godot's own physics has the same nodes, so it is the oracle.
func check_against_godot(world: FixstepWorld2D, what: String) -> void:
	for frame in 3:
		await get_tree().physics_frame
		await frames(1)
	var query := PhysicsPointQueryParameters2D.new()
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var solid := 0
	var wrong: Array[Vector2] = []
	for sample in 3000:
		query.position = Vector2(random.randf_range(-90, 90), random.randf_range(-70, 70))
		var is_solid := not world.get_world_2d().direct_space_state.intersect_point(query, 1).is_empty()
		solid += int(is_solid)
		if is_solid == world.query().overlap_point(FixVec2.from_vector2(query.position)).is_empty():
			wrong.append(query.position)
	check(solid > 100 and wrong.is_empty(), "%s: %d are solid, and these differ: %s" % [what, solid, wrong.slice(0, 5)])
	world.free()


func test_tiles_are_solid_where_godot_has_them_solid() -> void:
	var turned := {"position": Vector2(3.3, -7), "rotation_degrees": 25, "scale": Vector2(1.5, 0.7)}
	for properties: Dictionary in [{}, turned, {"scale": Vector2(-1, 1)}, {"scale": Vector2(1.1, -1.1)}]:
		var world := make_world()
		fill_with_everything(add_layer(world, properties))
		await check_against_godot(world, str(properties))


func test_isometric_and_hexagonal_tiles_are_too() -> void:
	for shape: TileSet.TileShape in [TileSet.TILE_SHAPE_ISOMETRIC, TileSet.TILE_SHAPE_HEXAGON]:
		var world := make_world()
		var layer := add_layer(world)
		layer.tile_set.tile_shape = shape
		layer.tile_set.tile_size = Vector2i(19, 33)
		fill_with_everything(layer)
		await check_against_godot(world, str(shape))


func test_polygons_and_shapes_are_too() -> void:
	var world := make_world()
	var walls := add(world, StaticBody2D.new(), "Walls", {"rotation_degrees": -15})
	add(walls, CollisionPolygon2D.new(), "Hook", {"polygon": HOOK_POINTS, "scale": Vector2(4, -3)})
	add(walls, CollisionPolygon2D.new(), "Off", {"polygon": HOOK_POINTS, "position": Vector2(50, 0), "disabled": true})
	var shapes: Array[Shape2D] = [RectangleShape2D.new(), CircleShape2D.new(), CapsuleShape2D.new()]
	for index in shapes.size():
		add(walls, CollisionShape2D.new(), "Shape", {"shape": shapes[index], "position": Vector2(40 * index - 40, 45)})
	await check_against_godot(world, "walls")


func test_neighbours_merge_and_nothing_catches_on_them() -> void:
	var world := make_world()
	fill(add_layer(world), Rect2i(0, 5, 100, 10), BLOCK)
	var shapes: Array = bodies_of(world)[0]["shapes"]
	equal([shapes.size(), shapes[0]["width"], shapes[0]["height"]], [1, 1600.0, 160.0])
	var crate := add_body(world, "Crate", Vector2(20, 64), {"velocity_x": 900 * ONE, "friction": 0})
	run(world, 60)
	# The mean friction is 0.3, and gravity is 980.
	near_point(where(crate), Vector2(20 + 900 - 0.3 * 980 / 2, 64), 3)


func test_the_order_of_painting_changes_nothing() -> void:
	var texts := []
	for order: Array in [[0, 1], [1, 0]]:
		var world := make_world()
		var layer := add_layer(world)
		for x: int in order:
			layer.set_cell(Vector2i(x, 0), 0, [BLOCK, PLATFORM][x])
		texts.append(world.to_scene_text())
	equal(texts[0], texts[1])


func test_one_way_tiles_and_polygons_block_only_from_above() -> void:
	for flips: int in [0, TileSetAtlasSource.TRANSFORM_FLIP_V, -1]:
		var world := make_world({"gravity_y": 0})
		if flips < 0:
			var properties := {"polygon": rectangle(0, 4), "scale": Vector2(20, 1), "one_way_collision": true}
			add(world, CollisionPolygon2D.new(), "Ledge", properties)
		else:
			fill(add_layer(world), Rect2i(-9, 0, 18, 1), PLATFORM, flips)
		var falling := add_body(world, "Falling", Vector2(-50, -50), {"velocity_y": 120 * ONE})
		var rising := add_body(world, "Rising", Vector2(50, 50), {"velocity_y": -120 * ONE})
		run(world, 60)
		near(where(falling).y, -4 if flips > 0 else -16, 0.5)
		near(where(rising).y, -70, 0.01)


func test_segments_make_a_hollow_loop() -> void:
	var world := make_world()
	var segments := {"build_mode": CollisionPolygon2D.BUILD_SEGMENTS, "scale": Vector2(10, 10)}
	# The floor is the segment from the last point to the first.
	var points: PackedVector2Array = [Vector2(-8, 8), Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8)]
	add(world, CollisionPolygon2D.new(), "Room", segments.merged({"polygon": points}))
	var crate := add_body(world, "Crate", Vector2.ZERO)
	run(world, 90)
	near_point(where(crate), Vector2(0, 64), 0.5)


func test_physics_layers_give_categories_materials_and_belts() -> void:
	var world := make_world()
	var layer := add_layer(world)
	var ice := PhysicsMaterial.new()
	ice.friction = 0.1
	layer.tile_set.add_physics_layer()
	layer.tile_set.set_physics_layer_collision_layer(1, 4)
	layer.tile_set.set_physics_layer_physics_material(1, ice)
	give_polygon(tile_data(layer, GRASS), rectangle(-8, 8), false, 1)
	tile_data(layer, GRASS).set_constant_linear_velocity(1, Vector2(30, 0))
	layer.set_cell(Vector2i(0, 0), 0, BLOCK)
	layer.set_cell(Vector2i(1, 0), 0, GRASS)
	var shapes: Array = bodies_of(world)[0]["shapes"]
	equal([shapes[0]["category"], shapes[1]["category"]], [1.0, 4.0])
	equal([shapes[1]["friction"], shapes[1]["surface_speed"]], [0.1, 30.0])


func test_under_a_fixstep_body_they_are_its_shapes() -> void:
	var world := make_world({"gravity_y": 0})
	var lift := {"type": FixstepBody2D.BodyType.KINEMATIC, "position": Vector2(100, 0), "velocity_x": 60 * ONE}
	var body: FixstepBody2D = add(world, FixstepBody2D.new(), "Lift", lift)
	fill(add_layer(body, {"position": Vector2(0, 40), "rotation_degrees": 90}), Rect2i(0, 0, 4, 1), BLOCK)
	add(body, CollisionPolygon2D.new(), "Hook", {"polygon": HOOK_POINTS})
	add(add(body, Area2D.new(), "Mouse"), CollisionPolygon2D.new(), "Picks", {"polygon": rectangle(-99, -50)})
	equal(bodies_of(world).size(), 1)
	run(world, 60)
	var found := func(x: int, y: int) -> int: return world.query().overlap_point(FixVec2.of(x, y)).size()
	equal([found.call(152, 100), found.call(154, 0), found.call(162, 0), found.call(160, -70)], [1, 1, 0, 0])


func test_what_is_not_solid_in_godot_makes_no_body() -> void:
	var world := make_world()
	fill(add_layer(world), Rect2i(0, 0, 2, 2), GRASS)
	fill(add_layer(world, {"collision_enabled": false}), Rect2i(0, 0, 2, 2), BLOCK)
	add(world, TileMapLayer.new(), "Empty")
	add(add(world, RigidBody2D.new(), "Debris"), CollisionPolygon2D.new(), "Shard", {"polygon": HOOK_POINTS})
	equal(bodies_of(world), [])


func test_what_cannot_be_baked_is_an_error_that_names_the_node() -> void:
	var world := make_world()
	var layer := add_layer(world)
	var scenes := TileSetScenesCollectionSource.new()
	layer.tile_set.add_source(scenes, 1)
	layer.set_cell(Vector2i(0, 9), 1, Vector2i.ZERO, scenes.create_scene_tile(pack(StaticBody2D.new())))
	tile_data(layer, BLOCK).set_constant_angular_velocity(0, 1)
	layer.set_cell(Vector2i(3, 4), 0, BLOCK)
	add(world, CollisionPolygon2D.new(), "Flat", {"polygon": PackedVector2Array([Vector2.ZERO, Vector2.ONE])})
	add(world, CollisionShape2D.new(), "Edge", {"shape": WorldBoundaryShape2D.new()})
	add(world, TileMap.new(), "Old", {"tile_set": make_tile_set()})
	equal(SceneText.of_nodes(world), "")
	expect_error("World/Tiles", "(0, 9)", "a scene with a body")
	expect_error("World/Tiles", "(3, 4)", "constant velocity")
	expect_error("World/Flat", "outline")
	expect_error("World/Edge", "WorldBoundaryShape2D")
	expect_error("World/Old", "TileMapLayer")
	world.free()


func test_an_exported_level_plays_alike_in_the_command() -> void:
	var root: FixstepWorld2D = add(null, FixstepWorld2D.new(), "Level", {"auto_step": false})
	fill_with_everything(add_layer(root, {"scale": Vector2(3.3, 3.3)}))
	add(root, CollisionPolygon2D.new(), "Hook", {"polygon": HOOK_POINTS, "position": Vector2(0.1, -150)})
	add_body(root, "Crate", Vector2(9, -220))
	var level := pack(root)
	var scene := ProjectSettings.globalize_path("user://tiles.json")
	var replay := scene.get_basename() + ".replay"
	# As the editor and export_scene.gd do it, with nodes that are not running.
	var unplayed := level.instantiate()
	check(SceneText.save(SceneText.of_scene(unplayed), scene))
	unplayed.free()

	var output := []
	var world: FixstepWorld2D = add(self, level.instantiate(), "World")
	run(world, 120)
	var command := OS.get_environment("FIXSTEP")
	OS.execute(command, ["run", scene, "--ticks", "120", "--record", replay], output, true)
	check(world.get_hash_text() in output[0], output[0])
	equal(OS.execute(command, ["verify", replay]), 0)
	check(where(world.get_node("Crate")).y < 0, "it rests on the tiles")


func test_warnings_read_each_tile_once_and_name_a_cell_that_has_the_bad_one() -> void:
	var world := make_world()
	var layer := add_layer(world)
	fill(layer, Rect2i(-20, -20, 40, 40), BLOCK)
	layer.set_cell(Vector2i(-300, 7), 0, GRASS)
	layer.set_cell(Vector2i(5, -9), 0, GRASS, TileSetAtlasSource.TRANSFORM_FLIP_V)
	give_polygon(tile_data(layer, GRASS), [Vector2(-8, -8), Vector2(8, 8), Vector2(8, -8), Vector2(-8, 8)])
	equal(FixstepWorld2D.Level.Baking.Tiles.sample_cells(layer).size(), 3)
	var warnings := str(FixstepWorld2D.Warnings._try(world))
	check("(-300, 7)" in warnings and "(5, -9)" in warnings, warnings)
	world.free()
