@tool
extends RefCounted
## Turns Godot's polygons, shapes and materials into a definition's shapes, at one scale.

## Its y is not negative.
var scale: FixVec2
var problems := PackedStringArray()
## Goes before each problem, to name the tile that is being read.
var subject := ""


func _init(node_scale: FixVec2) -> void:
	scale = node_scale


func refuse(problem: String) -> void:
	if subject + problem not in problems:
		problems.append(subject + problem)


## For a [CollisionPolygon2D] or a [CollisionShape2D].
func of_node(node: Node) -> Array[Dictionary]:
	var keys := {}
	var body := node.get_parent() as StaticBody2D
	if body:
		var material := body.physics_material_override
		keys = surface(body.collision_layer, material, body.constant_linear_velocity, body.constant_angular_velocity)
	if node.get(&"one_way_collision"):
		keys["one_way"] = true
	if node.get(&"disabled"):
		keys["enabled"] = false
	var polygon := node as CollisionPolygon2D
	var shapes: Array[Dictionary]
	if not polygon:
		shapes = _of_shape((node as CollisionShape2D).shape)
	elif polygon.build_mode == CollisionPolygon2D.BUILD_SEGMENTS:
		shapes = _chain(polygon.polygon)
	else:
		shapes = solid(polygon.polygon)
	for shape in shapes:
		shape.merge(keys)
	return shapes


## Convex polygons that cover an outline.
func solid(outline: PackedVector2Array) -> Array[Dictionary]:
	var shapes: Array[Dictionary] = []
	if outline.is_empty():
		return shapes
	for part: Dictionary in FixstepNative.split_into_convex(_exact(outline)):
		shapes.append({"type": "polygon", "points": part["points"]})
	if shapes.is_empty():
		refuse(FixstepNative.last_error())
	return shapes


## The keys of a static surface. It has no mask, since in Godot only the mask of the body that moves counts.
func surface(layers: int, material: PhysicsMaterial, velocity: Vector2, spin: float) -> Dictionary:
	var keys := {"category": layers}
	if material:
		keys["friction"] = Fix.typed(material.friction)
		keys["restitution"] = 0 if material.absorbent else Fix.typed(material.bounce)
	if velocity.y != 0 or spin != 0:
		refuse("A surface can have a constant velocity only along x.")
	elif velocity.x != 0:
		keys["surface_speed"] = Fix.typed(velocity.x)
	return keys


func _chain(outline: PackedVector2Array) -> Array[Dictionary]:
	if outline.size() == 1:
		refuse("A line needs two points.")
	if outline.size() < 2:
		return []
	return [{"type": "chain", "points": _exact(outline), "loop": outline.size() > 2}]


func _of_shape(shape: Shape2D) -> Array[Dictionary]:
	if shape is RectangleShape2D:
		var size := FixVec2.typed((shape as RectangleShape2D).size).scaled(scale)
		return [{"type": "box", "width": absi(size.x), "height": size.y}]
	if shape is ConvexPolygonShape2D:
		return solid((shape as ConvexPolygonShape2D).points)
	if shape is SegmentShape2D:
		return _chain([(shape as SegmentShape2D).a, (shape as SegmentShape2D).b])
	if shape is CircleShape2D or shape is CapsuleShape2D:
		if absi(scale.x) != scale.y:
			refuse("A round shape needs the same scale in x and y.")
		var radius := Fix.mul(Fix.typed(shape.get(&"radius")), scale.y)
		if shape is CircleShape2D:
			return [{"type": "circle", "radius": radius}]
		# The engine's capsule lies along x, and turning it would turn its one-way side too.
		var height := maxi(Fix.mul(Fix.typed((shape as CapsuleShape2D).height), scale.y), 2 * radius)
		return [{"type": "box", "width": 2 * radius, "height": height, "corner_radius": radius}]
	if shape:
		refuse("A %s cannot be baked." % shape.get_class())
	return []


func _exact(outline: PackedVector2Array) -> Array[Array]:
	var points: Array[Array] = []
	for point in outline:
		points.append(FixVec2.typed(point).scaled(scale).to_engine())
	return points
