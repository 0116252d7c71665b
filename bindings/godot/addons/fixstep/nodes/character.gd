@tool
@icon("../icons/character.svg")
class_name FixstepCharacter2D
extends FixstepObject2D
## A side-view character that walks slopes and stairs, rides platforms and pushes crates.
##
## Call [method drive] once in each [code]_fixstep_process[/code].

## The steepest ground that it can climb.
@export_custom(PROPERTY_HINT_NONE, "degrees,0,1.3") var max_slope: int = 3435973837
## The highest step that it walks up, or down without leaving the ground.
@export_custom(PROPERTY_HINT_NONE, "fixed,0,100000") var step_height: int = 0
# begin generated: properties
## Spread over the shapes that are not sensors. It replaces a [code]density[/code].
@export_custom(PROPERTY_HINT_NONE, "fixed,0.0001,100000000")
var mass: int = Fix.ONE:
	get: return _read(&"mass", mass)
	set(value): mass = _write(&"mass", value, mass)
## Multiplies the world's gravity for this body.
@export_custom(PROPERTY_HINT_NONE, "fixed,-100,100")
var gravity_scale: int = Fix.ONE:
	get: return _read(&"gravity_scale", gravity_scale)
	set(value): gravity_scale = _write(&"gravity_scale", value, gravity_scale)
## This body's top speed, in place of the world's. If negative: the world's.
@export_custom(PROPERTY_HINT_NONE, "fixed,-1,100000")
var max_speed: int = -Fix.ONE:
	get: return _read(&"max_speed", max_speed)
	set(value): max_speed = _write(&"max_speed", value, max_speed)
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
@export_group("")
# end generated

var _ground := 0
var _ground_normal := FixVec2.new()


## [param walk] is its speed to the right. On the ground, [param jump] is the upward speed of a jump, and [param drop]
## takes it through a one-way platform.
func drive(walk: int, jump := 0, drop := false) -> void:
	if not is_alive() or not world.may_change(self):
		return
	var input := {"walk": walk, "jump": jump, "drop": drop}
	var driven := FixstepNative.world_drive_character(world.get_handle(), _controller(), input)
	if Errors.check(self):
		_ground = driven["ground"]
		_ground_normal = FixVec2.from_engine(driven["ground_normal"])


## Gives it a velocity, and takes it off the ground, as a spring would.
func launch(velocity: FixVec2) -> void:
	if is_alive() and world.may_change(self):
		_ground = 0
		set_velocity(velocity)


func is_on_floor() -> bool:
	return _footing().get("ground", 0) != 0


func get_floor_normal() -> FixVec2:
	return FixVec2.from_engine(_footing().get("ground_normal", []))


func _built_in_state() -> PackedStringArray:
	return ["_ground", "_ground_normal", "max_slope", "step_height"]


func _footing() -> Dictionary:
	return FixstepNative.world_find_ground(world.get_handle(), _controller()) if is_alive() else {}


func _controller() -> Dictionary:
	return {
		"body": get_handle(),
		"max_slope": max_slope,
		"step_height": step_height,
		"ground": _ground,
		"ground_normal": _ground_normal.to_engine(),
	}
