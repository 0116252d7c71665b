@tool
extends RefCounted
## Reads one of Godot's own collision nodes into definitions: a [TileMapLayer], a [CollisionPolygon2D] or a
## [CollisionShape2D].

const Outlines := preload("outlines.gd")
const Tiles := preload("tiles.gd")

## That of a new [FixstepBody2D], 0.6.
const FRICTION: int = 2576980378

## Pairs of the node and what is wrong with it.
var problems: Array[Array] = []

var _placement: FixPlacement
## Each is a position and shapes, in the frame of the placement.
var _parts: Array = []


## A sample has each tile once, which is quick, and enough for warnings.
func _init(node: Node, placement: FixPlacement, is_sample: bool) -> void:
	_placement = FixPlacement.at(placement.position, placement.angle)
	var scale := placement.scale
	# Upside down is a half turn and a mirror in x, so that a one-way shape keeps its top.
	if scale.y < 0:
		_placement.angle += Fix.HALF_TURN
		scale = FixVec2.new(-scale.x, -scale.y)
	var outlines := Outlines.new(scale)
	if placement.is_skewed:
		outlines.refuse("It is skewed, or is rotated under a parent whose x and y scales differ.")
	elif node is TileMap:
		outlines.refuse("A TileMap cannot be baked. Extract its layers as TileMapLayer nodes.")
	elif node is TileMapLayer:
		var layer := node as TileMapLayer
		_parts = Tiles.new(layer, outlines).merged(Tiles.sample_cells(layer) if is_sample else layer.get_used_cells())
	else:
		var own := outlines.of_node(node)
		_parts = [{"position": [0, 0], "shapes": own}] if own else []
	for problem in outlines.problems:
		problems.append([node, problem])


## Whether a node is level geometry. The shapes of an area or of one of Godot's moving bodies are left to Godot.
static func is_baked(node: Node) -> bool:
	if node is TileMapLayer:
		var layer := node as TileMapLayer
		var is_on := layer.enabled and layer.collision_enabled
		return is_on and layer.tile_set != null and Tiles.may_collide(layer.tile_set)
	if node is TileMap:
		var map := node as TileMap
		return map.tile_set != null and map.tile_set.get_physics_layers_count() > 0
	var parent := node.get_parent()
	var is_level := parent is not CollisionObject2D or parent.get_class() == "StaticBody2D"
	return is_level and (node is CollisionPolygon2D or node is CollisionShape2D)


## Whether it makes bodies of its own, and not shapes of a Fixstep body above it.
static func makes_bodies(node: Node) -> bool:
	return is_baked(node) and not FixstepShape2D.object_of(node)


func bodies() -> Array[Dictionary]:
	var made: Array[Dictionary] = []
	for part: Dictionary in _parts:
		var body := {"type": "static", "position": _placed(part["position"]), "angle": -_placement.angle}
		made.append(body.merged({"friction": FRICTION, "shapes": part["shapes"]}))
	return made


## For the Fixstep body that the placement is in. They are on that body's layers.
func shapes() -> Array[Dictionary]:
	var made: Array[Dictionary] = []
	for part: Dictionary in _parts:
		for shape: Dictionary in part["shapes"]:
			var offset: Array = shape.get("offset", [0, 0])
			shape["offset"] = _placed([part["position"][0] + offset[0], part["position"][1] + offset[1]])
			shape["angle"] = shape.get("angle", 0) - _placement.angle
			shape.erase("category")
			made.append(shape)
	return made


func _placed(point: Array) -> Array:
	return _placement.apply(FixVec2.from_engine(point)).to_engine()
