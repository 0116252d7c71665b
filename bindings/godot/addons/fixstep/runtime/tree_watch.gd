@tool
extends RefCounted
## Notices nodes that the game adds to or takes from a running world.
##
## They count at the world's next use. By then a new node has been given its position, and one that was only moved to
## another parent is back.

const Errors := preload("errors.gd")
const Level := preload("level.gd")

var has_changes := false

var _world: FixstepWorld2D
## Instance ids, as the keys of an ordered set.
var _changed: Dictionary[int, bool] = {}
var _was_stopped := false


func _init(world: FixstepWorld2D) -> void:
	_world = world


func start() -> void:
	_world.get_tree().node_added.connect(_note)
	_world.get_tree().node_removed.connect(_note)
	# Nodes may have been freed while the world was out of the tree.
	if _was_stopped:
		for id: int in _world.roster.by_node:
			_changed[id] = true
		has_changes = true


func stop() -> void:
	_world.get_tree().node_added.disconnect(_note)
	_world.get_tree().node_removed.disconnect(_note)
	_was_stopped = true


func flush() -> void:
	var changed := _changed
	_changed = {}
	has_changes = false
	var added: Array[Node] = []
	var joints: Array[Node] = []
	for id in changed:
		var node := instance_from_id(id) as Node
		var is_here := node and (node == _world or Level.world_of(node) == _world)
		if is_here == (id in _world.roster.by_node) or (is_here and _is_being_freed(node)):
			continue
		if _world.is_shared():
			var name := String(node.name) if node else _world.roster.by_node[id].label
			Errors.report(_world, "%s was added or freed in a match. Use spawn and despawn." % name)
		elif not is_here:
			_world.roster.forget(id)
		else:
			(joints if node is FixstepJoint2D else added).append(node)
	for node: Node in added + joints:
		_world.roster.adopt(node)


func _note(node: Node) -> void:
	var member := _world.roster.member_of(node)
	if member:
		member.note_crowd()
	if member or (Level.takes_part(node) and _world.is_ancestor_of(node)):
		_changed[node.get_instance_id()] = true
		has_changes = true


func _is_being_freed(node: Node) -> bool:
	return node != _world and (node.is_queued_for_deletion() or _is_being_freed(node.get_parent()))
