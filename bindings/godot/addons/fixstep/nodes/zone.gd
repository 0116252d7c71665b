@tool
@icon("../icons/zone.svg")
class_name FixstepZone2D
extends FixstepObject2D
## A patch of ice, sand, wind or slope. It acts on a body while that body's center is inside, and blocks nothing.

## Makes it kinematic, so that it can have a velocity. It is read when the zone starts.
@export var moves := false
# begin generated: properties
## Is added, as by a slope. A ball that rolls gains 5/7 of it.
@export_custom(PROPERTY_HINT_NONE, "fixed,-100000,100000")
var acceleration_x: int = 0:
	get: return _read(&"acceleration_x", acceleration_x)
	set(value): acceleration_x = _write(&"acceleration_x", value, acceleration_x)
## Is added, as by a slope. A ball that rolls gains 5/7 of it.
@export_custom(PROPERTY_HINT_NONE, "fixed,-100000,100000")
var acceleration_y: int = 0:
	get: return _read(&"acceleration_y", acceleration_y)
	set(value): acceleration_y = _write(&"acceleration_y", value, acceleration_y)
## Replaces the body's own. It does not act on a ball. -1: none.
@export_custom(PROPERTY_HINT_NONE, "fixed,-1,100000")
var ground_friction: int = -Fix.ONE:
	get: return _read(&"ground_friction", ground_friction)
	set(value): ground_friction = _write(&"ground_friction", value, ground_friction)
## Replaces the body's own. -1: none.
@export_custom(PROPERTY_HINT_NONE, "fixed,-1,1000")
var linear_damping: int = -Fix.ONE:
	get: return _read(&"linear_damping", linear_damping)
	set(value): linear_damping = _write(&"linear_damping", value, linear_damping)
## Replaces a ball's own. -1: none.
@export_custom(PROPERTY_HINT_NONE, "fixed,-1,100")
var sliding_friction: int = -Fix.ONE:
	get: return _read(&"sliding_friction", sliding_friction)
	set(value): sliding_friction = _write(&"sliding_friction", value, sliding_friction)
## Replaces a ball's own. -1: none.
@export_custom(PROPERTY_HINT_NONE, "fixed,-1,100")
var rolling_friction: int = -Fix.ONE:
	get: return _read(&"rolling_friction", rolling_friction)
	set(value): rolling_friction = _write(&"rolling_friction", value, rolling_friction)
@export_group("")
# end generated
