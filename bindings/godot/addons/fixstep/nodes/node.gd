@tool
@abstract
class_name FixstepNode2D
extends Node2D
## What Fixstep's bodies and joints share.
##
## A property holds the value that the node starts with. Once its world runs, it reads and changes the engine's, and so
## rolls back with it.

const Errors := preload("../runtime/errors.gd")
const Level := preload("../runtime/level.gd")
const Member := preload("../runtime/member.gd")
const Properties := preload("../runtime/properties.gd")
const Warnings := preload("../editor/warnings.gd")

## The world above this node, or null.
var world: FixstepWorld2D:
	get: return _world if _member and is_instance_valid(_world) else Level.world_of(self)

var _world: FixstepWorld2D
var _member: Member
var _handle := 0
var _epoch := -1


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		Warnings.watch(self)
		if not Engine.is_editor_hint() and not world:
			Errors.report(self, Warnings.NO_WORLD)
	elif what == NOTIFICATION_PREDELETE:
		unbind(_member)


func _get_configuration_warnings() -> PackedStringArray:
	return Warnings.of(self)


## Whether it is in its world's present state. One that is despawned stays in the tree for a while.
func is_alive() -> bool:
	return get_handle() != 0


## The handle for [FixstepNative], or 0. A rollback may change it, so keep keys and not handles.
func get_handle() -> int:
	var own := world
	if not own or own.get_handle() == 0 or not _member or not _member.is_alive:
		return 0
	if _epoch != own.roster.epoch or _handle == 0:
		_epoch = own.roster.epoch
		_handle = _find(own.roster.handle)
	return _handle


## For the world, when it takes the node in.
func bind(own_world: FixstepWorld2D, member: Member) -> void:
	unbind(_member)
	_world = own_world
	_member = member
	_epoch = -1


## For the world, when it lets the node go.
func unbind(member: Member) -> void:
	if not member or member != _member:
		return
	if is_instance_valid(_world) and _world.roster and _world.roster.objects.get(member.key) == self:
		_world.roster.objects.erase(member.key)
	_member = null


@abstract func _find(world_handle: int) -> int


@abstract func _present_definition() -> Dictionary


@abstract func _change(field: Array, value: Variant) -> void


func _is_live() -> bool:
	return _member and _member.is_alive and is_instance_valid(_world)


func _read(property: StringName, stored: Variant) -> Variant:
	if not _is_live() or get_handle() == 0:
		return stored
	return Properties.take(_present_definition(), Properties.fields_of(self)[property], stored)


func _write(property: StringName, value: Variant, stored: Variant) -> Variant:
	if not _is_live():
		Warnings.refresh(self)
		return value
	if not _world.roster.is_loading:
		_change(Properties.fields_of(self)[property], value)
	return stored


## Gives the world a command about this node, whose handle goes under [param key].
func _apply(key: String, command: Dictionary) -> bool:
	command[key] = get_handle()
	if command[key] == 0:
		Errors.report(self, "It is not in a running world: it is outside one, despawned, refused or being spawned.")
		return false
	return world.apply(command, self)
