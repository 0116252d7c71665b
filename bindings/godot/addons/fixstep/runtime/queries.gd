@tool
class_name FixstepQueries
extends RefCounted
## Questions about a world's shapes, in its own coordinates. Get one from [method FixstepWorld2D.query].

const Errors := preload("errors.gd")
const Shapes := preload("shapes.gd")

var _world: FixstepWorld2D
var _filter := {}


func _init(world: FixstepWorld2D) -> void:
	_world = world


## Sees only what is on one of these layers.
func on_layers(mask: int) -> FixstepQueries:
	_filter["mask"] = mask
	return self


func ignoring(object: FixstepObject2D) -> FixstepQueries:
	_filter["ignore"] = object.get_handle()
	return self


## Unless this is called, rays pass through sensors and every other query finds them.
func with_sensors(finds_them: bool) -> FixstepQueries:
	_filter["sensors"] = finds_them
	return self


func in_scope(scope: int) -> FixstepQueries:
	_filter["scope"] = scope
	return self


## The first hit, or null.
func ray_cast(from: FixVec2, to: FixVec2) -> FixstepHit:
	return _first(_hits(FixstepNative.world_ray_cast_batch(_world.get_handle(), [_ray(from, to)], _filter)))


## The first hit on each shape, nearest first.
func ray_cast_all(from: FixVec2, to: FixVec2) -> Array[FixstepHit]:
	return _hits(FixstepNative.world_ray_cast_all(_world.get_handle(), _ray(from, to), _filter))


## The first hit of a moving shape, or null. [param shape] need not be in the tree, and its transform is not used.
func shape_cast(shape: FixstepShape2D, from: FixVec2, to: FixVec2, angle := 0) -> FixstepHit:
	var first: FixstepHit = null
	for part in _parts(shape, from, angle):
		var found := FixstepNative.world_shape_cast(_world.get_handle(), part[0], part[1], to.to_engine(), _filter)
		var hit := _first(_hits([found] if found else []))
		if hit and (not first or hit.fraction < first.fraction):
			first = hit
	return first


func overlap_shape(shape: FixstepShape2D, at: FixVec2, angle := 0) -> Array[FixstepHit]:
	var found := {}
	for part in _parts(shape, at, angle):
		for hit in _shapes(FixstepNative.world_overlap_shape(_world.get_handle(), part[0], part[1], _filter)):
			found.get_or_add([hit.key, hit.shape], hit)
	return Array(found.values(), TYPE_OBJECT, &"RefCounted", FixstepHit)


func overlap_point(point: FixVec2) -> Array[FixstepHit]:
	return _shapes(FixstepNative.world_overlap_point(_world.get_handle(), point.to_engine(), _filter))


## Up to [param count] bodies within [param radius], nearest first.
func nearest(point: FixVec2, radius: int, count := 1) -> Array[FixstepHit]:
	return _hits(FixstepNative.world_nearest(_world.get_handle(), point.to_engine(), radius, _filter, count))


## Pairs of a convex geometry and its pose.
func _parts(shape: FixstepShape2D, at: FixVec2, angle: int) -> Array[Array]:
	var read := Shapes.new(shape, FixVec2.of(1, 1))
	for problem in read.problems:
		Errors.report(problem[0], problem[1])
	var parts: Array[Array] = []
	for index in read.definitions.size():
		if read.nodes[index] == shape:
			var geometry := read.definitions[index]
			parts.append([geometry, {"position": at.to_engine(), "angle": geometry.get("angle", 0) - angle}])
			geometry.erase("angle")
	return parts


func _hits(found: Array) -> Array[FixstepHit]:
	Errors.check(_world)
	var hits: Array[FixstepHit] = []
	for each: Dictionary in found:
		if each["shape"]["body"] != 0:
			hits.append(FixstepHit.new(_world, each["shape"], each))
	return hits


func _shapes(found: Array) -> Array[FixstepHit]:
	return _hits(found.map(func(shape: Dictionary) -> Dictionary: return {"shape": shape}))


static func _ray(from: FixVec2, to: FixVec2) -> Dictionary:
	return {"from": from.to_engine(), "to": to.to_engine()}


static func _first(hits: Array[FixstepHit]) -> FixstepHit:
	return null if hits.is_empty() else hits[0]
