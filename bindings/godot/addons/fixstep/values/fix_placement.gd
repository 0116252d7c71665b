@tool
class_name FixPlacement
extends RefCounted
## A node's position, rotation and scale in exact numbers, with y down.
##
## Godot multiplies transforms in floats, with results that differ between machines. This converts what was typed for
## each node, and multiplies exactly.

var position := FixVec2.new()
var angle := 0
var scale := FixVec2.new(Fix.ONE, Fix.ONE)
## Whether a skew, or a rotation under an uneven scale, made it something that these three cannot hold.
var is_skewed := false


static func at(origin: FixVec2, radians: int = 0) -> FixPlacement:
	var made := FixPlacement.new()
	made.position = origin
	made.angle = radians
	return made


## The placement of a child, if this is its parent's.
func then(child: Node2D) -> FixPlacement:
	return (FixPlacement.new() if child.top_level else self)._times(child)


func _times(child: Node2D) -> FixPlacement:
	var turn := Fix.typed_angle(child.rotation)
	var millidegrees := roundi(rad_to_deg(child.rotation) * 1000)
	var made := at(apply(FixVec2.typed(child.position)))
	var inherited := scale
	made.is_skewed = is_skewed or absf(child.skew) > 1e-5
	if posmod(millidegrees, 180_000) == 90_000:
		inherited = FixVec2.new(scale.y, scale.x)
	else:
		made.is_skewed = made.is_skewed or (not is_even() and millidegrees % 180_000 != 0)
		if (scale.x < 0) != (scale.y < 0):
			turn = -turn
	made.angle = angle + turn
	made.scale = inherited.scaled(FixVec2.typed(child.scale))
	return made


func is_even() -> bool:
	return absi(scale.x) == absi(scale.y)


## From the node's own coordinates.
func apply(point: FixVec2) -> FixVec2:
	return position.plus(point.scaled(scale).rotated(angle))


## To the frame of a body that is placed here, which has no scale.
func to_body(point: FixVec2) -> FixVec2:
	return point.minus(position).rotated(-angle)
