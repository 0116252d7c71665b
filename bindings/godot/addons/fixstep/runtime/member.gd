@tool
extends RefCounted
## A node that takes part in a world: it has bodies, a joint, rules or state.

const ShapeState := preload("shape_state.gd")

## Untyped, since the game may free it.
var node: Variant
## Its path in the level, or a name that is made from its key. It is the same on every machine.
var label: String
## The node's name, for errors once it is gone.
var title: String
var key: int
var placement: FixPlacement
var bodies: Array[Dictionary] = []
## The node of each of the first body's shapes.
var shape_nodes: Array = []
## Null unless the node is an object.
var shape_state: ShapeState
## As a scene has it, so `a` and `b` are names.
var joint: Dictionary
## The keys of a crowd's bodies, as [method note_crowd] last saw them.
var crowd: Array = []
## Those of the world's methods that the node has.
var callbacks: Array[StringName] = []
var state_names: PackedStringArray
## Those properties' values when the node was new.
var first_state: PackedByteArray
## The key of the scene that it was spawned with, or 0 in the level.
var group_key: int
var is_alive := false
## The game freed the node, here or on the host, so nothing brings it back.
var is_freed := false

var _is_shown := true
var _was_visible: bool
var _process_mode: Node.ProcessMode


func has_node() -> bool:
	return is_instance_valid(node)


func get_node() -> Node:
	return node if is_instance_valid(node) else null


## Call it before the node may be freed.
func note_crowd() -> void:
	if get_node() is FixstepCrowd2D:
		crowd = Array((node as FixstepCrowd2D).keys)


## A node that is not alive stays in the tree, hidden and still, as a rollback may need it. Returns whether it changed.
func show_if_alive() -> bool:
	if _is_shown == is_alive or not has_node():
		return false
	_is_shown = is_alive
	var own := get_node()
	var item := own as CanvasItem
	if not is_alive:
		_process_mode = own.process_mode
		_was_visible = item and item.visible
	own.process_mode = _process_mode if is_alive else Node.PROCESS_MODE_DISABLED
	if item:
		item.visible = is_alive and _was_visible
	return true
