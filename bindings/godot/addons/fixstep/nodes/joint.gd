@tool
@icon("../icons/joint.svg")
class_name FixstepJoint2D
extends FixstepNode2D
## Ties two bodies together at this node's position.

## Its force or torque was too great, and it is gone.
@warning_ignore("unused_signal")
signal broke(event: FixstepEvent)

const COLOR := Color(1.0, 0.75, 0.3)
## For each property that only some types use, those types.
const USED_BY: Dictionary[String, Array] = {
	"end": [JointType.DISTANCE, JointType.ROPE, JointType.PRISMATIC, JointType.WHEEL],
	"length": [JointType.DISTANCE, JointType.ROPE],
	"max_force": [JointType.TARGET, JointType.MOTOR],
	"motor_speed": [JointType.REVOLUTE, JointType.PRISMATIC, JointType.WHEEL],
	"max_motor_force": [JointType.REVOLUTE, JointType.PRISMATIC, JointType.WHEEL, JointType.MOTOR],
	"use_limits": [JointType.DISTANCE, JointType.ROPE, JointType.REVOLUTE, JointType.PRISMATIC, JointType.WHEEL],
}

## The first body. If it is empty, the second is tied to the world.
@export_node_path("FixstepObject2D") var node_a: NodePath:
	set(value):
		node_a = value
		Warnings.refresh(self)
@export_node_path("FixstepObject2D") var node_b: NodePath:
	set(value):
		node_b = value
		Warnings.refresh(self)
## Where a distance or rope joint holds the second body, or the direction in which a prismatic or wheel joint slides.
@export var end := Vector2(0, 64):
	set(value):
		end = value
		Warnings.refresh(self)
# begin generated: properties
enum JointType { DISTANCE, ROPE, REVOLUTE, PRISMATIC, WELD, WHEEL, TARGET, MOTOR }
## What the joint holds.
@export
var type: JointType = JointType.REVOLUTE:
	get: return _read(&"type", type)
	set(value): type = _write(&"type", value, type)
## Whether the two bodies still collide with each other.
@export
var collide_connected: bool = false:
	get: return _read(&"collide_connected", collide_connected)
	set(value): collide_connected = _write(&"collide_connected", value, collide_connected)
## The length of a distance or rope joint. If negative: the anchors' present distance.
@export_custom(PROPERTY_HINT_NONE, "fixed,-1,40000000")
var length: int = -Fix.ONE:
	get: return _read(&"length", length)
	set(value): length = _write(&"length", value, length)
## The greatest force that a target or motor joint pulls with. -1: none.
@export_custom(PROPERTY_HINT_NONE, "fixed,-1,2000000000")
var max_force: int = -Fix.ONE:
	get: return _read(&"max_force", max_force)
	set(value): max_force = _write(&"max_force", value, max_force)
@export_group("Spring")
## The spring's frequency in hertz; 0 means no spring.
@export_custom(PROPERTY_HINT_NONE, "fixed,0,10000")
var frequency: int = 0:
	get: return _read(&"frequency", frequency)
	set(value): frequency = _write(&"frequency", value, frequency)
## The spring's damping; 1 is critical.
@export_custom(PROPERTY_HINT_NONE, "fixed,0,1000")
var damping_ratio: int = 0:
	get: return _read(&"damping_ratio", damping_ratio)
	set(value): damping_ratio = _write(&"damping_ratio", value, damping_ratio)
@export_group("Motor")
## The speed that the motor aims at. One that turns is limited to 10,000 radians per second.
@export_custom(PROPERTY_HINT_NONE, "fixed,-100000,100000")
var motor_speed: int = 0:
	get: return _read(&"motor_speed", motor_speed)
	set(value): motor_speed = _write(&"motor_speed", value, motor_speed)
## The motor's greatest force or torque; 0 means no motor.
@export_custom(PROPERTY_HINT_NONE, "fixed,0,2000000000")
var max_motor_force: int = 0:
	get: return _read(&"max_motor_force", max_motor_force)
	set(value): max_motor_force = _write(&"max_motor_force", value, max_motor_force)
@export_group("Breaking")
## A greater force removes the joint and raises an event. -1: none.
@export_custom(PROPERTY_HINT_NONE, "fixed,-1,2000000000")
var break_force: int = -Fix.ONE:
	get: return _read(&"break_force", break_force)
	set(value): break_force = _write(&"break_force", value, break_force)
## A greater torque removes the joint and raises an event. -1: none.
@export_custom(PROPERTY_HINT_NONE, "fixed,-1,2000000000")
var break_torque: int = -Fix.ONE:
	get: return _read(&"break_torque", break_torque)
	set(value): break_torque = _write(&"break_torque", value, break_torque)
@export_group("Limits")
## The lower limit of the angle, travel or length.
@export_custom(PROPERTY_HINT_NONE, "fixed,-100000,100000")
var lower: int = 0:
	get: return _read(&"lower", lower)
	set(value): lower = _write(&"lower", value, lower)
## The upper limit of the angle, travel or length.
@export_custom(PROPERTY_HINT_NONE, "fixed,-100000,100000")
var upper: int = 0:
	get: return _read(&"upper", upper)
	set(value): upper = _write(&"upper", value, upper)
@export_group("")
# end generated
@export_group("Limits")
## Whether it starts with [member lower] and [member upper]. Angles are clockwise on the screen.
@export_custom(PROPERTY_HINT_GROUP_ENABLE, "") var use_limits := false:
	set(value):
		use_limits = value
		Warnings.refresh(self)


func _notification(what: int) -> void:
	if what != NOTIFICATION_DRAW or not Engine.is_editor_hint():
		return
	draw_circle(Vector2.ZERO, 5, COLOR, false, 2)
	if type in USED_BY["length"]:
		draw_line(Vector2.ZERO, end, COLOR, 2)
		draw_circle(end, 5, COLOR, false, 2)
	elif type in USED_BY["end"]:
		draw_dashed_line(-end, end, COLOR, 2, 6)
	if use_limits and type == JointType.REVOLUTE:
		draw_arc(Vector2.ZERO, 20, Fix.to_float(lower), Fix.to_float(upper), 24, COLOR, 2)
	elif use_limits and type in [JointType.PRISMATIC, JointType.WHEEL]:
		draw_line(end.normalized() * Fix.to_float(lower), end.normalized() * Fix.to_float(upper), COLOR, 4)


func _validate_property(property: Dictionary) -> void:
	var key: String = property["name"]
	var is_limit := key in ["lower", "upper"]
	var users: Array = USED_BY.get("use_limits" if is_limit else key, [type])
	if type not in users:
		property["usage"] &= ~PROPERTY_USAGE_EDITOR
	elif (is_limit and type == JointType.REVOLUTE) or (key == "motor_speed" and type != JointType.PRISMATIC):
		property["hint_string"] = "degrees"
	elif key == "type":
		property["usage"] |= PROPERTY_USAGE_UPDATE_ALL_IF_MODIFIED


## Between the engine's angles, which run the other way, and Godot's. It is its own inverse.
static func with_turns_flipped(joint: Dictionary) -> Dictionary:
	var flipped := joint.duplicate()
	if joint.get("type") in ["revolute", "wheel"]:
		flipped["motor_speed"] = -joint["motor_speed"]
	if joint.get("type") == "revolute":
		flipped.erase("lower")
		flipped.erase("upper")
		for pair: Array in [["lower", "upper"], ["upper", "lower"]]:
			if pair[0] in joint:
				flipped[pair[1]] = -joint[pair[0]]
	return flipped


## Moves the point that a target joint pulls toward.
func set_target(point: FixVec2) -> void:
	var joint := _present_definition()
	joint["target"] = point.to_engine()
	_replace(joint)


## What it applied to the second body in the last tick.
func get_reaction_force() -> FixVec2:
	return FixVec2.from_engine(_reaction().get("force", []))


func get_reaction_torque() -> int:
	return -_reaction().get("torque", 0)


func _reaction() -> Dictionary:
	return FixstepNative.joint_reaction(world.get_handle(), get_handle()) if is_alive() else {}


func _find(world_handle: int) -> int:
	return FixstepNative.world_find_joint(world_handle, _member.label)


func get_handle() -> int:
	# A step may break it, so no handle is kept.
	_epoch = -1
	return super()


func _present_definition() -> Dictionary:
	return with_turns_flipped(FixstepNative.joint_definition(world.get_handle(), get_handle())) if is_alive() else {}


func _change(field: Array, value: Variant) -> void:
	var joint := _present_definition()
	Properties.put(joint, field, value)
	_replace(joint)


func _replace(joint: Dictionary) -> void:
	_apply("joint", {"type": "set_joint", "joint_def": with_turns_flipped(joint) if is_alive() else {}})
