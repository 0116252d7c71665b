@tool
extends RefCounted
## Reads a [TileMapLayer]'s physics polygons, and merges them as the importer of Tiled maps does.

const Outlines := preload("outlines.gd")

const FLIP_H := TileSetAtlasSource.TRANSFORM_FLIP_H
const FLIP_V := TileSetAtlasSource.TRANSFORM_FLIP_V
const TRANSPOSE := TileSetAtlasSource.TRANSFORM_TRANSPOSE
const NO_SHAPES: int = -1

var _layer: TileMapLayer
var _outlines: Outlines
var _tiles: Array[Dictionary] = []
## Places in _tiles, by a cell's source, atlas coordinates and alternative.
var _numbers: Dictionary[Vector4i, int] = {}


func _init(layer: TileMapLayer, outlines: Outlines) -> void:
	_layer = layer
	_outlines = outlines


static func may_collide(tile_set: TileSet) -> bool:
	for index in tile_set.get_source_count():
		if tile_set.get_source(tile_set.get_source_id(index)) is TileSetScenesCollectionSource:
			return true
	return tile_set.get_physics_layers_count() > 0


## One cell for each different tile. They have all of a layer's problems that come from its tiles.
static func sample_cells(layer: TileMapLayer) -> Array[Vector2i]:
	# After a version, the data has three words for each cell: its place, and two that name its tile. Asking the layer
	# about each cell takes several times as long.
	var words := layer.tile_map_data.slice(2).to_int32_array()
	var places: Dictionary[Vector2i, int] = {}
	for first in range(0, words.size(), 3):
		places[Vector2i(words[first + 1], words[first + 2])] = words[first]
	var cells: Array[Vector2i] = []
	for place: int in places.values():
		cells.append(Vector2i(((place & 0xFFFF) ^ 0x8000) - 0x8000, place >> 16))
	return cells


## Bodies that have only a position and shapes, in the layer's frame.
func merged(cells: Array[Vector2i]) -> Array:
	# In every layout, be it square, isometric or hexagonal, a cell's center is a whole number of quarter tiles from the
	# origin. Rounding to those takes the floats out of it.
	var quarter := Vector2(_layer.tile_set.tile_size) / 4
	var mirror := -1 if _outlines.scale.x < 0 else 1
	var runs: Array[Dictionary] = []
	# Godot lists cells in the order of painting, which must not change a hash.
	cells.sort()
	for cell in cells:
		var tile := _number_of(cell)
		if tile != NO_SHAPES:
			var place := _layer.map_to_local(cell) / quarter
			runs.append({"x": mirror * roundi(place.x), "y": -roundi(place.y), "tile": tile})
	_outlines.subject = ""
	if runs.is_empty():
		return []
	var size := FixVec2.typed(quarter).scaled(_outlines.scale)
	var result := FixstepNative.merge_tiles({"cell_size": [absi(size.x), size.y], "tiles": _tiles, "runs": runs})
	if not result:
		_outlines.refuse(FixstepNative.last_error())
	return result.get("bodies", [])


func _number_of(cell: Vector2i) -> int:
	var atlas := _layer.get_cell_atlas_coords(cell)
	var id := Vector4i(_layer.get_cell_source_id(cell), atlas.x, atlas.y, _layer.get_cell_alternative_tile(cell))
	if id not in _numbers:
		_outlines.subject = "The tile in the cell %s: " % cell
		var shapes := _shapes_of(id.x, atlas, id.w)
		_numbers[id] = _tiles.size() if shapes else NO_SHAPES
		if shapes:
			_tiles.append({"shapes": shapes})
	return _numbers[id]


func _shapes_of(source_id: int, atlas: Vector2i, alternative_and_flips: int) -> Array[Dictionary]:
	var shapes: Array[Dictionary] = []
	var tile_set := _layer.tile_set
	var source := tile_set.get_source(source_id) if tile_set.has_source(source_id) else null
	var alternative := alternative_and_flips & ~(FLIP_H | FLIP_V | TRANSPOSE)
	# A cell whose tile was deleted has no collision in Godot either.
	if not (source and source.has_tile(atlas) and source.has_alternative_tile(atlas, alternative)):
		return shapes
	if source is TileSetScenesCollectionSource:
		_check_scene((source as TileSetScenesCollectionSource).get_scene_tile_scene(alternative))
		return shapes
	var data := (source as TileSetAtlasSource).get_tile_data(atlas, alternative)
	for physics in tile_set.get_physics_layers_count():
		for polygon in data.get_collision_polygons_count(physics):
			var keys := _outlines.surface(
				tile_set.get_physics_layer_collision_layer(physics),
				tile_set.get_physics_layer_physics_material(physics),
				data.get_constant_linear_velocity(physics),
				data.get_constant_angular_velocity(physics)
			)
			if data.is_collision_polygon_one_way(physics, polygon):
				keys["one_way"] = true
			var outline := _flipped(data.get_collision_polygon_points(physics, polygon), alternative_and_flips)
			for shape in _outlines.solid(outline):
				shapes.append(shape.merged(keys))
	return shapes


## Godot adds such a scene to the tree some time after the level has loaded, so no exported scene could hold it.
func _check_scene(scene: PackedScene) -> void:
	var root := scene.instantiate() if scene else Node.new()
	for node: Node in [root] + root.find_children("*", "", true, false):
		if node is FixstepNode2D or node is StaticBody2D:
			_outlines.refuse("It is a scene with a body, which cannot be baked. Add the scene as a node.")
	root.free()


static func _flipped(outline: PackedVector2Array, flips: int) -> PackedVector2Array:
	var signs := Vector2(-1 if flips & FLIP_H else 1, -1 if flips & FLIP_V else 1)
	var points := PackedVector2Array()
	for point in outline:
		points.append((Vector2(point.y, point.x) if flips & TRANSPOSE else point) * signs)
	return points
