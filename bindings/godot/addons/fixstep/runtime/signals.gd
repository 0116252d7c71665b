@tool
extends RefCounted
## Turns events into signals. They are kept until the engine's work is done, so that a listener may do anything.

const Roster := preload("roster.gd")

## In place of a table of listeners.
const ALL: PackedInt64Array = []
## For each type of event, the signal of its `a` and that of its `b`.
const NAMES: Array = [
	&"contact_began", &"contact_began",
	&"contact_ended", &"contact_ended",
	&"object_entered", &"entered_sensor",
	&"object_exited", &"exited_sensor",
	&"left_bounds", null,
	null, null,
	&"hit", &"hit",
	&"object_pocketed", &"pocketed",
]

var _world: FixstepWorld2D
var _roster: Roster
var _waiting: Array[FixstepEvent] = []
var _cancelled: Array[FixstepEvent] = []
## For each tick that is not final, what was signalled, by the words that identify it.
var _predicted: Dictionary[int, Dictionary] = {}
## Instance ids by handle.
var _joints: Dictionary[int, int] = {}


func _init(world: FixstepWorld2D, roster: Roster) -> void:
	_world = world
	_roster = roster
	speed_up(world.event_raised)
	speed_up(world.input_needed)


func note_joint(handle: int, joint: FixstepJoint2D) -> void:
	_joints[handle] = joint.get_instance_id()


## Godot says far sooner whether a signal has a listener if it once had one.
static func speed_up(often_asked: Signal) -> void:
	often_asked.connect(often_asked.get_object().get_class)
	often_asked.disconnect(often_asked.get_object().get_class)


## Emits the events of a step that was played outside a match.
func emit_step() -> void:
	var words := FixstepNative.pack_world_events(_roster.handle, _listeners(), NAMES)
	if not (words or _cancelled):
		return
	var tick := FixstepNative.world_tick(_roster.handle)
	for first in range(0, words.size(), FixstepEvent.WORDS):
		_waiting.append(FixstepEvent.new(words, first))
		_waiting[-1].tick = tick
	emit_all()


## The events of a request.
func collect(object: int, tick: int, certainty: int) -> void:
	var is_confirmed := certainty == FixstepNative.CERTAINTY_CONFIRMED
	_take(FixstepNative.pack_request_events(object, _listeners(), NAMES), tick, is_confirmed)


## Takes back the predictions up to a tick that were never confirmed.
func cancel_up_to(tick: int) -> void:
	for predicted_tick: int in _predicted.keys():
		if predicted_tick <= tick:
			_cancelled.append_array(_predicted[predicted_tick].values())
			_predicted.erase(predicted_tick)


func emit_all() -> void:
	var cancelled := _cancelled
	var waiting := _waiting
	_cancelled = []
	_waiting = []
	for event in cancelled:
		_find_nodes(event)
		_world.event_cancelled.emit(event)
	for event in waiting:
		_find_nodes(event)
		_world.event_raised.emit(event)
		for side in 2:
			var own: FixstepObject2D = _roster.objects.get(event.key_b if side == 1 else event.key_a)
			var name: Variant = NAMES[2 * event.type + side] if 2 * event.type < NAMES.size() else null
			if not (own and name and own.emits_signals):
				continue
			# A listener may have freed either.
			_find_nodes(event)
			if event.type == FixstepEvent.Type.BOUNDS_EXIT:
				own.left_bounds.emit(event)
			else:
				own.emit_signal(name, event.other_than(own), event)
		if is_instance_valid(event.joint):
			event.joint.broke.emit(event)


func _listeners() -> PackedInt64Array:
	return ALL if _world.event_raised.has_connections() else _roster.object_table.words


func _find_nodes(event: FixstepEvent) -> void:
	event.a = _roster.objects.get(event.key_a)
	event.b = _roster.objects.get(event.key_b)
	if event.type == FixstepEvent.Type.JOINT_BREAK:
		event.joint = instance_from_id(_joints.get(event.joint_handle, 0))


func _take(words: PackedInt64Array, tick: int, is_confirmed: bool) -> void:
	if words.is_empty() and _predicted.is_empty():
		return
	var known: Dictionary = _predicted.get_or_add(tick, {})
	var counts: Dictionary[PackedInt64Array, int] = {}
	for first in range(0, words.size(), FixstepEvent.WORDS):
		# Two shapes may meet twice in a tick.
		var pair := words.slice(first, first + FixstepEvent.IDENTIFYING_WORDS)
		counts[pair] = counts.get(pair, 0) + 1
		var identity := pair + PackedInt64Array([counts[pair]])
		var event := FixstepEvent.new(words, first)
		event.tick = tick
		event.is_confirmed = is_confirmed
		event.is_first = identity not in known
		if is_confirmed or event.is_first:
			_waiting.append(event)
		if is_confirmed:
			known.erase(identity)
		elif event.is_first:
			known[identity] = event
	if is_confirmed:
		cancel_up_to(tick)
