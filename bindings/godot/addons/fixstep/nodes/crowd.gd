@tool
@icon("../icons/crowd.svg")
class_name FixstepCrowd2D
extends MultiMeshInstance2D
## Many round bodies that have no nodes, and are drawn in one call with this node's texture.
##
## Its members roll back with the world. Events and queries name them by key. Keep the node at the world's origin.

const Errors := preload("../runtime/errors.gd")
const Level := preload("../runtime/level.gd")
const Warnings := preload("../editor/warnings.gd")

@export_custom(PROPERTY_HINT_NONE, "fixed,0.001,100000") var radius: int = 8 * Fix.ONE
@export var response := FixstepBody2D.Response.PUSH
@export_custom(PROPERTY_HINT_NONE, "fixed,0,1000") var linear_damping: int = 0
@export_custom(PROPERTY_HINT_NONE, "fixed,-100,100") var gravity_scale: int = Fix.ONE
@export_flags_2d_physics var collision_layer := 1
@export_flags_2d_physics var collision_mask := 0xFFFF_FFFF

## The members' keys, oldest first. Do not change it.
var keys := PackedInt64Array()


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE and not Engine.is_editor_hint():
		set_process_internal(true)
		# Copies of a scene share a MultiMesh, so a crowd takes only the mesh of the one that it is given.
		var mesh := multimesh.mesh if multimesh else null
		multimesh = MultiMesh.new()
		multimesh.mesh = mesh if mesh else _square()
	elif what == NOTIFICATION_INTERNAL_PROCESS:
		var world := Level.world_of(self)
		if world:
			var poses := world.sample_transforms(keys)
			if multimesh.instance_count != keys.size():
				multimesh.instance_count = keys.size()
			if poses:
				multimesh.buffer = poses
			global_transform = world.global_transform


func _get_configuration_warnings() -> PackedStringArray:
	return [] if Level.world_of(self) else [Warnings.NO_WORLD]


## Returns the new member's key, or 0. [param definition] has any other keys of a body, as [FixstepNative] takes them.
func add(at: FixVec2, velocity := FixVec2.new(), definition := {}) -> int:
	var world := _changing_world()
	if not world:
		return 0
	var body := definition.merged({
		"position": at.to_engine(),
		"velocity": velocity.to_engine(),
		"shapes": [{"type": "circle", "radius": radius}],
		"response": response,
		"linear_damping": linear_damping,
		"gravity_scale": gravity_scale,
		"category": collision_layer,
		"mask": collision_mask,
		"key": world.roster.next_key,
	})
	FixstepNative.world_add_body(world.get_handle(), body)
	if not Errors.check(self):
		return 0
	world.roster.next_key += 1
	keys.append(body["key"])
	return body["key"]


func remove(key: int) -> void:
	var world := _changing_world()
	if key not in keys:
		Errors.report(self, "It has no member with the key %d." % key)
	elif world:
		world.apply({"type": "remove_body", "body": FixstepNative.find_by_id(world.get_handle(), key)}, self)
		keys.erase(key)


## An exact x and y for each of [member keys].
func get_exact_positions() -> PackedInt64Array:
	var world := Level.world_of(self)
	if not world:
		return PackedInt64Array()
	var positions := FixstepNative.positions_by_id(world.get_handle(), keys)
	Errors.check(self)
	return positions


## An exact x and y for each of [member keys]. If one is refused, none is set.
func set_velocities(velocities: PackedInt64Array) -> void:
	var world := _changing_world()
	if world:
		FixstepNative.set_velocities_by_id(world.get_handle(), keys, velocities)
		Errors.check(self)


func _built_in_state() -> PackedStringArray:
	return ["keys", "radius", "response", "linear_damping", "gravity_scale", "collision_layer", "collision_mask"]


func _changing_world() -> FixstepWorld2D:
	var world := Level.world_of(self)
	if not world:
		Errors.report(self, Warnings.NO_WORLD)
	return world if world and world.may_change(self) else null


func _square() -> ArrayMesh:
	var corners := PackedVector2Array([Vector2(0, 0), Vector2(1, 0), Vector2(0, 1), Vector2(1, 1)])
	var size := 2 * Fix.to_float(radius)
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = Transform2D(0, Vector2(size, size), 0, -Vector2(size, size) / 2) * corners
	arrays[Mesh.ARRAY_TEX_UV] = corners
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLE_STRIP, arrays)
	return mesh
