@tool
extends RefCounted
## Moves a world's nodes to where their bodies are drawn.

const Roster := preload("roster.gd")

## In a match, a rollback's jump halves in this time.
const HALF_LIFE: int = 214748365  # 0.05 s
const FURTHEST_SMOOTHED: int = 200 * Fix.ONE

var interpolator: FixstepHandle

var _world: FixstepWorld2D
var _roster: Roster
var _revision := -1
var _keys := PackedInt64Array()
var _scales := PackedVector2Array()
var _nodes := []


func _init(world: FixstepWorld2D, roster: Roster) -> void:
	_world = world
	_roster = roster
	interpolator = FixstepHandle.new(FixstepNative.interpolator_create(roster.handle))


func set_smoothing(is_on: bool) -> void:
	FixstepNative.interpolator_set_smoothing(interpolator.id, HALF_LIFE if is_on else 0, FURTHEST_SMOOTHED)


func draw(fraction: int) -> void:
	if _revision != _roster.revision:
		_list()
	var poses := FixstepNative.sample_transforms(_roster.handle, interpolator.id, fraction, _keys, false)
	var base := _world.global_transform
	for index in poses.size() >> 3:
		var first := index << 3
		var x := Vector2(poses[first], poses[first + 4])
		if x != Vector2.ZERO and is_instance_valid(_nodes[index]):
			var node: Node2D = _nodes[index]
			var scale := _scales[index]
			var origin := Vector2(poses[first + 3], poses[first + 7])
			if node.is_inside_tree():
				node.global_transform = base * Transform2D(x * scale.x, Vector2(-x.y, x.x) * scale.y, origin)


func _list() -> void:
	_revision = _roster.revision
	_keys.clear()
	_scales.clear()
	_nodes.clear()
	for member in _roster.living():
		if member.get_node() is FixstepObject2D and not member.bodies.is_empty():
			_keys.append(member.key)
			_scales.append(member.placement.scale.to_vector2())
			_nodes.append(member.node)
