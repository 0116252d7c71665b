@tool
class_name FixstepShot
extends RefCounted
## A flick of a body, or a cue's stroke on a ball. See [FixstepShots].

var body: FixstepObject2D

var _velocity: FixVec2
var _stroke: Dictionary


static func flick(target: FixstepObject2D, velocity: FixVec2) -> FixstepShot:
	var shot := FixstepShot.new()
	shot.body = target
	shot._velocity = velocity
	return shot


## The tip is [param side] radii to the player's right of the center, and [param height] radii above it.
static func stroke(ball: FixstepBall2D, speed: int, angle: int, side := 0, height := 0, elevation := 0) -> FixstepShot:
	var shot := FixstepShot.new()
	shot.body = ball
	shot._stroke = {"speed": speed, "angle": -angle, "side": side, "height": height, "elevation": elevation}
	return shot


func to_engine() -> Dictionary:
	if _velocity:
		return {"body": body.get_handle(), "velocity": _velocity.to_engine()}
	return {"body": body.get_handle(), "stroke": _stroke}


func to_command() -> Dictionary:
	if _velocity:
		return {"type": "set_velocity", "body": body.get_handle(), "vector": _velocity.to_engine()}
	return {"type": "strike", "body": body.get_handle(), "stroke": _stroke}
