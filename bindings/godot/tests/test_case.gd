extends Node
## A suite's methods whose names begin with test_ are its tests. Any error that a test did not expect fails it.

const ONE := Fix.ONE

var failures := PackedStringArray()
## The errors that Godot has logged since the test began, and that no call of expect_error has claimed.
var errors := PackedStringArray()


func check(holds: bool, what := "") -> void:
	if not holds:
		var callers := get_stack().filter(func(at: Dictionary) -> bool: return "_test" in at["source"])
		failures.append("%s %s" % [callers.slice(0, 1), what])


func equal(actual: Variant, expected: Variant) -> void:
	check(typeof(actual) == typeof(expected) and actual == expected, "%s is not %s" % [actual, expected])


func near(actual: float, expected: float, tolerance: float) -> void:
	check(absf(actual - expected) <= tolerance, "%s is not within %s of %s" % [actual, tolerance, expected])


func near_point(actual: Vector2, expected: Vector2, tolerance: float) -> void:
	check(actual.distance_to(expected) <= tolerance, "%s is not within %s of %s" % [actual, tolerance, expected])


## The oldest unclaimed error must have each of these texts.
func expect_error(...texts: Array) -> void:
	check(errors.size() > 0 and texts.all(errors[0].contains), "no error with %s in %s" % [texts, errors])
	errors = errors.slice(1)


## Waits for a condition, for however long the machine needs, unless the test has failed meanwhile.
func until(condition: Callable) -> void:
	while not condition.call() and errors.is_empty():
		await get_tree().process_frame


func frames(count := 2) -> void:
	for frame in count:
		await get_tree().process_frame


## A world that is stepped by hand.
func make_world(properties := {}) -> FixstepWorld2D:
	return add(self, FixstepWorld2D.new(), "World", properties.merged({"auto_step": false}))


func add(parent: Node, node: Node, node_name: String, properties := {}) -> Node:
	node.name = node_name
	for property: String in properties:
		check(property in node, "%s has no %s" % [node_name, property])
		node.set(property, properties[property])
	if parent:
		parent.add_child(node, true)
	return node


## A body with one shape, which by default is a box of 32 by 32.
func add_body(parent: Node, node_name: String, at: Vector2, properties := {}, shape := {}) -> FixstepBody2D:
	return add_object(parent, FixstepBody2D.new(), node_name, at, properties, shape)


func add_object(parent: Node, object: Node, node_name: String, at: Vector2, properties := {}, shape := {}) -> Node:
	add(object, FixstepShape2D.new(), "Shape", shape)
	return add(parent, object, node_name, properties.merged({"position": at}))


## Its top is at y = 100.
func add_floor(parent: Node) -> FixstepBody2D:
	var size := {"width": 2000 * ONE, "height": 40 * ONE}
	return add_body(parent, "Floor", Vector2(0, 120), {"type": FixstepBody2D.BodyType.STATIC}, size)


func run(world: FixstepWorld2D, ticks: int) -> void:
	for tick in ticks:
		world.step()


func where(object: FixstepObject2D) -> Vector2:
	return object.get_exact_position().to_vector2()


func pack(root: Node) -> PackedScene:
	for node in root.find_children("*", "", true, false):
		node.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return scene
