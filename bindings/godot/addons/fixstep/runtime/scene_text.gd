@tool
extends RefCounted
## Writes definitions as a Fixstep scene.

const Fields := preload("../generated/fields.gd")
const Errors := preload("errors.gd")
const Level := preload("level.gd")
const Member := preload("member.gd")


## For the first world of a Godot scene.
static func of_scene(root: Node) -> String:
	for node: Node in [root] + root.find_children("*", "Node2D", true, false):
		if node is FixstepWorld2D:
			return of_nodes(node as FixstepWorld2D)
	Errors.report(root, "The scene has no FixstepWorld2D.")
	return ""


static func save(text: String, path: String) -> bool:
	var file := FileAccess.open(path, FileAccess.WRITE)
	if not (file and file.store_string(text)):
		push_error("%s cannot be written." % path)
		return false
	return true


## For a world that has not started. It is empty if a node has a problem, which is reported.
static func of_nodes(world: FixstepWorld2D) -> String:
	if world.scene_file:
		Errors.report(world, "It starts from a scene file, so its nodes are not the whole level.")
		return ""
	var level := Level.new()
	level.read_tree(world)
	for problem in level.problems:
		Errors.report(problem[0], problem[1])
	return "" if level.problems else write(Level.settings_of(world), level.members)


static func write(settings: Dictionary, members: Array[Member]) -> String:
	var world := settings.duplicate()
	if "bounds_mode" in world:
		var mode := "eject" if world["bounds_mode"] == FixstepNative.BOUNDS_EJECT else "clamp"
		world["bounds"] = {"min": world["bounds_min"], "max": world["bounds_max"], "mode": mode}
		for key: String in ["bounds_min", "bounds_max", "bounds_mode"]:
			world.erase(key)
	var bodies := PackedStringArray()
	var joints := PackedStringArray()
	for member in members:
		for body in member.bodies:
			var given := {"name": body["name"]}
			for key: String in body:
				if body[key] != Fields.BODY_DEFAULTS.get(key):
					given[key] = body[key]
			bodies.append("\n  " + _json(given))
		if not member.joint.is_empty():
			joints.append("\n  " + _json(member.joint))
	var form := '{"format": "fixstep-scene", "version": 1,\n "world": %s,\n "bodies": [%s],\n "joints": [%s]}\n'
	return form % [_json(world), ",".join(bodies), ",".join(joints)]


static func _json(value: Variant, key := "") -> String:
	var parts := PackedStringArray()
	if value is Dictionary:
		for inner: String in value:
			parts.append('"%s": %s' % [inner, _json(value[inner], inner)])
		return "{%s}" % ", ".join(parts)
	if value is Array:
		for item: Variant in value:
			parts.append(_json(item, key))
		return "[%s]" % ", ".join(parts)
	return Fix.to_text(value) if value is int and key not in Fields.WHOLE else JSON.stringify(value)
