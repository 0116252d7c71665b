@tool
extends RefCounted
## Reads nodes into definitions, which have a scene's keys and axes.
##
## In the editor a script without @tool has properties but no methods, so this calls none on bodies, shapes or joints.

const Baking := preload("../baking/baking.gd")
const Member := preload("member.gd")
const Properties := preload("properties.gd")
const Shapes := preload("shapes.gd")

const HOOKS: Array[StringName] = [
	&"_built_in_state",
	&"_fixstep_bodies",
	&"_fixstep_process",
	&"_fixstep_event",
	&"_fixstep_state",
	&"_fixstep_is_at_rest",
	&"_fixstep_seat_to_move",
]
## Keys that are made from paths have this bit, and those of spawned scenes count up from half of it.
const MADE_KEYS: int = 1 << 62

## In the order of the tree.
var members: Array[Member] = []
## Pairs of a node and what is wrong with it.
var problems: Array[Array] = []
## Reads only a few cells of each tile map.
var is_sample := false

var _key: int
## Every copy of a spawned scene would have the same ones.
var _takes_typed_keys := true
var _by_node: Dictionary[int, Member] = {}


## [param key] is that of a spawned scene's root, or 0 for the level.
func _init(key: int = 0) -> void:
	_key = key


static func takes_part(node: Node) -> bool:
	return node is FixstepObject2D or node is FixstepJoint2D or HOOKS.any(node.has_method) or Baking.makes_bodies(node)


static func world_of(node: Node) -> FixstepWorld2D:
	var ancestor := node.get_parent()
	while ancestor and ancestor is not FixstepWorld2D:
		ancestor = ancestor.get_parent()
	return ancestor


static func placement_in(world: Node, node: Node) -> FixPlacement:
	if node == world or node is not Node2D:
		return FixPlacement.new()
	return placement_in(world, node.get_parent()).then(node as Node2D)


static func key_of(label: String) -> int:
	return FixstepNative.hash_bytes(label.to_utf8_buffer()) & (MADE_KEYS - 1) | MADE_KEYS


static func settings_of(world: FixstepWorld2D) -> Dictionary:
	var settings := Properties.definition_of(world)
	if world.bounds_mode != FixstepWorld2D.BoundsMode.NONE:
		var box := world.bounds.abs()
		settings["bounds_min"] = FixVec2.of(box.position.x, box.end.y).to_engine()
		settings["bounds_max"] = FixVec2.of(box.end.x, box.position.y).to_engine()
		settings["bounds_mode"] = world.bounds_mode
	return settings


## A joint's definition with the handles of its bodies in place of their names.
static func with_handles(joint: Dictionary, world_handle: int) -> Dictionary:
	var resolved := joint.duplicate()
	for end: String in ["a", "b"]:
		if end in joint:
			resolved[end] = FixstepNative.world_find_by_name(world_handle, joint[end])
	return resolved


## Reads [param root] and all under it.
func read_tree(root: Node) -> void:
	_takes_typed_keys = _key == 0
	_walk(root, _root_label(), placement_in(root if _key == 0 else root.get_parent(), root), true)
	_read_joints()
	var keys: Dictionary[int, Member] = {}
	for member in members:
		for body in member.bodies.duplicate() as Array[Dictionary]:
			var first: Member = keys.get_or_add(body["key"], member)
			if first != member:
				problems.append([member.node, "Its key, %d, is also that of %s." % [body["key"], first.label]])
				member.bodies.erase(body)


## Reads one node that was added to a running world. [param others] has the world's members by their instance ids.
func read_node(node: Node, world: FixstepWorld2D, others: Dictionary[int, Member]) -> void:
	_add(node, _root_label(), placement_in(world, node), true)
	_by_node = others
	_read_joints()


func _root_label() -> String:
	return "" if _key == 0 else "#%d" % (_key - (MADE_KEYS >> 1))


func _walk(node: Node, label: String, placement: FixPlacement, is_root: bool) -> void:
	if is_root or takes_part(node):
		_add(node, label, placement, is_root)
	for child in node.get_children():
		if child is FixstepWorld2D or child.is_queued_for_deletion():
			continue
		# Godot numbers unnamed nodes by all that the process has made before.
		var part := "@%d" % child.get_index() if child.name.begins_with("@") else String(child.name)
		var own := placement.then(child as Node2D) if child is Node2D else FixPlacement.new()
		_walk(child, label.path_join(part), own, false)


func _add(node: Node, label: String, placement: FixPlacement, is_root: bool) -> void:
	var member := Member.new()
	member.node = node
	member.label = label
	member.placement = placement
	member.group_key = _key
	member.key = _key if is_root else key_of(label)
	members.append(member)
	_by_node[node.get_instance_id()] = member
	if node is FixstepObject2D:
		_read_object(member, node as FixstepObject2D)
	elif node.has_method(&"_fixstep_bodies") and Shapes.can_call(node):
		_take_bodies(member, node.call(&"_fixstep_bodies", placement))
	elif Baking.makes_bodies(node):
		var baking := Baking.new(node, placement, is_sample)
		problems.append_array(baking.problems)
		_take_bodies(member, baking.bodies())


func _take_bodies(member: Member, bodies: Array) -> void:
	member.bodies.assign(bodies)
	for index in bodies.size():
		var name := "%s:%d" % [member.label, index]
		member.bodies[index].merge({"name": name, "key": key_of(name)})


func _read_object(member: Member, object: FixstepObject2D) -> void:
	var body := Properties.definition_of(object)
	var shapes := Shapes.new(object, member.placement.scale, is_sample)
	problems.append_array(shapes.problems)
	if member.placement.is_skewed:
		problems.append([object, Shapes.SKEWED])
	if object.key != 0 and _takes_typed_keys:
		member.key = object.key
	member.shape_nodes = shapes.nodes
	body.merge({
		"name": member.label if object.seat < 0 else "player%d %s" % [object.seat, member.label],
		"key": member.key,
		"position": member.placement.position.to_engine(),
		"angle": -member.placement.angle,
		"shapes": shapes.definitions,
	})
	if object is FixstepCharacter2D:
		body.merge({"response": "slide", "inertia": 0})
	elif object is FixstepBody2D:
		if object.get(&"lock_rotation"):
			body["inertia"] = 0
		if object is FixstepBall2D:
			body["gravity_scale"] = 0
	else:
		body.merge({"type": "kinematic" if object.get(&"moves") else "static", "sensor": object is FixstepSensor2D})
	member.bodies.append(body)


func _read_joints() -> void:
	for member in members:
		if member.node is FixstepJoint2D:
			_read_joint(member, member.node)


func _read_joint(member: Member, node: FixstepJoint2D) -> void:
	var a := _end_of(node, node.node_a)
	var b := _end_of(node, node.node_b)
	if not b or (not a and not node.node_a.is_empty()):
		problems.append([node, "Node %s must be a Fixstep body of the same world." % ("A" if b else "B")])
		return
	var joint := Properties.definition_of(node)
	var start := member.placement.position
	var end := member.placement.apply(FixVec2.typed(node.end))
	var has_length := joint["type"] in ["distance", "rope"] as bool
	joint["name"] = member.label
	joint["b"] = b.bodies[0]["name"]
	joint["anchor_b"] = _pose_of(b).to_body(end if has_length else start).to_engine()
	if not node.use_limits:
		joint.erase("lower")
		joint.erase("upper")
	if joint["type"] == "target":
		joint["target"] = start.to_engine()
	else:
		if not a:
			a = member
			a.bodies = [{"name": a.label, "key": a.key, "type": "static", "position": start.to_engine()}]
		var pose := FixPlacement.at(start) if a == member else _pose_of(a)
		joint["a"] = a.bodies[0]["name"]
		joint["anchor_a"] = pose.to_body(start).to_engine()
		if joint["type"] in ["prismatic", "wheel"]:
			joint["axis"] = end.minus(start).rotated(-pose.angle).to_engine()
	member.joint = FixstepJoint2D.with_turns_flipped(joint)


func _end_of(joint: FixstepJoint2D, path: NodePath) -> Member:
	var node := joint.get_node_or_null(path) as FixstepObject2D
	var member: Member = _by_node.get(node.get_instance_id()) if node else null
	return member if member and not member.bodies.is_empty() else null


func _pose_of(member: Member) -> FixPlacement:
	var object: FixstepObject2D = member.node
	if member.is_alive:
		return FixPlacement.at(object.get_exact_position(), object.get_exact_rotation())
	return member.placement
