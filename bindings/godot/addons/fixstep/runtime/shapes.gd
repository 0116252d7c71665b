@tool
extends RefCounted
## Reads the shapes under one body into definitions.

const Baking := preload("../baking/baking.gd")

const SKEWED := "It is skewed, or is rotated under a parent whose x and y scales differ. A body cannot have that form."

var definitions: Array[Dictionary] = []
## The node that each definition came from.
var nodes: Array = []
## Pairs of a node and what is wrong with it.
var problems: Array[Array] = []

var _is_sample: bool


## [param root] is a body, or one shape. A body has no scale, so [param scale] goes into its shapes.
func _init(root: Node, scale: FixVec2, is_sample := false) -> void:
	_is_sample = is_sample
	var placement := FixPlacement.new()
	placement.scale = scale
	_walk(root, placement)


static func can_call(node: Node) -> bool:
	var script: Script = node.get_script()
	return not Engine.is_editor_hint() or (script != null and script.is_tool())


func _walk(node: Node, placement: FixPlacement) -> void:
	var own: Array[Dictionary] = []
	if node is FixstepShape2D:
		own = _read(node as FixstepShape2D, placement)
	elif node.has_method(&"_fixstep_shapes") and can_call(node):
		own.assign(node.call(&"_fixstep_shapes", placement))
	elif Baking.is_baked(node):
		var baking := Baking.new(node, placement, _is_sample)
		problems.append_array(baking.problems)
		own = baking.shapes()
	for definition in own:
		definitions.append(definition)
		nodes.append(node)
	for child in node.get_children():
		var is_apart := child is FixstepObject2D or child is FixstepWorld2D or child.is_queued_for_deletion()
		if child is Node2D and not is_apart:
			_walk(child, placement.then(child as Node2D))


func _read(node: FixstepShape2D, placement: FixPlacement) -> Array[Dictionary]:
	var angle := placement.angle
	var scale := placement.scale
	# Upside down is a half turn and a mirror in x, so that a one-way shape keeps its top.
	if scale.y < 0:
		angle += Fix.HALF_TURN
		scale = FixVec2.new(-scale.x, -scale.y)
	if node.geometry == FixstepShape2D.Geometry.CAPSULE:
		angle += Fix.from_degrees(90 * Fix.ONE)
	var is_round := node.geometry in [FixstepShape2D.Geometry.CIRCLE, FixstepShape2D.Geometry.CAPSULE]
	if placement.is_skewed:
		problems.append([node, SKEWED])
	elif not placement.is_even() and (is_round or node.corner_radius > 0):
		problems.append([node, "A round shape needs the same scale in x and y."])

	var common := {"offset": placement.position.to_engine(), "angle": -angle, "tag": node.tag}
	for key: String in common.keys():
		if str(common[key]) in ["0", "[0, 0]"]:
			common.erase(key)
	for flag: String in ["sensor", "one_way"]:
		if node.get(flag):
			common[flag] = true
	for material: String in ["friction", "restitution"]:
		if node.get(material) >= 0:
			common[material] = node.get(material)
	if node.disabled:
		common["enabled"] = false
	var parts := _geometry(node, scale)
	for part in parts:
		part.merge(common)
	return parts


func _geometry(node: FixstepShape2D, scale: FixVec2) -> Array[Dictionary]:
	var radius := Fix.mul(node.radius, scale.y)
	var height := Fix.mul(node.height, scale.y)
	match node.geometry:
		FixstepShape2D.Geometry.CIRCLE:
			return [{"type": "circle", "radius": radius}]
		FixstepShape2D.Geometry.CAPSULE:
			return [{"type": "capsule", "radius": radius, "length": height}]
		FixstepShape2D.Geometry.BOX:
			var box := {"type": "box", "width": Fix.mul(node.width, absi(scale.x)), "height": height}
			if node.corner_radius != 0:
				box["corner_radius"] = Fix.mul(node.corner_radius, scale.y)
			return [box]
	var points: Array[Array] = []
	for point in node.points:
		points.append(FixVec2.typed(point).scaled(scale).to_engine())
	if node.geometry == FixstepShape2D.Geometry.CHAIN:
		return [{"type": "chain", "points": points, "loop": node.loop}]
	var parts: Array[Dictionary] = []
	for part: Dictionary in FixstepNative.split_into_convex(points):
		parts.append({"type": "polygon", "points": part["points"]})
	if parts.is_empty():
		problems.append([node, FixstepNative.last_error()])
	return parts
