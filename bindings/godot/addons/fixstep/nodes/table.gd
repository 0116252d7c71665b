@tool
@icon("../icons/table.svg")
class_name FixstepTable2D
extends Node2D
## The cushions and pockets of a standard table, with its length along x. It draws a plain one.
##
## Set the world's [member FixstepWorld2D.table_gravity] to 9.81 times [member pixels_per_meter].

enum Preset {
	POOL = FixstepNative.TABLE_PRESET_POOL,
	BAR_POOL = FixstepNative.TABLE_PRESET_BAR_POOL,
	SNOOKER = FixstepNative.TABLE_PRESET_SNOOKER,
	CARROM = FixstepNative.TABLE_PRESET_CARROM,
}

const Level := preload("../runtime/level.gd")
const Warnings := preload("../editor/warnings.gd")

@export var preset := Preset.POOL:
	set(value):
		preset = value
		Warnings.refresh(self)
@export_range(1, 10_000) var pixels_per_meter := 400:
	set(value):
		pixels_per_meter = value
		Warnings.refresh(self)
## Turn it off to draw your own.
@export var draw_in_game := true:
	set(value):
		draw_in_game = value
		queue_redraw()
@export var cloth_color := Color(0.09, 0.42, 0.27):
	set(value):
		cloth_color = value
		queue_redraw()


func _notification(what: int) -> void:
	if what == NOTIFICATION_DRAW and (draw_in_game or Engine.is_editor_hint()):
		_paint(_table(FixVec2.new()))


func _get_configuration_warnings() -> PackedStringArray:
	var world := Level.world_of(self)
	if not world:
		return [Warnings.NO_WORLD]
	var placement := Level.placement_in(world, self)
	if placement.angle != 0 or not placement.scale.equals(FixVec2.of(1, 1)):
		return ["A table is not rotated or scaled with its node. Use pixels_per_meter, and rotate the world."]
	var wanted := 9.81 * pixels_per_meter
	if preset != Preset.CARROM and absf(Fix.to_float(world.table_gravity) - wanted) > wanted / 100:
		return ["For this size, set the world's table_gravity to %s." % String.num(wanted, 2)]
	return []


## Where the object balls or men start, row by row from the apex.
func get_rack() -> Array[FixVec2]:
	return _points("rack")


## Pool's head, center and foot; snooker's colors from yellow to black; the ends of carrom's base lines.
func get_spots() -> Array[FixVec2]:
	return _points("spots")


## For each pocket, a point to send a piece toward.
func get_aims() -> Array[FixVec2]:
	return _points("aims")


func _fixstep_bodies(placement: FixPlacement) -> Array[Dictionary]:
	var bodies: Array[Dictionary] = []
	for body: Dictionary in _table(placement.position).get("bodies", []):
		body.erase("name")
		bodies.append(body)
	return bodies


func _table(center: FixVec2) -> Dictionary:
	var size := FixstepNative.table_preset(preset)
	size.merge({"scale": Fix.from_int(pixels_per_meter), "center": center.to_engine()}, true)
	return FixstepNative.make_table(size)


func _points(key: String) -> Array[FixVec2]:
	var points: Array[FixVec2] = []
	for point: Array in _table(Level.placement_in(Level.world_of(self), self).position).get(key, []):
		points.append(FixVec2.from_engine(point))
	return points


func _paint(table: Dictionary) -> void:
	var size := FixstepNative.table_preset(preset)
	var bed := Vector2(Fix.to_float(size["length"]), Fix.to_float(size["width"])) * pixels_per_meter
	var cloth := Rect2(-bed / 2, bed).grow(0.05 * pixels_per_meter)
	var frame := cloth.grow(0.1 * pixels_per_meter)
	draw_rect(frame, Color(0.3, 0.17, 0.09))
	draw_rect(cloth, cloth_color)
	var cloth_corners := Transform2D(0, cloth.size, 0, cloth.position) * PackedVector2Array(
		[Vector2(0, 0), Vector2(1, 0), Vector2(1, 1), Vector2(0, 1)]
	)
	for body: Dictionary in table.get("bodies", []):
		for shape: Dictionary in body["shapes"]:
			var at := FixVec2.from_engine(body.get("position", [])).plus(FixVec2.from_engine(shape.get("offset", [])))
			if shape["type"] == "circle":
				draw_circle(at.to_vector2(), Fix.to_float(shape["radius"]), Color(0.03, 0.03, 0.03), true, -1, true)
			var outline := PackedVector2Array()
			for point: Array in shape.get("points", []):
				outline.append(at.plus(FixVec2.from_engine(point)).to_vector2())
			for rounded in Geometry2D.offset_polygon(outline, Fix.to_float(shape.get("corner_radius", 0))):
				for part in Geometry2D.intersect_polygons(rounded, cloth_corners):
					draw_colored_polygon(part, cloth_color.darkened(0.3))
