@tool
extends RefCounted
## Which nodes take part in a world, and which of them are alive in its present state.
##
## A rollback does not free nodes, or make them again. It only changes which are alive, and [method settle] later shows
## and hides them. So a host can also play its own world with the same nodes, between two frames.

signal spawned(node: Node)
signal despawned(node: Node)

const Errors := preload("errors.gd")
const KeyTable := preload("key_table.gd")
const Level := preload("level.gd")
const Member := preload("member.gd")
const Shapes := preload("shapes.gd")
const ShapeState := preload("shape_state.gd")
const State := preload("state.gd")

const FIRST_KEY: int = Level.MADE_KEYS >> 1
## The scene of a node that the game added by itself.
const NO_SCENE: int = -1
## The note of a member that has none.
const UNTOUCHED: PackedStringArray = ["", "alive", ""]


## The members of one spawned scene.
class Group:
	var key: int
	var scene: int
	var origin: FixPlacement
	var members: Array[Member]
	var is_announced := false
	## The tick count at which it was first seen not to be alive, or -1.
	var idle_since := -1


## The engine's world that the nodes stand for now.
var handle: int
## Grows whenever handles may have changed.
var epoch := 0
## Grows whenever the living members change.
var revision := 0
var level: Array[Member] = []
## By key, alive or not. Each takes itself out before it is freed.
var objects: Dictionary[int, FixstepObject2D] = {}
## Those that emit signals, for the library. It may have more.
var object_table := KeyTable.new()
var by_node: Dictionary[int, Member] = {}
var next_key := FIRST_KEY
## True while nodes are given a state that the engine's world has already.
var is_loading := false

var _world: FixstepWorld2D
var _state := State.new()
## By key, in the order of spawning.
var _spawned: Dictionary[int, Group] = {}
## By key and scene, including those that are not alive.
var _groups: Dictionary[String, Group] = {}
var _listed: Array[Member] = []
var _living: Array[Member] = []
var _table := ""
var _described_revision := -1
var _listed_revision := -1
var _unsettled := false


func _init(world: FixstepWorld2D, world_handle: int) -> void:
	_world = world
	handle = world_handle


## Adds the world's nodes. Those whose bodies came with a scene file only take them over.
func read_level() -> void:
	var read := Level.new()
	read.read_tree(_world)
	level = _enlist(read)
	_bring_to_life(level, FixPlacement.new(), true)


## The members of the level and of the spawned scenes, also those that are despawned, since rules can still reach their
## state. They are in the order in which their rules run: the level's by the tree, and then by the order of spawning.
func listed() -> Array[Member]:
	if _listed_revision != revision:
		_listed_revision = revision
		var all := level.duplicate()
		for group: Group in _spawned.values():
			all.append_array(group.members)
		_listed = []
		_living = []
		for member: Member in all:
			if not member.is_freed:
				_listed.append(member)
			if member.is_alive:
				_living.append(member)
	return _listed


func living() -> Array[Member]:
	listed()
	return _living


func member_of(node: Node) -> Member:
	return by_node.get(node.get_instance_id())


func enter_object(key: int, object: FixstepObject2D) -> void:
	objects[key] = object
	object_table.put(key, object.get_instance_id() if object.emits_signals else KeyTable.NOBODY)


func spawn(scene: int, origin: FixPlacement) -> Node:
	var group := _group(next_key, scene, origin)
	if not group:
		return null
	next_key += 1
	_spawned[group.key] = group
	is_loading = true
	for member in group.members:
		if member.shape_state and member.shape_state.text:
			restore_shapes(member, "")
		if member.has_node() and not member.state_names.is_empty():
			_state.begin_load(member.first_state)
			_state.record("", member.get_node(), member.state_names)
	is_loading = false
	_bring_to_life(group.members, origin, false)
	return group.members[0].get_node()


## Takes in a node that the game has added to the tree.
func adopt(node: Node) -> void:
	var read := Level.new(next_key)
	read.read_node(node, _world, by_node)
	var member := read.members[0]
	if FixstepNative.world_find_by_key(handle, member.key) != 0:
		read.problems.append([node, "Its key, %d, is also that of another body." % member.key])
		member.bodies.clear()
	var group := _make_group(next_key, NO_SCENE, _enlist(read))
	next_key += 1
	_spawned[group.key] = group
	_bring_to_life(group.members, group.origin, false)


## Takes a node and all under it out of play.
func despawn(node: Node) -> void:
	var member := member_of(node)
	if member and member.is_alive:
		var group: Group = _spawned.get(member.group_key)
		var is_root := group and group.members[0] == member
		for each: Member in group.members if is_root else [member]:
			_kill(each)
		if is_root:
			_spawned.erase(group.key)
	for child in node.get_children():
		despawn(child)


## For a node that has left the world.
func forget(id: int) -> void:
	var member := by_node[id]
	var group: Group = _spawned.get(member.group_key)
	_kill(member)
	if group and group.members[0] == member:
		_spawned.erase(group.key)
	_unbind(member)
	by_node.erase(id)
	member.is_freed = true
	_changed()


## Makes the shapes that an object's nodes now have a part of the state.
func note_shapes(member: Member) -> void:
	member.shape_state.note()
	_described_revision = -1


## Sets an object's shape nodes, and leaves its body alone.
func restore_shapes(member: Member, text: String) -> void:
	var was_loading := is_loading
	is_loading = true
	member.shape_state.restore(text)
	if member.has_node():
		member.shape_nodes = Shapes.new(member.get_node(), member.placement.scale).nodes
	is_loading = was_loading


## Which scenes are spawned and which members are gone or reshaped, as text. It is empty for an untouched level.
func describe() -> String:
	if _described_revision != revision:
		_described_revision = revision
		var rows := PackedStringArray([_notes(level)])
		for group: Group in _spawned.values():
			var at := group.origin
			var numbers := [group.key - FIRST_KEY, group.scene, at.position.x, at.position.y, at.angle]
			rows.append("%d,%d,%d,%d,%d:" % numbers + _notes(group.members))
		_table = ";".join(rows)
	return _table


## Makes the living members those that [method describe] gave. Their bodies are the engine's concern.
func restore(table: String) -> void:
	epoch += 1
	if table != describe():
		for member in living():
			member.is_alive = false
		_spawned.clear()
		var rows := table.split(";")
		_revive(level, rows[0])
		for row in rows.slice(1):
			var numbers := Array(row.get_slice(":", 0).split(",")).map(func(text: String) -> int: return text.to_int())
			if numbers.size() != 5:
				continue
			var origin := FixPlacement.at(FixVec2.new(numbers[2], numbers[3]), numbers[4])
			var group := _group(FIRST_KEY + numbers[0], numbers[1], origin)
			if group:
				_spawned[group.key] = group
				_revive(group.members, row.get_slice(":", 1))
		_changed()


## Shows and hides nodes, and frees the spawned ones that went at or before a tick that is now final.
func settle(tick: int, confirmed_tick: int) -> void:
	if not _unsettled:
		return
	_unsettled = false
	var changes: Array[Member] = []
	for member: Member in by_node.values():
		if member.show_if_alive() and member.group_key == 0:
			changes.append(member)
	for name: String in _groups.keys():
		var group := _groups[name]
		var is_alive: bool = _spawned.get(group.key) == group
		if group.is_announced != is_alive and group.scene != NO_SCENE:
			changes.append(group.members[0])
		group.is_announced = is_alive
		group.idle_since = -1 if is_alive else tick if group.idle_since < 0 else mini(group.idle_since, tick)
		if not is_alive and group.idle_since <= confirmed_tick:
			_release(group)
			_groups.erase(name)
		elif not is_alive:
			_unsettled = true
	for member in changes:
		if member.has_node():
			(spawned if member.is_alive else despawned).emit(member.node)


func _changed() -> void:
	revision += 1
	epoch += 1
	_unsettled = true


func _enlist(read: Level) -> Array[Member]:
	for problem in read.problems:
		Errors.report(problem[0], problem[1])
	for member in read.members:
		var node := member.get_node()
		by_node[node.get_instance_id()] = member
		member.title = node.name
		if node is FixstepObject2D:
			member.shape_state = ShapeState.new(member.shape_nodes)
		member.callbacks = Level.HOOKS.filter(node.has_method)
		if node.has_method(&"_fixstep_state"):
			member.state_names = PackedStringArray(node.call(&"_fixstep_state"))
		if node.has_method(&"_built_in_state"):
			member.state_names.append_array(node.call(&"_built_in_state"))
		if node is FixstepNode2D:
			(node as FixstepNode2D).bind(_world, member)
	return read.members


func _unbind(member: Member) -> void:
	var node := member.get_node() as FixstepNode2D
	if node:
		node.unbind(member)
	member.node = null


func _make_group(key: int, scene: int, members: Array[Member]) -> Group:
	var group := Group.new()
	group.key = key
	group.scene = scene
	group.origin = FixPlacement.new()
	group.members = members
	_groups["%d %d" % [key, scene]] = group
	return group


## The nodes that an undone spawn has left, or else new ones.
func _group(key: int, scene: int, origin: FixPlacement) -> Group:
	var group: Group = _groups.get("%d %d" % [key, scene])
	if scene == NO_SCENE:
		return group
	if group and group.members[0].has_node():
		group.origin = origin
		_place(group)
		return group
	if scene < 0 or scene >= _world.spawnable_scenes.size() or not _world.spawnable_scenes[scene]:
		Errors.report(_world, "There is no spawnable scene number %d." % scene)
		return null
	var root := _world.spawnable_scenes[scene].instantiate()
	root.name = "%s%d" % [root.name, key - FIRST_KEY]
	_world.add_spawned(root)
	var read := Level.new(key)
	read.read_tree(root)
	group = _make_group(key, scene, _enlist(read))
	group.origin = origin
	_place(group)
	for member in group.members:
		if member.has_node() and not member.state_names.is_empty():
			var state := State.new()
			state.begin_save()
			state.record("", member.get_node(), member.state_names)
			member.first_state = state.finish()
	return group


func _place(group: Group) -> void:
	var root := group.members[0].get_node() as Node2D
	if root and root.is_inside_tree():
		var own := group.members[0].placement
		var angle := Fix.to_float(group.origin.angle + own.angle)
		var at := group.origin.apply(own.position).to_vector2()
		root.global_transform = _world.global_transform * Transform2D(angle, own.scale.to_vector2(), 0, at)


func _release(group: Group) -> void:
	var root := group.members[0].get_node()
	for member in group.members:
		member.is_freed = member.is_freed or group.scene == NO_SCENE
		if member.has_node():
			by_node.erase(member.get_node().get_instance_id())
			if member.node is FixstepNode2D:
				(member.get_node() as FixstepNode2D).unbind(member)
	if root:
		root.queue_free()


func _bring_to_life(members: Array[Member], origin: FixPlacement, may_exist: bool) -> void:
	for member in members:
		for index in member.bodies.size():
			var body := member.bodies[index]
			var key := _existing_key(body) if may_exist else 0
			if key == 0:
				FixstepNative.world_add_body(handle, _moved(body, origin))
				Errors.check(member.get_node() if member.has_node() else _world)
			elif key != body["key"]:
				body["key"] = key
				member.key = key
		_awaken(member)
	for member in members:
		if member.joint.is_empty() or (may_exist and FixstepNative.world_find_joint(handle, member.label) != 0):
			continue
		FixstepNative.world_add_joint(handle, Level.with_handles(_moved(member.joint, origin), handle))
		Errors.check(member.get_node() if member.has_node() else _world)
	_changed()


func _existing_key(body: Dictionary) -> int:
	if FixstepNative.world_find_by_key(handle, body["key"]) != 0:
		return body["key"]
	var found := FixstepNative.world_find_by_name(handle, body["name"])
	if found == 0:
		return 0
	var key: int = FixstepNative.world_states(handle, [found])[0]["key"]
	return key if key != 0 else ~found


func _awaken(member: Member) -> void:
	member.is_alive = true
	if member.has_node() and member.node is FixstepObject2D and not member.bodies.is_empty():
		if objects.get(member.key) != member.node:
			enter_object(member.key, member.node)


func _revive(members: Array[Member], notes: String) -> void:
	var by_index: Dictionary[int, PackedStringArray] = {}
	for note in notes.split(",", false):
		by_index[note.get_slice(" ", 0).to_int()] = note.split(" ")
	for index in members.size():
		var member := members[index]
		var words: PackedStringArray = by_index.get(index, UNTOUCHED)
		member.is_freed = words[1] == "freed"
		if member.shape_state and member.shape_state.text != words[2]:
			restore_shapes(member, words[2])
		if words[1] == "alive":
			_awaken(member)


func _kill(member: Member) -> void:
	if not member.is_alive:
		return
	member.is_alive = false
	var joint := 0 if member.joint.is_empty() else FixstepNative.world_find_joint(handle, member.label)
	if joint != 0:
		FixstepNative.world_apply(handle, {"type": "remove_joint", "joint": joint})
	member.note_crowd()
	for key: int in member.bodies.map(func(definition: Dictionary) -> int: return definition["key"]) + member.crowd:
		var body := FixstepNative.find_by_id(handle, key)
		if body != 0:
			FixstepNative.world_apply(handle, {"type": "remove_body", "body": body})
	_changed()


## For each member that is not as it started: its index, its fate and its shapes.
static func _notes(members: Array[Member]) -> String:
	var notes := PackedStringArray()
	for index in members.size():
		var member := members[index]
		var shapes := member.shape_state.text if member.shape_state else ""
		if shapes or not member.is_alive:
			var fate := "alive" if member.is_alive else "freed" if member.is_freed else "despawned"
			notes.append("%d %s %s" % [index, fate, shapes])
	return ",".join(notes)


static func _moved(definition: Dictionary, origin: FixPlacement) -> Dictionary:
	var moved := definition.duplicate()
	for key: String in ["position", "target"]:
		if key in moved:
			moved[key] = origin.apply(FixVec2.from_engine(moved[key])).to_engine()
	if "velocity" in moved:
		moved["velocity"] = FixVec2.from_engine(moved["velocity"]).rotated(origin.angle).to_engine()
	if "position" in moved:
		moved["angle"] = moved.get("angle", 0) - origin.angle
	return moved
