@tool
extends RefCounted
## The handles of a shape or a joint in the 2D view. They move in whole pixels.
##
## A polygon or a chain also has a small one on each edge, which adds a point. A right click removes one.

const REACH: float = 9.0
const EDITED: Array[StringName] = [&"width", &"height", &"radius", &"points", &"end"]

var _node: Node2D
var _history: EditorUndoRedoManager
var _dragged := -1
var _before: Dictionary[StringName, Variant] = {}


func _init(node: Node2D, history: EditorUndoRedoManager) -> void:
	_node = node
	_history = history


func draw(overlay: Control) -> void:
	if not _is_shown():
		return
	var theme := EditorInterface.get_editor_theme()
	for group: Array in [[_edges(), &"EditorHandleAdd"], [_places(), &"EditorHandle"]]:
		var icon := theme.get_icon(group[1], &"EditorIcons")
		for place: Vector2 in group[0]:
			overlay.draw_texture(icon, _to_screen() * place - icon.get_size() / 2)


## Returns whether the event was for a handle.
func take_input(event: InputEvent) -> bool:
	var mouse := event as InputEventMouse
	if not mouse or not _is_shown():
		return false
	var button := event as InputEventMouseButton
	if not button:
		if _dragged >= 0:
			_move((_to_screen().affine_inverse() * mouse.position).round())
		return _dragged >= 0
	if button.button_index not in [MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT]:
		return false
	if _dragged >= 0:
		if not button.pressed:
			_commit()
		return true
	return button.pressed and _press(mouse.position, button.button_index == MOUSE_BUTTON_RIGHT)


func _press(at: Vector2, removes: bool) -> bool:
	_before.clear()
	for property in EDITED:
		if property in _node:
			_before[property] = _points() if property == &"points" else _node.get(property)
	var handle := _under(at, _places())
	var edge := _under(at, _edges())
	var points := _points()
	if removes:
		if handle < 0 or not _has_points() or points.size() <= (3 if _is_closed() else 2):
			return false
		points.remove_at(handle)
		_node.set(&"points", points)
		_commit()
		return true
	if handle < 0 and edge >= 0:
		handle = edge + 1
		points.insert(handle, _edges()[edge].round())
		_node.set(&"points", points)
	_dragged = handle
	return handle >= 0


func _move(to: Vector2) -> void:
	var reach := Vector2i(to.abs().maxf(1))
	if _node is FixstepJoint2D:
		_node.set(&"end", to)
	elif _has_points():
		var points := _points()
		points[_dragged] = to
		_node.set(&"points", points)
	else:
		var is_box := _geometry() == FixstepShape2D.Geometry.BOX
		if _dragged != 1:
			_node.set(&"width" if is_box else &"radius", Fix.from_int(reach.x * (2 if is_box else 1)))
		if _dragged != 0:
			_node.set(&"height", Fix.from_int(2 * reach.y))


func _commit() -> void:
	_dragged = -1
	var changed := _before.keys().filter(func(name: StringName) -> bool: return _node.get(name) != _before[name])
	if changed.is_empty():
		return
	_history.create_action("Edit %s" % _node.name)
	for property: StringName in changed:
		_history.add_do_property(_node, property, _node.get(property))
		_history.add_undo_property(_node, property, _before[property])
	_history.commit_action()


## For a size: its x, then its y, then both.
func _places() -> PackedVector2Array:
	if _node is FixstepJoint2D:
		return [_node.get(&"end")] if _node.get(&"type") in FixstepJoint2D.USED_BY["end"] else []
	if _has_points():
		return _points()
	var shape := _node as FixstepShape2D
	var half := Vector2(Fix.to_float(shape.width), Fix.to_float(shape.height)) / 2
	if shape.geometry == FixstepShape2D.Geometry.BOX:
		return [Vector2(half.x, 0), Vector2(0, half.y), half]
	var rim := Vector2(Fix.to_float(shape.radius), 0)
	return [rim] if shape.geometry == FixstepShape2D.Geometry.CIRCLE else [rim, Vector2(0, half.y)]


func _edges() -> PackedVector2Array:
	var middles := PackedVector2Array()
	var points := _points()
	if _has_points():
		for index in points.size() - (0 if _is_closed() else 1):
			middles.append((points[index] + points[(index + 1) % points.size()]) / 2)
	return middles


func _under(at: Vector2, places: PackedVector2Array) -> int:
	for index in places.size():
		if (_to_screen() * places[index]).distance_to(at) <= REACH * EditorInterface.get_editor_scale():
			return index
	return -1


func _is_shown() -> bool:
	return is_instance_valid(_node) and _node.is_visible_in_tree()


func _geometry() -> int:
	return _node.get(&"geometry") if _node is FixstepShape2D else -1


func _has_points() -> bool:
	return _geometry() in FixstepShape2D.USED_BY["points"]


func _is_closed() -> bool:
	return _geometry() == FixstepShape2D.Geometry.POLYGON or _node.get(&"loop")


func _points() -> PackedVector2Array:
	return (_node as FixstepShape2D).points.duplicate() if _node is FixstepShape2D else PackedVector2Array()


func _to_screen() -> Transform2D:
	return _node.get_viewport_transform() * _node.global_transform
