@tool
@icon("../icons/shape.svg")
class_name FixstepShape2D
extends Node2D
## One shape of the [FixstepObject2D] above it.

enum Geometry {
	BOX,
	CIRCLE,
	## Upright, and [member height] tall with its caps.
	CAPSULE,
	## It may be concave.
	POLYGON,
	## A line of segments, solid on both sides, for static and kinematic bodies.
	CHAIN,
}

const Warnings := preload("../editor/warnings.gd")

## For each property that only some geometries use, those geometries.
const USED_BY: Dictionary[String, Array] = {
	"width": [Geometry.BOX],
	"height": [Geometry.BOX, Geometry.CAPSULE],
	"radius": [Geometry.CIRCLE, Geometry.CAPSULE],
	"corner_radius": [Geometry.BOX],
	"points": [Geometry.POLYGON, Geometry.CHAIN],
	"loop": [Geometry.CHAIN],
}
const ARC_STEPS: int = 12

@export var geometry := Geometry.BOX:
	set(value):
		geometry = value
		if geometry in USED_BY["points"] and points.is_empty():
			points = [Vector2(-16, 16), Vector2(0, -16), Vector2(16, 16)]
		notify_property_list_changed()
		_changed()
@export_custom(PROPERTY_HINT_NONE, "fixed,0.001,100000") var width: int = 32 * Fix.ONE:
	set(value):
		width = value
		_changed()
@export_custom(PROPERTY_HINT_NONE, "fixed,0.001,100000") var height: int = 32 * Fix.ONE:
	set(value):
		height = value
		_changed()
@export_custom(PROPERTY_HINT_NONE, "fixed,0.001,100000") var radius: int = 10 * Fix.ONE:
	set(value):
		radius = value
		_changed()
@export_custom(PROPERTY_HINT_NONE, "fixed,0,100000") var corner_radius: int = 0:
	set(value):
		corner_radius = value
		_changed()
@export var points := PackedVector2Array():
	set(value):
		points = value
		_changed()
## Whether a segment joins the last point to the first.
@export var loop := false:
	set(value):
		loop = value
		_changed()
## Blocks only what comes from above.
@export var one_way := false:
	set(value):
		one_way = value
		_changed()
## Reports what enters and leaves it, and blocks nothing.
@export var sensor := false:
	set(value):
		sensor = value
		_changed()
## A disabled shape meets nothing, but keeps its share of the mass. In a running world this rolls back by itself.
@export var disabled := false:
	get: return _is_disabled(disabled)
	set(value):
		if not _disable(value):
			disabled = value
		queue_redraw()
## A number of your own, which events and queries report.
@export var tag := 0:
	set(value):
		tag = value
		_changed()
@export_group("Material")
## If negative, the body's.
@export_custom(PROPERTY_HINT_NONE, "fixed,-1,100") var friction: int = -Fix.ONE:
	set(value):
		friction = value
		_changed()
## If negative, the body's.
@export_custom(PROPERTY_HINT_NONE, "fixed,-1,1") var restitution: int = -Fix.ONE:
	set(value):
		restitution = value
		_changed()
@export_group("Drawing")
@export var color := Color(0.0, 0.6, 0.7, 0.42):
	set(value):
		color = value
		queue_redraw()
## Draws it in the game too, as Debug > Visible Collision Shapes does for all.
@export var draw_in_game := false:
	set(value):
		draw_in_game = value
		queue_redraw()


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		Warnings.watch(self)
	elif what == NOTIFICATION_DRAW and (draw_in_game or Engine.is_editor_hint() or get_tree().debug_collisions_hint):
		_paint()


func _get_configuration_warnings() -> PackedStringArray:
	return Warnings.of(self)


func _validate_property(property: Dictionary) -> void:
	if geometry not in USED_BY.get(property["name"], [geometry]):
		property["usage"] &= ~PROPERTY_USAGE_EDITOR


## The object that a shape belongs to, or null.
static func object_of(shape: Node) -> FixstepObject2D:
	var ancestor := shape.get_parent()
	while ancestor is Node2D and ancestor is not FixstepObject2D:
		ancestor = ancestor.get_parent()
	return ancestor as FixstepObject2D


## Its edge in its own coordinates, for drawing.
func get_outline() -> PackedVector2Array:
	if geometry in USED_BY["points"]:
		return points
	var is_box := geometry == Geometry.BOX
	var bend := Fix.to_float(corner_radius if is_box else radius)
	var size := Vector2(Fix.to_float(width) * int(is_box), Fix.to_float(height) * int(geometry != Geometry.CIRCLE))
	var core := (size / 2 - Vector2(bend, bend)).maxf(0)
	var outline := PackedVector2Array()
	for corner in 4:
		var center := core * Vector2(1 if corner in [0, 3] else -1, 1 if corner < 2 else -1)
		for step in ARC_STEPS + 1:
			var point := center + Vector2.from_angle((corner + float(step) / ARC_STEPS) * PI / 2) * bend
			if outline.is_empty() or minf(point.distance_to(outline[-1]), point.distance_to(outline[0])) > 0.001:
				outline.append(point)
	return outline


func _paint() -> void:
	var outline := get_outline()
	if outline.size() < 2:
		return
	var fill := Color(0.5, 0.5, 0.5, 0.3) if disabled else color
	var is_chain := geometry == Geometry.CHAIN
	if not is_chain and not Geometry2D.triangulate_polygon(outline).is_empty():
		draw_colored_polygon(outline, fill)
	var edge := outline + outline.slice(0, 1) if loop or not is_chain else outline
	draw_polyline(edge, Color(fill, 1.0), 3.0 if is_chain else 1.0, true)
	if one_way and Engine.is_editor_hint():
		var arrow := [Vector2.ZERO, Vector2(0, 20), Vector2(-6, 13), Vector2(0, 20), Vector2(6, 13), Vector2(0, 20)]
		draw_multiline(PackedVector2Array(arrow), Color(1.0, 0.4, 0.3), 2)


func _changed() -> void:
	Warnings.refresh(self)
	if not _numbers().is_empty():
		object_of(self).update_shapes()


func _numbers() -> Array[int]:
	var object := object_of(self)
	if object and not Engine.is_editor_hint():
		return object.get_shape_numbers(self)
	return []


func _is_disabled(stored: bool) -> bool:
	for number: int in _numbers().slice(0, 1):
		var object := object_of(self)
		var shapes := FixstepNative.body_shapes(object.world.get_handle(), object.get_handle())
		if number < shapes.size():
			var shape: Dictionary = shapes[number]
			return not shape.get("enabled", true)
	return stored


## Returns whether a running body has this shape.
func _disable(value: bool) -> bool:
	var numbers := _numbers()
	for number in numbers:
		var object := object_of(self)
		if not object.world.roster.is_loading:
			var command := {"type": "set_shape_enabled", "shape": number, "enabled": not value}
			object.world.apply(command.merged({"body": object.get_handle()}), self)
	return not numbers.is_empty()
