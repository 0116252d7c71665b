@tool
@icon("../icons/debug_draw.svg")
class_name FixstepDebugDraw2D
extends Node2D
## Draws what the engine holds at its last tick, including bodies and particles that have no nodes.

const Level := preload("../runtime/level.gd")
const Warnings := preload("../editor/warnings.gd")

## By a body's type: dynamic, kinematic, static.
const BODY_COLORS: Array[Color] = [Color(1.0, 0.6, 0.3), Color(0.4, 0.6, 1.0), Color(0.5, 0.9, 0.5)]

@export_flags("Shapes", "Disabled", "Joints", "Contacts", "Particles", "Grid")
var what: int = FixstepNative.DRAW_SHAPES | FixstepNative.DRAW_JOINTS | FixstepNative.DRAW_PARTICLES


func _notification(notice: int) -> void:
	if notice == NOTIFICATION_ENTER_TREE:
		set_process_internal(not Engine.is_editor_hint())
	elif notice == NOTIFICATION_INTERNAL_PROCESS:
		queue_redraw()
	elif notice == NOTIFICATION_DRAW and not Engine.is_editor_hint() and Level.world_of(self):
		_paint_world(Level.world_of(self))


func _get_configuration_warnings() -> PackedStringArray:
	return [] if Level.world_of(self) else [Warnings.NO_WORLD]


func _paint_world(world: FixstepWorld2D) -> void:
	draw_set_transform_matrix(global_transform.affine_inverse() * world.global_transform)
	for figure: Dictionary in FixstepNative.world_draw(world.get_handle(), what):
		var numbers: Array = figure["points"]
		var points := PackedVector2Array()
		for index in range(0, numbers.size(), 2):
			points.append(Vector2(numbers[index], -numbers[index + 1]))
		_paint(figure, points, figure["radius"])


func _paint(figure: Dictionary, points: PackedVector2Array, radius: float) -> void:
	match figure["kind"]:
		FixstepNative.FIGURE_BOUNDS, FixstepNative.FIGURE_CELL:
			draw_rect(Rect2(points[0], points[1] - points[0]).abs(), Color(1, 1, 1, 0.25), false)
		FixstepNative.FIGURE_CIRCLE:
			draw_circle(points[0], radius, _color(figure), false)
			draw_line(points[0], points[0] + Vector2.from_angle(-figure["angle"]) * radius, _color(figure))
		FixstepNative.FIGURE_CAPSULE:
			for outline in Geometry2D.offset_polyline(points, radius, Geometry2D.JOIN_ROUND, Geometry2D.END_ROUND):
				draw_polyline(outline + outline.slice(0, 1), _color(figure))
		FixstepNative.FIGURE_POLYGON:
			var outline := Geometry2D.offset_polygon(points, radius, Geometry2D.JOIN_ROUND)[0] if radius > 0 else points
			draw_polyline(outline + outline.slice(0, 1), _color(figure))
		FixstepNative.FIGURE_CHAIN:
			draw_polyline(points, _color(figure))
		FixstepNative.FIGURE_JOINT, FixstepNative.FIGURE_LINK:
			draw_line(points[0], points[1], FixstepJoint2D.COLOR)
			draw_circle(points[1], 2, FixstepJoint2D.COLOR)
		FixstepNative.FIGURE_PARTICLE:
			draw_circle(points[0], maxf(radius, 1), Color.WHITE)
		FixstepNative.FIGURE_CONTACT:
			draw_circle(points[0], 2, Color.RED)
			draw_line(points[0], points[0] + points[1] * 10, Color.RED)


func _color(figure: Dictionary) -> Color:
	var color: Color = Color.YELLOW if figure["sensor"] else BODY_COLORS[figure["type"]]
	return color.darkened(0.45) if figure["asleep"] or not figure["enabled"] else color
