@tool
@icon("../icons/body.svg")
class_name FixstepBody2D
extends FixstepObject2D
## A dynamic, kinematic or static body.

# begin generated: properties
enum BodyType { DYNAMIC, KINEMATIC, STATIC }
enum Response { IMPULSE, PUSH, SLIDE, BOUNCE }
enum GroundContact { POINT, DISC }
## How the body moves.
@export
var type: BodyType = BodyType.DYNAMIC:
	get: return _read(&"type", type)
	set(value): type = _write(&"type", value, type)
## What a dynamic body does when it meets another. Left out: the world's.
@export
var response: Response = Response.IMPULSE:
	get: return _read(&"response", response)
	set(value): response = _write(&"response", value, response)
## Spread over the shapes that are not sensors. It replaces a [code]density[/code].
@export_custom(PROPERTY_HINT_NONE, "fixed,0.0001,100000000")
var mass: int = Fix.ONE:
	get: return _read(&"mass", mass)
	set(value): mass = _write(&"mass", value, mass)
## The coefficient of friction against other bodies.
@export_custom(PROPERTY_HINT_NONE, "fixed,0,100")
var friction: int = 2576980378:
	get: return _read(&"friction", friction)
	set(value): friction = _write(&"friction", value, friction)
## The fraction of the closing speed that a bounce gives back.
@export_custom(PROPERTY_HINT_NONE, "fixed,0,1")
var restitution: int = 0:
	get: return _read(&"restitution", restitution)
	set(value): restitution = _write(&"restitution", value, restitution)
## Multiplies the world's gravity for this body.
@export_custom(PROPERTY_HINT_NONE, "fixed,-100,100")
var gravity_scale: int = Fix.ONE:
	get: return _read(&"gravity_scale", gravity_scale)
	set(value): gravity_scale = _write(&"gravity_scale", value, gravity_scale)
@export_group("Motion")
## Of the center of mass, in pixels a second.
@export_custom(PROPERTY_HINT_NONE, "fixed,-100000,100000")
var velocity_x: int = 0:
	get: return _read(&"velocity_x", velocity_x)
	set(value): velocity_x = _write(&"velocity_x", value, velocity_x)
## Of the center of mass, in pixels a second.
@export_custom(PROPERTY_HINT_NONE, "fixed,-100000,100000")
var velocity_y: int = 0:
	get: return _read(&"velocity_y", velocity_y)
	set(value): velocity_y = _write(&"velocity_y", value, velocity_y)
## In radians per second.
@export_custom(PROPERTY_HINT_NONE, "degrees,-10000,10000")
var angular_velocity: int = 0:
	get: return _read(&"angular_velocity", angular_velocity)
	set(value): angular_velocity = _write(&"angular_velocity", value, angular_velocity)
## Per second: speed falls as e^(-c t).
@export_custom(PROPERTY_HINT_NONE, "fixed,0,1000")
var linear_damping: int = 0:
	get: return _read(&"linear_damping", linear_damping)
	set(value): linear_damping = _write(&"linear_damping", value, linear_damping)
## Per second: spin falls as e^(-c t).
@export_custom(PROPERTY_HINT_NONE, "fixed,0,1000")
var angular_damping: int = 0:
	get: return _read(&"angular_damping", angular_damping)
	set(value): angular_damping = _write(&"angular_damping", value, angular_damping)
## A constant deceleration, as of a puck on a table. It slows spin too.
@export_custom(PROPERTY_HINT_NONE, "fixed,0,100000")
var ground_friction: int = 0:
	get: return _read(&"ground_friction", ground_friction)
	set(value): ground_friction = _write(&"ground_friction", value, ground_friction)
## How [code]ground_friction[/code] is shared between sliding and spin.
@export
var ground_contact: GroundContact = GroundContact.POINT:
	get: return _read(&"ground_contact", ground_contact)
	set(value): ground_contact = _write(&"ground_contact", value, ground_contact)
## This body's top speed, in place of the world's. If negative: the world's.
@export_custom(PROPERTY_HINT_NONE, "fixed,-1,100000")
var max_speed: int = -Fix.ONE:
	get: return _read(&"max_speed", max_speed)
	set(value): max_speed = _write(&"max_speed", value, max_speed)
## Holds still and cannot be moved. Once unfrozen, it goes on with the velocities it had.
@export
var frozen: bool = false:
	get: return _read(&"frozen", frozen)
	set(value): frozen = _write(&"frozen", value, frozen)
## A dynamic body's center of mass does not move along the world's x axis.
@export
var lock_x: bool = false:
	get: return _read(&"lock_x", lock_x)
	set(value): lock_x = _write(&"lock_x", value, lock_x)
## A dynamic body's center of mass does not move along the world's y axis.
@export
var lock_y: bool = false:
	get: return _read(&"lock_y", lock_y)
	set(value): lock_y = _write(&"lock_y", value, lock_y)
@export_group("Contacts")
## A round shape's rolling is resisted by a torque of up to this times its radius times the normal force.
@export_custom(PROPERTY_HINT_NONE, "fixed,0,100")
var rolling_resistance: int = 0:
	get: return _read(&"rolling_resistance", rolling_resistance)
	set(value): rolling_resistance = _write(&"rolling_resistance", value, rolling_resistance)
## Makes it a belt: its surface runs clockwise round each shape at this speed, so a floor's top runs along +x.
@export_custom(PROPERTY_HINT_NONE, "fixed,-100000,100000")
var surface_speed: int = 0:
	get: return _read(&"surface_speed", surface_speed)
	set(value): surface_speed = _write(&"surface_speed", value, surface_speed)
## A [code]hit[/code] event is raised in each tick in which one of its contacts takes more normal impulse than this. If
## negative: never.
@export_custom(PROPERTY_HINT_NONE, "fixed,-1,2147483647.9999999998")
var hit_threshold: int = -Fix.ONE:
	get: return _read(&"hit_threshold", hit_threshold)
	set(value): hit_threshold = _write(&"hit_threshold", value, hit_threshold)
## Of two [code]push[/code] bodies, the one with the higher number does not yield: it blocks the other, or moves it
## aside.
@export
var push_priority: int = 0:
	get: return _read(&"push_priority", push_priority)
	set(value): push_priority = _write(&"push_priority", value, push_priority)
## For a static or kinematic body: where it meets a ball, as a height above the cloth in that ball's radii.
@export_custom(PROPERTY_HINT_NONE, "fixed,0.1,1.9")
var nose_height: int = Fix.ONE:
	get: return _read(&"nose_height", nose_height)
	set(value): nose_height = _write(&"nose_height", value, nose_height)
## Its motion does not keep the world from being settled.
@export
var scenery: bool = false:
	get: return _read(&"scenery", scenery)
	set(value): scenery = _write(&"scenery", value, scenery)
@export_group("")
# end generated
@export_group("Motion")
## Keeps it from turning.
@export var lock_rotation := false:
	get: return _present_definition().get("inertia", 1) == 0 if _is_live() else lock_rotation
	set(value):
		if not _is_live():
			lock_rotation = value
		elif not _world.roster.is_loading:
			_apply("body", {"type": "set_body", "body_def": {"inertia": 0} if value else {"inertia_from_shapes": true}})


## Changes the velocity at once. [param point] is in the world, and by default is the center of mass.
func apply_impulse(impulse: FixVec2, point: FixVec2 = null) -> void:
	_push("apply_impulse", impulse, point)


## Acts for the whole of the next tick.
func apply_force(force: FixVec2, point: FixVec2 = null) -> void:
	_push("apply_force", force, point)


## Clockwise on the screen.
func apply_torque_impulse(impulse: int) -> void:
	_apply("body", {"type": "apply_angular_impulse", "scalar": -impulse})


func apply_torque(torque: int) -> void:
	_apply("body", {"type": "apply_torque", "scalar": -torque})


func _push(kind: String, vector: FixVec2, point: FixVec2) -> void:
	var command := {"type": kind, "vector": vector.to_engine()}
	if point:
		command["point"] = point.to_engine()
	_apply("body", command)
