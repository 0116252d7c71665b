@tool
@abstract
class_name FixstepObject2D
extends FixstepNode2D
## What all bodies, sensors, zones and characters share. Give it [FixstepShape2D] children.
##
## The node's transform says where it starts. From then on the world sets it, for drawing only: use
## [method get_exact_position] and [method teleport]. All vectors are in the world node's coordinates.
## [br][br]
## Signals are for sounds and effects. In a match each comes as a prediction, and again when it is final: see
## [member FixstepEvent.is_confirmed]. Rules belong in [code]_fixstep_process[/code] and [code]_fixstep_event[/code].

@warning_ignore_start("unused_signal")
## [param other] is null if that body has no node. The same holds for the other signals.
signal contact_began(other: FixstepObject2D, event: FixstepEvent)
signal contact_ended(other: FixstepObject2D, event: FixstepEvent)
## A contact was harder than the [member FixstepBody2D.hit_threshold] of either.
signal hit(other: FixstepObject2D, event: FixstepEvent)
## Something entered this sensor, or a sensor shape of this body.
signal object_entered(other: FixstepObject2D, event: FixstepEvent)
signal object_exited(other: FixstepObject2D, event: FixstepEvent)
## This pocket took something.
signal object_pocketed(other: FixstepObject2D, event: FixstepEvent)
signal entered_sensor(sensor: FixstepObject2D, event: FixstepEvent)
signal exited_sensor(sensor: FixstepObject2D, event: FixstepEvent)
signal pocketed(pocket: FixstepObject2D, event: FixstepEvent)
## It was stopped and disabled at the world's bounds.
signal left_bounds(event: FixstepEvent)

const Shapes := preload("../runtime/shapes.gd")
const Signals := preload("../runtime/signals.gd")

## A number of your own to find it by. At 0 it gets one from its path, so a duplicate has another. See [method get_key].
@export var key := 0:
	set(value):
		key = value
		Warnings.refresh(self)
## The seat whose player may give it commands in a [FixstepInput], or -1.
@export_range(-1, 63) var seat := -1
## Turn it off for debris, so that a step does not look for its listeners. The rules still hear its events.
@export var emits_signals := true:
	set(value):
		emits_signals = value
		if _member and is_instance_valid(_world) and _world.roster.objects.get(_member.key) == self:
			_world.roster.enter_object(_member.key, self)
# begin generated: properties
## A disabled body holds still, meets nothing and is hidden from queries.
@export
var enabled: bool = true:
	get: return _read(&"enabled", enabled)
	set(value): enabled = _write(&"enabled", value, enabled)
@export_group("Collision")
## The layers that it is on.
@export_custom(PROPERTY_HINT_LAYERS_2D_PHYSICS, "")
var collision_layer: int = 1:
	get: return _read(&"collision_layer", collision_layer)
	set(value): collision_layer = _write(&"collision_layer", value, collision_layer)
## Two objects meet if each has a layer of the other here.
@export_custom(PROPERTY_HINT_LAYERS_2D_PHYSICS, "")
var collision_mask: int = 4294967295:
	get: return _read(&"collision_mask", collision_mask)
	set(value): collision_mask = _write(&"collision_mask", value, collision_mask)
## Bodies in the same group never meet, unless the group is 0.
@export
var collision_group: int = 0:
	get: return _read(&"collision_group", collision_group)
	set(value): collision_group = _write(&"collision_group", value, collision_group)
## Bodies meet only if their scopes are equal, or if either is 0.
@export
var collision_scope: int = 0:
	get: return _read(&"collision_scope", collision_scope)
	set(value): collision_scope = _write(&"collision_scope", value, collision_scope)
@export_group("")
# end generated


func bind(own_world: FixstepWorld2D, member: Member) -> void:
	super(own_world, member)
	Signals.speed_up(contact_began)
	Signals.speed_up(contact_ended)


## The number that names it on every machine and across rollbacks. It is 0 outside a world.
func get_key() -> int:
	get_handle()
	return _member.key if _member else 0


func get_exact_position() -> FixVec2:
	return FixVec2.from_engine(_state().get("position", []))


## In radians, clockwise on the screen.
func get_exact_rotation() -> int:
	return -_state().get("angle", 0)


func get_velocity() -> FixVec2:
	return FixVec2.from_engine(_state().get("velocity", []))


func is_asleep() -> bool:
	return _state().get("asleep", false)


## What it touches now. Each normal points toward this object.
func get_contacts() -> Array[FixstepHit]:
	var contacts: Array[FixstepHit] = []
	if is_alive():
		for contact: Dictionary in FixstepNative.body_contacts(world.get_handle(), get_handle()):
			contacts.append(FixstepHit.new(world, contact["other"], contact))
	return contacts


## The node of a shape that an event or a query numbers. A concave polygon has several numbers.
func get_shape_node(index: int) -> Node:
	var nodes := _member.shape_nodes if _member else []
	return nodes[index] if index >= 0 and index < nodes.size() and is_instance_valid(nodes[index]) else null


## It also enables a disabled body, such as one that was pocketed.
func set_velocity(velocity: FixVec2) -> void:
	_apply("body", {"type": "set_velocity", "vector": velocity.to_engine()})


## Moves it at once, and keeps its velocity.
func teleport(to: FixVec2) -> void:
	_apply("body", {"type": "teleport", "vector": to.to_engine()})


func set_exact_rotation(angle: int) -> void:
	_apply("body", {"type": "teleport", "vector": get_exact_position().to_engine(), "angle": -angle})


## Sends a kinematic object somewhere at a steady speed, so that it pushes and carries what it meets.
func move_to(to: FixVec2, ticks := 1) -> void:
	_apply("body", {"type": "move_to", "position": to.to_engine(), "ticks": ticks})


## Reads its shapes again. A shape's own properties do that by themselves, but not adding, moving or freeing one.
func update_shapes() -> void:
	if not _is_live() or _world.roster.is_loading:
		return
	var shapes := Shapes.new(self, _member.placement.scale)
	for problem in shapes.problems:
		Errors.report(problem[0], problem[1])
	if not shapes.problems and _apply("body", {"type": "set_body", "body_def": {"shapes": shapes.definitions}}):
		_member.shape_nodes = shapes.nodes
		_world.roster.note_shapes(_member)
	else:
		_world.roster.restore_shapes(_member, _member.shape_state.text)


## The numbers of the shapes that a node gave to this running object.
func get_shape_numbers(node: Node) -> Array[int]:
	var numbers: Array[int] = []
	if _is_live():
		for index in _member.shape_nodes.size():
			if get_shape_node(index) == node:
				numbers.append(index)
	return numbers


func _state() -> Dictionary:
	var handle := get_handle()
	var states := FixstepNative.world_states(world.roster.handle, [handle]) if handle != 0 else []
	return {} if states.is_empty() else states[0]


func _find(world_handle: int) -> int:
	return 0 if _member.bodies.is_empty() else FixstepNative.find_by_id(world_handle, _member.key)


func _present_definition() -> Dictionary:
	return FixstepNative.body_definition(_world.roster.handle, get_handle())


func _change(field: Array, value: Variant) -> void:
	var change := Properties.change(_present_definition(), field, value)
	if change.is_empty():
		Errors.report(self, "A running body's %s can be changed, but not cleared." % field[0][0])
	else:
		_apply("body", {"type": "set_body", "body_def": change})
