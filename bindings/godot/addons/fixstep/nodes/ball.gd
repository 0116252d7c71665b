@tool
@icon("../icons/ball.svg")
class_name FixstepBall2D
extends FixstepBody2D
## A sphere that slides, rolls and spins on a table that is seen from above. Give it one circle.
##
## The world's gravity does not pull it. [member FixstepWorld2D.table_gravity] presses it onto the cloth.

# begin generated: properties
## While it slips, it is slowed by this times [code]table_gravity[/code].
@export_custom(PROPERTY_HINT_NONE, "fixed,0,100")
var sliding_friction: int = 858993459:
	get: return _read(&"sliding_friction", sliding_friction)
	set(value): sliding_friction = _write(&"sliding_friction", value, sliding_friction)
## While it rolls, it is slowed by this times [code]table_gravity[/code].
@export_custom(PROPERTY_HINT_NONE, "fixed,0,100")
var rolling_friction: int = 42949673:
	get: return _read(&"rolling_friction", rolling_friction)
	set(value): rolling_friction = _write(&"rolling_friction", value, rolling_friction)
## Side spin falls by 5 times this times g / 2R a second.
@export_custom(PROPERTY_HINT_NONE, "fixed,0,100")
var spinning_friction: int = 54546085:
	get: return _read(&"spinning_friction", spinning_friction)
	set(value): spinning_friction = _write(&"spinning_friction", value, spinning_friction)
## The friction between balls at a high slip speed, if [code]friction_falloff[/code] is given.
@export_custom(PROPERTY_HINT_NONE, "fixed,0,100")
var least_friction: int = 0:
	get: return _read(&"least_friction", least_friction)
	set(value): least_friction = _write(&"least_friction", value, least_friction)
## Between balls, [code]friction[/code] falls toward [code]least_friction[/code] as e^(-slip speed / this). 0: it does
## not fall.
@export_custom(PROPERTY_HINT_NONE, "fixed,0,100000")
var friction_falloff: int = 0:
	get: return _read(&"friction_falloff", friction_falloff)
	set(value): friction_falloff = _write(&"friction_falloff", value, friction_falloff)
@export_group("")
# end generated


## See [method FixstepShot.stroke].
func strike(speed: int, angle: int, side := 0, height := 0, elevation := 0) -> void:
	_apply("body", FixstepShot.stroke(self, speed, angle, side, height, elevation).to_command())


## Stops its roll and spin too, and enables it, as to put a pocketed ball back.
func place(at: FixVec2) -> void:
	var still := {"velocity": [0, 0], "roll": [0, 0], "angular_velocity": 0, "enabled": true}
	_apply("body", {"type": "set_body", "body_def": still.merged({"position": at.to_engine()})})


## For drawing its markings: how it is turned in the world node's axes, with z into the screen.
func get_orientation() -> Quaternion:
	if not is_alive():
		return Quaternion.IDENTITY
	var turn := FixstepNative.interpolator_orientation(world.get_interpolator(), get_handle(), world.tick_fraction)
	return Quaternion(turn["x"], -turn["y"], -turn["z"], turn["w"]).normalized() if turn else Quaternion.IDENTITY
