@tool
extends RefCounted
## Turns the engine's errors into Godot's.


static func report(node: Node, message: String) -> void:
	push_error("%s: %s" % [node.get_path() if node.is_inside_tree() else NodePath(node.name), message])


## Whether the last call of FixstepNative worked. If not, the error is reported as the node's.
static func check(node: Node) -> bool:
	var message := FixstepNative.last_error()
	if not message.is_empty():
		report(node, message)
	return message.is_empty()
