@tool
class_name FixstepHit
extends RefCounted
## A shape that a query found.

## Null if the body has no node, as in a crowd.
var object: FixstepObject2D
var key: int
## See [method FixstepObject2D.get_shape_node].
var shape: int
var tag: int
## For a cast, a contact or a nearest body: on the shape's surface.
var point: FixVec2
## For a cast or a contact: out of the shape.
var normal: FixVec2
## For a cast: how far along its path, from 0 to [constant Fix.ONE].
var fraction: int
## For a nearest body.
var distance: int


func _init(world: FixstepWorld2D, found: Dictionary, details: Dictionary = {}) -> void:
	key = found["key"] if found["key"] != 0 else ~found["body"]
	object = world.find_object(key)
	shape = found["shape"]
	tag = found["tag"]
	point = FixVec2.from_engine(details.get("point", []))
	normal = FixVec2.from_engine(details.get("normal", []))
	fraction = details.get("fraction", 0)
	distance = details.get("distance", 0)
