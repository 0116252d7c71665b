@tool
@icon("../icons/sensor.svg")
class_name FixstepSensor2D
extends FixstepObject2D
## Reports what enters and leaves it, and blocks nothing.
##
## It does not follow its parent. For a sensor on a body, give the body a shape with [member FixstepShape2D.sensor].

## Makes it kinematic, so that it can have a velocity. It is read when the sensor starts.
@export var moves := false
# begin generated: properties
## As a sensor, it reports other sensors too.
@export
var senses_sensors: bool = false:
	get: return _read(&"senses_sensors", senses_sensors)
	set(value): senses_sensors = _write(&"senses_sensors", value, senses_sensors)
## A sensor that stops and disables a dynamic body when that body's center enters.
@export
var pocket: bool = false:
	get: return _read(&"pocket", pocket)
	set(value): pocket = _write(&"pocket", value, pocket)
## As a pocket, it takes only a body that is slower than this. If negative: any body.
@export_custom(PROPERTY_HINT_NONE, "fixed,-1,100000")
var pocket_speed: int = -Fix.ONE:
	get: return _read(&"pocket_speed", pocket_speed)
	set(value): pocket_speed = _write(&"pocket_speed", value, pocket_speed)
@export_group("")
# end generated
