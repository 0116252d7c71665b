@tool
class_name FixstepShots
extends RefCounted
## Plays shots on copies of a world, without the nodes' rules. Get one from [method FixstepWorld2D.shots].

const Errors := preload("errors.gd")


## How one shot ended. It is valid only while it is being scored.
class Outcome:
	var shot: FixstepShot
	var ticks: int
	## False if it was still moving after [member FixstepShots.max_ticks].
	var is_settled: bool
	## All that happened, in order.
	var events: Array[FixstepEvent]
	## The copy, for [FixstepNative].
	var world_handle: int

	func get_exact_position(object: FixstepObject2D) -> FixVec2:
		return FixVec2.from_engine(_state_of(object).get("position", []))

	## False for a piece that was pocketed or ejected.
	func is_enabled(object: FixstepObject2D) -> bool:
		return _state_of(object).get("enabled", false)

	func _state_of(object: FixstepObject2D) -> Dictionary:
		var states := FixstepNative.world_states(world_handle, [object.get_handle()])
		return states[0] if Errors.check(object) else {}


## The longest that a shot is played.
var max_ticks := 10_000
## The results are the same on any number.
var threads := OS.get_processor_count()

var _world: FixstepWorld2D


func _init(world: FixstepWorld2D) -> void:
	_world = world


## For aiming lines: the corners of each moving body's path, by its key. The shot's own body is first.
func predict(shot: FixstepShot) -> Dictionary[int, PackedVector2Array]:
	var world := _world.get_handle()
	var paths := FixstepNative.world_predict_paths(world, shot.to_engine(), {"max_ticks": max_ticks})
	Errors.check(shot.body)
	var lines: Dictionary[int, PackedVector2Array] = {}
	for path: Dictionary in paths:
		var line := PackedVector2Array()
		for point: Dictionary in path["points"]:
			line.append(FixVec2.from_engine(point["position"]).to_vector2())
		var key: int = FixstepNative.world_states(world, [path["body"]])[0]["key"]
		lines[key if key != 0 else ~path["body"]] = line
	return lines


## The first of the candidates with the highest score, or null if one is refused. [param score] takes an [Outcome], and
## returns an int.
func search(candidates: Array[FixstepShot], score: Callable) -> FixstepShot:
	var shots := candidates.map(func(shot: FixstepShot) -> Dictionary: return shot.to_engine())
	var options := {"max_ticks": max_ticks}
	var opened := FixstepNative.search_open(_world.get_handle(), shots, options, clampi(threads, 1, 256))
	if not Errors.check(_world):
		return null
	var searching := FixstepHandle.new(opened["search"])
	var ended := FixstepHandle.new(opened["ended"])
	var best: FixstepShot = null
	var best_score := 0
	for candidate in candidates:
		var turn := FixstepNative.search_next(searching.id)
		if not Errors.check(candidate.body):
			return null
		var outcome := Outcome.new()
		outcome.shot = candidate
		outcome.ticks = turn["ticks"]
		outcome.is_settled = turn["outcome"] == FixstepNative.SETTLE_OUTCOME_SETTLED
		outcome.events = _events(turn["events"], turn["event_ticks"])
		outcome.world_handle = ended.id
		var points: int = score.call(outcome)
		if not best or points > best_score:
			best = candidate
			best_score = points
	return best


func _events(raised: Array, ticks: Array) -> Array[FixstepEvent]:
	var words := FixstepNative.pack_events(raised)
	var events: Array[FixstepEvent] = []
	for index in raised.size():
		var event := FixstepEvent.new(words, index * FixstepEvent.WORDS)
		event.tick = ticks[index]
		event.a = _world.find_object(event.key_a)
		event.b = _world.find_object(event.key_b)
		events.append(event)
	return events
