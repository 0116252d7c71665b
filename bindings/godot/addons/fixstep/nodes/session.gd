@tool
@icon("../icons/session.svg")
class_name FixstepSession
extends Node
## Plays a [FixstepWorld2D] online, with prediction and rollback, over encrypted UDP.
##
## Call [method host] on one machine and [method join] on the others, or join [code]fixstep serve[/code]. The host's
## state replaces the world's, and the session then steps it.

## This machine has a seat, or -1 as a spectator, and the host's state.
signal joined(seat: int)
signal started
## On the host.
signal player_joined(seat: int)
signal player_dropped(seat: int, reason: String)
## The match is over, and the world holds its final state.
signal finished
## It could not join, was turned away, or lost the host for longer than [member patience].
signal failed(reason: String)
## A player's state differed from the host's, and is being replaced. On the host the text names the value.
signal desynced(seat: int, text: String)

enum Status { IDLE, JOINING, WAITING, PLAYING, RECOVERING, FINISHED, FAILED }

const Errors := preload("../runtime/errors.gd")
const Game := preload("../runtime/game.gd")
const Host := preload("../runtime/host.gd")

const NO_WORLD := "It has no world. Set one, or put the session under one."
const ENGINE_NO_SEAT: int = 0xFFFF_FFFF
const ENGINE_ANY_SEAT: int = 0xFFFF_FFFE
const STATUSES: Dictionary[int, Status] = {
	FixstepNative.SESSION_WAITING: Status.WAITING,
	FixstepNative.SESSION_PLAYING: Status.PLAYING,
	FixstepNative.SESSION_RECOVERING: Status.RECOVERING,
}

## If it is empty, the world above this node.
@export var world: FixstepWorld2D:
	set(value):
		world = value
		update_configuration_warnings()
## A host turns away players whose number is not its own. Raise it when the rules change.
@export var game_version := 0
## For how many seconds to try to reach the host, at first and after losing it.
@export_range(1, 600, 1, "suffix:s") var patience := 10
@export_group("Hosting")
@export_range(1, 64) var seats := 2
## How many players the start waits for. 0 is all.
@export_range(0, 64) var players_to_start := 0
## Ticks from an input to its acting.
@export_range(0, 256) var input_delay := 2
## How many ticks a player may run ahead on guesses. 0 is strict lockstep.
@export_range(0, 256) var max_prediction := 8
## The length of the match. At 0 it lasts until [method finish].
@export var ticks := 0
## Plays only from a move until all is at rest. See [method is_my_turn].
@export var turn_based := false
## Gives a free seat to anybody who has no token.
@export var open_seats := false
@export_range(0, 256) var max_spectators := 0
## 0.0.0.0 is every interface, and 127.0.0.1 this machine alone.
@export var bind_address := "0.0.0.0"
## Records the match there, as in user://match.replay, in place of any file of that name.
@export var replay_path := ""
@export_group("")

var status := Status.IDLE
## This machine's seat, or -1.
var seat := -1

var _session: FixstepHandle
var _client: FixstepHandle
var _host: Host
var _info := {}
var _clock := 0
var _is_updating := false
var _is_leaving := false
var _is_finishing := false
## Signals wait here until the engine's work is done.
var _news: Array[Callable] = []


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE when not Engine.is_editor_hint():
			# The others do not pause, and cameras should see this frame's poses.
			process_mode = PROCESS_MODE_ALWAYS
			process_priority = -1
			set_process_internal(true)
		NOTIFICATION_INTERNAL_PROCESS:
			_update()
		NOTIFICATION_PREDELETE:
			_close()


func _get_configuration_warnings() -> PackedStringArray:
	if world or FixstepWorld2D.Level.world_of(self):
		return []
	return [NO_WORLD]


## Starts a match of the world as it is now, and takes seat 0 unless [param plays] is false. Port 0 is any free one.
func host(port := 7777, plays := true) -> Error:
	if not _prepare():
		return ERR_UNCONFIGURED
	var made := Host.new(self, world, not plays)
	if not made.open(port):
		return ERR_CANT_CREATE
	_host = made
	if not plays:
		_begin(Status.WAITING)
		return OK
	var address := "127.0.0.1" if bind_address == "0.0.0.0" else bind_address
	return _connect("%s:%d" % [address, get_port()], {"token": get_token(0)}, "")


## [param address] is HOST:PORT. [param token] comes from the host's [method get_token], and also proves the host. Only
## an open seat needs none, and then on another machine it needs the host's [param server_key].
func join(address: String, token := "", server_key := "") -> Error:
	return _connect(address, {"token": token}, server_key) if _prepare() else ERR_UNCONFIGURED


## As [method join], but takes no seat. The token is the host's [code]get_token(-1)[/code].
func watch(address: String, token := "", server_key := "") -> Error:
	return _connect(address, {"token": token, "spectate": true}, server_key) if _prepare() else ERR_UNCONFIGURED


## Closes the connection. On the host it ends the match. The world goes on by itself if it has auto_step.
func leave() -> void:
	_is_leaving = true
	if not _is_updating:
		_close()
		status = Status.IDLE


## On the host, ends the match for everyone. Elsewhere it does nothing, so every machine may call it on a final event.
func finish() -> void:
	_is_finishing = true


func is_host() -> bool:
	return _host != null


## On the host: the secret that claims a seat, or with -1 the spectators'.
func get_token(for_seat: int) -> String:
	return _host.token(for_seat) if _host else ""


func get_port() -> int:
	return _host.listener_info().get("port", 0) if _host else 0


## On the host: what players of open seats give as their server key. It is no secret.
func get_server_key() -> String:
	return _host.listener_info().get("key", "") if _host else ""


## The host's handle for [FixstepNative], as to pause or kick, or 0.
func get_host_handle() -> int:
	return _host.handle.id if _host else 0


## The world is final up to this tick count, and predicted beyond it.
func get_confirmed_tick() -> int:
	return _info.get("confirmed_tick", world.get_tick() if is_instance_valid(world) else 0)


func get_rollback_count() -> int:
	return _info.get("rollbacks", 0)


func get_ping_ms() -> float:
	return _info["link"]["ping_ms"] if _info else 0.0


## In a turn-based match, whether an order or a command would be played now.
func is_my_turn() -> bool:
	return status == Status.PLAYING and seat >= 0 and _info.get("turn") in [seat, ENGINE_ANY_SEAT]


## The objects that this seat may give commands to.
func get_own_objects() -> Array[FixstepObject2D]:
	var own: Array = _info.get("own_bodies", [])
	return world.get_objects().filter(func(object: FixstepObject2D) -> bool: return object.get_handle() in own)


func _prepare() -> bool:
	if _is_updating:
		Errors.report(self, "A match cannot be started from the rules.")
		return false
	if not is_instance_valid(world):
		world = FixstepWorld2D.Level.world_of(self)
	if not world:
		Errors.report(self, NO_WORLD)
		return false
	if world.is_in_match() and world.session != self:
		Errors.report(self, "Its world is in another session's match.")
		return false
	leave()
	_is_leaving = false
	_is_finishing = false
	_info = {}
	seat = -1
	return world.get_handle() != 0


func _connect(address: String, options: Dictionary, server_key: String) -> Error:
	options.merge({"game_version": game_version, "skip": Game.UNUSED_REQUESTS})
	_session = FixstepHandle.new(FixstepNative.session_create(world.get_handle(), options))
	if _session.id != 0:
		var connection := {"address": address, "patience_ms": patience * 1000, "server_key": server_key}
		_client = FixstepHandle.new(FixstepNative.client_create(_session.id, connection), true)
	if not Errors.check(self):
		_close()
		return ERR_CANT_CONNECT
	_begin(Status.JOINING)
	return OK


func _begin(first_status: Status) -> void:
	status = first_status
	world.session = self
	world.view.set_smoothing(true)
	_clock = Time.get_ticks_usec()


func _close() -> void:
	if _host:
		_host.close()
	_host = null
	_client = null
	_session = null
	if is_instance_valid(world) and world.session == self:
		world.session = null
		world.view.set_smoothing(false)
		world.signals.cancel_up_to(world.get_tick())


func _update() -> void:
	if not _session and not _host:
		return
	if not is_instance_valid(world):
		leave()
		return
	# Not the frame's delta, which Engine.time_scale changes.
	var elapsed := (Time.get_ticks_usec() - _clock) / 1e6
	_clock = Time.get_ticks_usec()
	_is_updating = true
	world.get_handle()
	if _host:
		_report(_host.update(elapsed, _is_finishing), true)
	if _session:
		_play(elapsed)
	elif status < Status.FINISHED and _host.is_finished():
		_end(Status.FINISHED, finished.emit)
	_is_updating = false

	var own := world
	var is_live := _session and status < Status.FINISHED
	own.signals.cancel_up_to(get_confirmed_tick())
	own.signals.emit_all()
	if is_instance_valid(own):
		own.present(_info["tick_fraction"] if is_live and _info else Fix.ONE, get_confirmed_tick())
	if _is_leaving:
		leave()
	while not _news.is_empty():
		var tell: Callable = _news.pop_front()
		tell.call()


func _play(elapsed: float) -> void:
	if status >= Status.FINISHED:
		return
	var session := _session.id
	FixstepNative.client_receive(_client.id, 0)
	Errors.check(self)
	world.game.serve(session, self)
	world.local_input.latch(world)
	for due in FixstepNative.session_ticks_due(session, elapsed):
		var input := world.local_input.read(world) if status == Status.PLAYING else FixstepInput.new()
		FixstepNative.session_advance(session, input.to_engine())
		var is_refused := not Errors.check(self)
		if (is_refused or world.game.serve(session, self)) and status == Status.PLAYING:
			world.local_input.take()
	FixstepNative.session_update(session, elapsed)
	world.game.serve(session, self)
	FixstepNative.client_send(_client.id)
	_report(FixstepNative.session_take_notices(session), false)
	_info = FixstepNative.session_get_info(session)
	_follow_status()


func _follow_status() -> void:
	var before := status
	var client := FixstepNative.client_get_info(_client.id)
	status = STATUSES.get(_info["status"], Status.JOINING)
	if _info["player"] != ENGINE_NO_SEAT and status != Status.JOINING:
		seat = _info["player"]
	if before == Status.JOINING and status != Status.JOINING:
		_news.append(joined.emit.bind(seat))
		_report_strangers()
	if before < Status.PLAYING and status == Status.PLAYING:
		_news.append(started.emit)
	if _info["status"] == FixstepNative.SESSION_FINISHED:
		_end(Status.FINISHED, finished.emit)
	elif _info["status"] == FixstepNative.SESSION_REFUSED or client["status"] == FixstepNative.CLIENT_FAILED:
		var reason: String = client["reason"] if client["reason"] else _info["reason"]
		_end(Status.FAILED, failed.emit.bind(reason))
		if not failed.has_connections():
			Errors.report(self, reason)


func _report_strangers() -> void:
	for object in world.get_objects():
		if not object.is_alive():
			Errors.report(object, "The host has no body with its key. Every machine needs the same nodes and names.")


## The world stays as the match left it until [method leave].
func _end(last_status: Status, tell: Callable) -> void:
	status = last_status
	_client = null
	world.view.set_smoothing(false)
	_news.append(tell)


func _report(notices: Array, is_hosts: bool) -> void:
	for notice: Dictionary in notices:
		var player: int = -1 if notice["player"] == ENGINE_NO_SEAT else notice["player"]
		match notice["kind"]:
			FixstepNative.NOTICE_JOINED when is_hosts:
				_news.append(player_joined.emit.bind(player))
			FixstepNative.NOTICE_DROPPED when is_hosts:
				_news.append(player_dropped.emit.bind(player, notice["text"]))
			FixstepNative.NOTICE_STARTED when is_hosts and not _session:
				status = Status.PLAYING
				_news.append(started.emit)
			FixstepNative.NOTICE_DESYNC when is_hosts or not _host:
				Errors.report(self, "Seat %d is out of step: %s" % [player, notice["text"]])
				_news.append(desynced.emit.bind(player, notice["text"]))
			FixstepNative.NOTICE_COMMAND_REFUSED:
				push_warning("%s: a command of seat %d was refused: %s" % [name, player, notice["text"]])
