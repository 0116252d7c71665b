@tool
extends RefCounted
## The game's part of a tick: it runs the nodes' rules, and saves and loads their state.

const Errors := preload("errors.gd")
const KeyTable := preload("key_table.gd")
const Member := preload("member.gd")
const Roster := preload("roster.gd")
const Signals := preload("signals.gd")
const State := preload("state.gd")

const UNUSED_REQUESTS: int = FixstepNative.REQUEST_REACT_TO_STEP
const NO_RULES := "The host keeps no game state, as `fixstep serve` does not, but %s has some. Host from Godot."

## By seat, during the rules.
var inputs: Array[FixstepInput] = []
var is_running_rules := false

var _world: FixstepWorld2D
var _roster: Roster
var _signals: Signals
var _state := State.new()
## The last step's events, which the rules hear before the next. They are state, since a rollback may come between.
var _events := PackedInt64Array()
var _buttons := PackedInt64Array()

var _revision := -1
var _processors: Array[Member]
var _stateful: Array[Member]
var _referees: Array[Member]
## By key.
var _joints: Dictionary[int, Member]
## Their keys by the handles that they had in the roster's epoch of that number.
var _joint_keys: Dictionary[int, int]
var _joints_epoch := -1
## Those that hear every event, and the bodies that hear their own, by key.
var _hearers: Array[Member]
var _own_hearers: Dictionary[int, Member]
var _own_hearer_table: KeyTable


func _init(world: FixstepWorld2D, roster: Roster, signals: Signals) -> void:
	_world = world
	_roster = roster
	_signals = signals
	_sort()


## Whether [method before_step] and [method after_step] have anything to do.
func has_work() -> bool:
	if _revision != _roster.revision:
		_sort()
	return _processors or _hearers or _own_hearers or _events or (_joints and _joints_epoch != _roster.epoch)


func before_step(seats: Array[FixstepInput]) -> void:
	inputs = seats
	is_running_rules = true
	_sort()
	if _keeps_buttons():
		_buttons.resize(seats.size())
		for seat in seats.size():
			seats[seat].last_buttons = _buttons[seat]
			_buttons[seat] = seats[seat].buttons
	for first in range(0, _events.size() - FixstepEvent.WORDS + 1, FixstepEvent.WORDS):
		_tell(FixstepEvent.new(_events, first))
	_sort()
	for member in _processors:
		if member.is_alive and member.has_node():
			member.get_node().call(&"_fixstep_process")
	is_running_rules = false
	_note_joints()


func after_step() -> void:
	_sort()
	if not _hearers.is_empty():
		_events = FixstepNative.pack_world_events(_roster.handle, Signals.ALL, [])
	elif not _own_hearers.is_empty():
		_events = FixstepNative.pack_world_events(_roster.handle, _own_hearer_table.words, [])
	else:
		_events = PackedInt64Array()
	# A machine that loads these events may never have seen a broken joint's handle.
	for first in range(0, _events.size() if _joints else 0, FixstepEvent.WORDS):
		var place := first + FixstepEvent.JOINT_WORD
		_events[place] = _joint_keys.get(_events[place], _events[place])


## Empty for a game that has no state, as [code]fixstep serve[/code] expects.
func save() -> PackedByteArray:
	if not _keeper() and _roster.describe().is_empty() and _roster.next_key == Roster.FIRST_KEY:
		return PackedByteArray()
	_state.begin_save()
	_state.field("spawned", _roster.describe())
	_transfer()
	var bytes := _state.finish()
	Errors.check(_world)
	return bytes


## Returns why it could not, or "".
func restore(bytes: PackedByteArray) -> String:
	if bytes.is_empty():
		_roster.restore("")
		_roster.next_key = Roster.FIRST_KEY
		_events = PackedInt64Array()
		_buttons = PackedInt64Array()
		return NO_RULES % _keeper().name if _keeper() else ""
	_roster.is_loading = true
	_state.begin_load(bytes)
	_roster.restore(_state.field("spawned", ""))
	_transfer()
	_roster.is_loading = false
	_state.finish()
	return FixstepNative.last_error()


## Answers a session's, a host's or a sync test's requests until it has no more. [param begin] is called before the
## first. Returns whether a session took its input.
func serve(object: int, reporter: Node, begin := Callable()) -> bool:
	var request := FixstepNative.poll(object)
	if begin.is_valid() and request.get("kind", FixstepNative.REQUEST_NONE) != FixstepNative.REQUEST_NONE:
		begin.call()
	while not request.is_empty() and request["kind"] != FixstepNative.REQUEST_NONE:
		_answer(object, request)
		request = FixstepNative.poll(object)
	if request.is_empty():
		Errors.check(reporter)
	return request.get("taken", false)


func _answer(object: int, request: Dictionary) -> void:
	match request["kind"]:
		FixstepNative.REQUEST_BEFORE_STEP:
			var seats: Array[FixstepInput] = []
			for seat: Dictionary in request["players"]:
				seats.append(FixstepInput.from_engine(seat, _world.input_actions))
			before_step(seats)
		FixstepNative.REQUEST_AFTER_STEP:
			after_step()
		FixstepNative.REQUEST_SAVE:
			FixstepNative.answer_bytes(object, save())
		FixstepNative.REQUEST_LOAD:
			var refusal := restore(request["bytes"])
			if not refusal.is_empty():
				FixstepNative.answer_refusal(object, refusal)
		FixstepNative.REQUEST_EVENTS:
			_signals.collect(object, request["tick"], request["certainty"])
		FixstepNative.REQUEST_IS_AT_REST:
			var is_settled := _events.is_empty() and FixstepNative.world_settled(_roster.handle)
			FixstepNative.answer(object, int(is_settled and false not in _ask(&"_fixstep_is_at_rest")))
		FixstepNative.REQUEST_SEAT_TO_MOVE:
			for seat: int in _ask(&"_fixstep_seat_to_move").slice(0, 1):
				FixstepNative.answer(object, seat if seat >= 0 else FixstepSession.ENGINE_ANY_SEAT)


## A joint that breaks in the coming step can be found only by the handle that it has now.
func _note_joints() -> void:
	_sort()
	if _joints_epoch == _roster.epoch:
		return
	_joints_epoch = _roster.epoch
	_joint_keys = {}
	for member: Member in _joints.values():
		var handle := FixstepNative.world_find_joint(_roster.handle, member.label)
		if handle != 0 and member.has_node():
			_joint_keys[handle] = member.key
			_signals.note_joint(handle, member.node)


func _ask(method: StringName) -> Array:
	_sort()
	var asked := _referees.filter(func(member: Member) -> bool: return member.has_node() and method in member.callbacks)
	return asked.map(func(member: Member) -> Variant: return member.get_node().call(method))


func _transfer() -> void:
	_roster.next_key = _state.field("next_key", _roster.next_key)
	_events = _state.field("events", _events)
	_buttons = _state.field("buttons", _buttons)
	_sort()
	for member in _stateful:
		if member.has_node():
			_state.record(member.label, member.get_node(), member.state_names)


## A node that makes the game have state, if there is one.
func _keeper() -> Node:
	_sort()
	for members: Array in [_stateful, _hearers, _own_hearers.values(), _processors if _keeps_buttons() else []]:
		if not members.is_empty():
			var member: Member = members[0]
			return member.get_node()
	return null


func _keeps_buttons() -> bool:
	return not _processors.is_empty() and not _world.input_actions.is_empty()


func _tell(event: FixstepEvent) -> void:
	_sort()
	event.tick = FixstepNative.world_tick(_roster.handle)
	for member: Member in [_own_hearers.get(event.key_a), _own_hearers.get(event.key_b)] + _hearers:
		if member and member.is_alive and member.has_node():
			# Nodes that are gone are freed at different times on each machine, so the rules never see one.
			event.a = _world.find_object(event.key_a)
			event.b = _world.find_object(event.key_b)
			event.joint = _joints[event.joint_handle].get_node() if event.joint_handle in _joints else null
			member.get_node().call(&"_fixstep_event", event)


## The lists are made anew, so a loop over one is safe from spawns.
func _sort() -> void:
	if _revision == _roster.revision:
		return
	_revision = _roster.revision
	_processors = []
	_stateful = []
	_referees = []
	_joints = {}
	_hearers = []
	_own_hearers = {}
	_own_hearer_table = KeyTable.new()
	for member in _roster.listed():
		if not member.state_names.is_empty():
			_stateful.append(member)
		if not member.is_alive:
			continue
		if not member.joint.is_empty():
			_joints[member.key] = member
		if member.callbacks.is_empty():
			continue
		if &"_fixstep_process" in member.callbacks:
			_processors.append(member)
		if &"_fixstep_is_at_rest" in member.callbacks or &"_fixstep_seat_to_move" in member.callbacks:
			_referees.append(member)
		if &"_fixstep_event" in member.callbacks:
			if member.get_node() is FixstepObject2D:
				_own_hearers[member.key] = member
				_own_hearer_table.put(member.key, member.get_node().get_instance_id())
			else:
				_hearers.append(member)
