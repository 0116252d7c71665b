@tool
class_name FixVec2
extends RefCounted
## A vector of two exact numbers, with y down. See [Fix].
##
## It is an object, so [code]=[/code] shares it and [code]==[/code] does not compare its numbers. No method changes it.

var x: int
var y: int


func _init(exact_x: int = 0, exact_y: int = 0) -> void:
	x = exact_x
	y = exact_y


func _to_string() -> String:
	return "(%s, %s)" % [Fix.to_text(x), Fix.to_text(y)]


## From whole pixels.
static func of(whole_x: int, whole_y: int) -> FixVec2:
	return FixVec2.new(Fix.from_int(whole_x), Fix.from_int(whole_y))


## See [method Fix.from_float].
static func from_vector2(vector: Vector2) -> FixVec2:
	return FixVec2.new(Fix.from_float(vector.x), Fix.from_float(vector.y))


## See [method Fix.typed].
static func typed(vector: Vector2) -> FixVec2:
	return FixVec2.new(Fix.typed(vector.x), Fix.typed(vector.y))


static func from_angle(radians: int) -> FixVec2:
	return FixVec2.new(Fix.cosine(radians), Fix.sine(radians))


## From a vector of [FixstepNative] or of a scene, where y is up.
static func from_engine(vector: Array) -> FixVec2:
	return FixVec2.new(vector[0], -vector[1]) if vector.size() == 2 else FixVec2.new()


func to_engine() -> Array:
	return [x, -y]


func to_vector2() -> Vector2:
	return Vector2(Fix.to_float(x), Fix.to_float(y))


func equals(other: FixVec2) -> bool:
	return x == other.x and y == other.y


func plus(other: FixVec2) -> FixVec2:
	return FixVec2.new(x + other.x, y + other.y)


func minus(other: FixVec2) -> FixVec2:
	return FixVec2.new(x - other.x, y - other.y)


## By an exact number.
func times(factor: int) -> FixVec2:
	return FixVec2.new(Fix.mul(x, factor), Fix.mul(y, factor))


## Each coordinate by its own factor.
func scaled(factors: FixVec2) -> FixVec2:
	return FixVec2.new(Fix.mul(x, factors.x), Fix.mul(y, factors.y))


func dot(other: FixVec2) -> int:
	return FixstepNative.dot(x, y, other.x, other.y)


func cross(other: FixVec2) -> int:
	return FixstepNative.cross(x, y, other.x, other.y)


func length() -> int:
	return FixstepNative.length(x, y)


func distance_to(other: FixVec2) -> int:
	return FixstepNative.length(other.x - x, other.y - y)


## From the x axis, clockwise on the screen.
func angle() -> int:
	return FixstepNative.atan2(y, x)


func normalized() -> FixVec2:
	return from_engine(FixstepNative.normalize(x, -y))


## Clockwise on the screen.
func rotated(radians: int) -> FixVec2:
	return from_engine(FixstepNative.rotate(x, -y, -radians))
