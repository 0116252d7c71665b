@tool
extends RefCounted
## The nodes' configuration warnings. The engine is the judge: each node's definition is tried in an empty world.

const Level := preload("../runtime/level.gd")
const Member := preload("../runtime/member.gd")
const Shapes := preload("../runtime/shapes.gd")

const NO_WORLD := "It needs a FixstepWorld2D above it, here or in the scene that it is added to."
## The level is tried again once the edits have paused for this long.
const QUIET_SECONDS: float = 0.4

## For each world that was tried since its last change, by instance id: the warnings of its nodes, by theirs.
static var _tried: Dictionary[int, Dictionary] = {}
static var _wait: SceneTreeTimer


## Keeps a node's warnings up to date, and turns the plugin on, without which the inspector shows raw numbers.
static func watch(node: Node) -> void:
	if not Engine.is_editor_hint():
		return
	if not node.child_order_changed.is_connected(refresh.bind(node)):
		node.child_order_changed.connect(refresh.bind(node))
	refresh(node)
	var editor := Engine.get_singleton(&"EditorInterface")
	if not editor.call(&"is_plugin_enabled", "fixstep"):
		_enable_plugin.call_deferred()


static func refresh(node: Node) -> void:
	if node is CanvasItem:
		(node as CanvasItem).queue_redraw()
	if Engine.is_editor_hint():
		_tried.clear()
		if _wait:
			_wait.time_left = QUIET_SECONDS
		elif node.is_inside_tree():
			_wait = node.get_tree().create_timer(QUIET_SECONDS)
			_wait.timeout.connect(_refresh_all)


static func of(node: Node) -> PackedStringArray:
	var warnings := PackedStringArray()
	var top := node as FixstepWorld2D if node is FixstepWorld2D else Level.world_of(node) as Node
	if not top:
		top = node.owner if node.owner else node
	if node is FixstepShape2D and not FixstepShape2D.object_of(node):
		warnings.append("It needs a Fixstep body, sensor, zone or character above it.")
	if top.get_instance_id() not in _tried:
		_tried[top.get_instance_id()] = _try(top)
	var found := _tried[top.get_instance_id()]
	for id: int in found:
		var other := instance_from_id(id) as Node
		for warning: String in found[id]:
			if other == node:
				warnings.append(warning)
			elif node == top and other and not Shapes.can_call(other):
				# Godot does not ask a script without @tool for its warnings.
				warnings.append("%s: %s" % [node.get_path_to(other), warning])
	return warnings


static func _enable_plugin() -> void:
	var editor := Engine.get_singleton(&"EditorInterface")
	if not editor.call(&"is_plugin_enabled", "fixstep"):
		editor.call(&"set_plugin_enabled", "fixstep", true)


static func _refresh_all() -> void:
	_wait = null
	var root := (Engine.get_main_loop() as SceneTree).edited_scene_root
	if root:
		for node: Node in [root] + root.find_children("*", "Node2D"):
			if node is FixstepNode2D or node is FixstepShape2D or node is FixstepWorld2D:
				node.update_configuration_warnings()


static func _try(top: Node) -> Dictionary:
	var level := Level.new(0 if top is FixstepWorld2D else Level.MADE_KEYS >> 1)
	level.is_sample = true
	level.read_tree(top)
	var problems := level.problems
	if top is FixstepWorld2D:
		problems.append_array(_of_world(top as FixstepWorld2D))
	elif top is not FixstepObject2D:
		# Once is enough, since the scene may be a part of another.
		var bodies := level.members.filter(func(member: Member) -> bool: return member.node is FixstepNode2D)
		for first: Member in bodies.slice(0, 1):
			problems.append([first.node, NO_WORLD])
	var trial := FixstepHandle.new(FixstepNative.world_create(null))
	for member in level.members:
		for body in member.bodies:
			FixstepNative.world_add_body(trial.id, body)
			problems.append([member.node, FixstepNative.last_error()])
		if member.node is FixstepObject2D:
			problems.append_array(_of_object(member))
	for member in level.members:
		if member.joint:
			FixstepNative.world_add_joint(trial.id, Level.with_handles(member.joint, trial.id))
			problems.append([member.node, FixstepNative.last_error()])
	var found := {}
	for problem in problems:
		if problem[1]:
			var node: Node = problem[0]
			var own: Array = found.get_or_add(node.get_instance_id(), [])
			own.append(problem[1])
	return found


static func _of_object(member: Member) -> Array[Array]:
	var object: FixstepObject2D = member.node
	var problems: Array[Array] = []
	if member.shape_nodes.is_empty():
		problems.append([object, "It has no shape, so it meets nothing. Add a FixstepShape2D as a child."])
	var parent := FixstepShape2D.object_of(object)
	if object is not FixstepBody2D and parent and parent.get(&"type") != FixstepBody2D.BodyType.STATIC:
		problems.append([object, "It will not follow %s. For that, give that body a sensor shape." % parent.name])
	return problems


static func _of_world(world: FixstepWorld2D) -> Array[Array]:
	var problems: Array[Array] = []
	var path := ResourceUID.ensure_path(world.scene_file)
	var made := {}
	if path.is_empty():
		made = {"world": FixstepNative.world_create(Level.settings_of(world))}
	elif FileAccess.file_exists(path):
		made = FixstepNative.scene_open(FileAccess.get_file_as_bytes(path), path)
	else:
		return [[world, "Its scene file, %s, is missing." % path]]
	problems.append([world, FixstepNative.last_error()])
	for handle: int in made.values():
		FixstepNative.destroy(handle)
	for action in world.input_actions:
		if not ProjectSettings.has_setting("input/" + action):
			problems.append([world, 'The input map has no action "%s".' % action])
	return problems
