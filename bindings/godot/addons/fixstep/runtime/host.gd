extends RefCounted
## The hosting side of a [FixstepSession].
##
## A host plays every final tick itself, with the game's rules. If this machine also has a player, whose world runs
## ahead on guesses, the host has a world of its own, and the nodes take on its state for as long as it works.

const Errors := preload("errors.gd")
const Game := preload("game.gd")

const KEYFRAME_SECONDS: int = 30
const FAREWELL_MS: int = 5000

static var _closing: Array[RefCounted] = []

var handle: FixstepHandle

var _session: FixstepSession
var _world: FixstepWorld2D
var _listener: FixstepHandle
var _recorder: FixstepHandle
## Null if the host's world is the one that is shown.
var _own_world: FixstepHandle
## The state that the nodes do not have at the moment: the host's, or the player's while the host works.
var _other_state: PackedByteArray
var _other_world: int


func _init(session: FixstepSession, world: FixstepWorld2D, is_shown: bool) -> void:
	_session = session
	_world = world
	if not is_shown:
		_own_world = FixstepHandle.new(FixstepNative.world_clone(world.get_handle()))
		_other_world = _own_world.id


func open(port: int) -> bool:
	if _world.has_scene_commands():
		Errors.report(_session, "Only `fixstep serve` plays the commands of a scene file in a match.")
		return false
	_closing.clear()  # One of them may have this port.
	_listener = FixstepHandle.new(FixstepNative.listener_create({"address": _session.bind_address, "port": port}), true)
	if not Errors.check(_session):
		return false
	var world := _own_world.id if _own_world else _world.get_handle()
	_other_state = _world.game.save()
	handle = FixstepHandle.new(FixstepNative.host_create(world, _options(), _other_state))
	if not Errors.check(_session):
		return false
	FixstepNative.listener_add(_listener.id, handle.id)
	if _session.replay_path:
		var options := {"keyframe_interval": KEYFRAME_SECONDS * _world.tick_rate}
		var path := ProjectSettings.globalize_path(_session.replay_path)
		_recorder = FixstepHandle.new(FixstepNative.record_to_file(world, path, options))
		if _recorder.id != 0:
			FixstepNative.host_record(handle.id, _recorder.id)
	return Errors.check(_session)


## Returns the notices.
func update(elapsed: float, finishes: bool) -> Array:
	FixstepNative.listener_receive(_listener.id, 0)
	FixstepNative.host_update(handle.id, elapsed)
	Errors.check(_session)
	_world.game.serve(handle.id, _session, _swap if _own_world else Callable())
	if _own_world and _world.roster.handle == _own_world.id:
		_swap()
	if finishes and not is_finished():
		FixstepNative.host_finish(handle.id)
	if is_finished():
		_finish_recording()
	FixstepNative.listener_send(_listener.id)
	var warning := FixstepNative.listener_take_warning(_listener.id)
	if warning:
		print_verbose("%s: %s" % [_session.name, warning])
	return FixstepNative.host_take_notices(handle.id)


## The port stays open until the players have heard how the match ended, as the game may change its scene at once.
func close() -> void:
	if not is_finished():
		FixstepNative.host_abandon(handle.id, "the host has left")
	FixstepNative.listener_send(_listener.id)
	_finish_recording()
	var tree := Engine.get_main_loop() as SceneTree
	if tree:
		_closing.append(self)
		tree.process_frame.connect(_deliver.bind(Time.get_ticks_msec() + FAREWELL_MS))


func is_finished() -> bool:
	return FixstepNative.host_get_info(handle.id).get("finished", true)


func token(seat: int) -> String:
	var text := FixstepNative.host_token(handle.id, seat if seat >= 0 else FixstepSession.ENGINE_NO_SEAT)
	Errors.check(_session)
	return text


func listener_info() -> Dictionary:
	return FixstepNative.listener_get_info(_listener.id)


func _deliver(deadline: int) -> void:
	FixstepNative.listener_receive(_listener.id, 0)
	FixstepNative.listener_send(_listener.id)
	if not listener_info().get("delivering", false) or Time.get_ticks_msec() > deadline:
		_closing.erase(self)


func _options() -> Dictionary:
	var seats: Array[Dictionary] = []
	for seat in _session.seats:
		var own := _world.get_objects().filter(func(object: FixstepObject2D) -> bool: return object.seat == seat)
		var bodies := own.map(func(object: FixstepObject2D) -> int: return object.get_handle())
		seats.append({"token": FixstepNative.listener_make_token(_listener.id), "bodies": bodies})
	var options := {
		"seats": seats,
		"skip": Game.UNUSED_REQUESTS | (FixstepNative.REQUEST_EVENTS if _own_world else 0),
		"max_commands_per_body": 16,
	}
	for key: String in ["game_version", "players_to_start", "input_delay", "max_prediction", "max_spectators"]:
		options[key] = _session.get(key)
	options.merge({"open_seats": _session.open_seats, "turn_based": _session.turn_based})
	if _session.max_spectators > 0 and not _session.open_seats:
		options["spectator_token"] = FixstepNative.listener_make_token(_listener.id)
	if _session.ticks > 0:
		options["last_tick"] = _world.get_tick() + _session.ticks
	return options


func _swap() -> void:
	var state := _world.game.save()
	var world := _world.roster.handle
	_world.roster.handle = _other_world
	var refusal := _world.game.restore(_other_state)
	if refusal:
		Errors.report(_session, refusal)
	_other_state = state
	_other_world = world


func _finish_recording() -> void:
	if _recorder and _recorder.id != 0:
		FixstepNative.recorder_finish(_recorder.id)
		if is_instance_valid(_session):
			Errors.check(_session)
	_recorder = null
