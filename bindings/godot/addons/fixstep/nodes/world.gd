@tool
@icon("../icons/world.svg")
class_name FixstepWorld2D
extends Node2D
## A deterministic world of the Fixstep nodes under it, in pixels and in its own coordinates.
##
## It starts on first use, or in its first frame. It and any node under it may have these methods, which run in the same
## order on every machine, and again after a rollback:
## [codeblock]
## func _fixstep_process() -> void:  # Before each step. Change the world only here and in the next.
## func _fixstep_event(event: FixstepEvent) -> void:  # The last step's: a body's own, or for any other node all.
## func _fixstep_state() -> PackedStringArray:  # The properties that those two change.
## [/codeblock]

@warning_ignore_start("unused_signal")
## Before each tick, to add to what [member input_actions] gives.
signal input_needed(input: FixstepInput)
## Any event, for sounds and effects. See [member FixstepEvent.is_confirmed].
signal event_raised(event: FixstepEvent)
## An event that was signalled as a prediction did not happen.
signal event_cancelled(event: FixstepEvent)
## A node appears: it was spawned, or a rollback undid its despawning.
signal spawned(node: Node)
## A node is hidden: it was despawned, or a rollback undid its spawning.
signal despawned(node: Node)

enum BoundsMode {
	NONE = FixstepNative.BOUNDS_NONE,
	## A body that gets there slides along the edge.
	CLAMP = FixstepNative.BOUNDS_CLAMP,
	## A body that gets there is stopped and disabled.
	EJECT = FixstepNative.BOUNDS_EJECT,
}

const Errors := preload("../runtime/errors.gd")
const Game := preload("../runtime/game.gd")
const Level := preload("../runtime/level.gd")
const LocalInput := preload("../runtime/local_input.gd")
const Member := preload("../runtime/member.gd")
const Properties := preload("../runtime/properties.gd")
const Roster := preload("../runtime/roster.gd")
const SceneText := preload("../runtime/scene_text.gd")
const Signals := preload("../runtime/signals.gd")
const TreeWatch := preload("../runtime/tree_watch.gd")
const View := preload("../runtime/view.gd")
const Warnings := preload("../editor/warnings.gd")

## After a stall, the time that is not made up.
const LONGEST_FRAME: float = 0.25

## Steps by the clock. Turn it off to call [method step] yourself. In a match the [FixstepSession] steps.
@export var auto_step := true
## Actions of the input map that are read for each tick. See [method get_input].
@export var input_actions := PackedStringArray()
## The scenes that [method spawn] may make. Every machine needs the same list.
@export var spawnable_scenes: Array[PackedScene] = []
## A Fixstep scene to start from, in place of the settings below. A node takes over the body that has its key or its
## path as a name, and adds one if there is none.
@export_file("*.json") var scene_file := "":
	set(value):
		scene_file = value
		Warnings.refresh(self)
# begin generated: properties
enum Mixing { AVERAGE, MIN, MAX, MULTIPLY }
## Steps per second.
@export_range(1, 10000)
var tick_rate: int = 60:
	get: return _read(&"tick_rate", tick_rate)
	set(value): tick_rate = _write(&"tick_rate", value, tick_rate)
## In pixels a second squared.
@export_custom(PROPERTY_HINT_NONE, "fixed,-100000,100000")
var gravity_x: int = 0:
	get: return _read(&"gravity_x", gravity_x)
	set(value): gravity_x = _write(&"gravity_x", value, gravity_x)
## In pixels a second squared.
@export_custom(PROPERTY_HINT_NONE, "fixed,-100000,100000")
var gravity_y: int = 980 * Fix.ONE:
	get: return _read(&"gravity_y", gravity_y)
	set(value): gravity_y = _write(&"gravity_y", value, gravity_y)
@export_group("Solver")
## Solver steps in each tick. Pushes take this many; contacts and joints take more if their loads need it.
@export_range(1, 64)
var substeps: int = 4:
	get: return _read(&"substeps", substeps)
	set(value): substeps = _write(&"substeps", value, substeps)
## Whether steps skip bodies at rest until something wakes them.
@export
var sleep: bool = true:
	get: return _read(&"sleep", sleep)
	set(value): sleep = _write(&"sleep", value, sleep)
## The world is settled when nothing moves faster than this or is speeding up. At its default of 0.01, the threshold of
## a body over 2 wide is 0.01 times its width.
@export_custom(PROPERTY_HINT_NONE, "fixed,0,100000")
var settle_speed: int = 42949673:
	get: return _read(&"settle_speed", settle_speed)
	set(value): settle_speed = _write(&"settle_speed", value, settle_speed)
## Faster bodies are slowed to this speed.
@export_custom(PROPERTY_HINT_NONE, "fixed,0.001,100000")
var max_speed: int = 100000 * Fix.ONE:
	get: return _read(&"max_speed", max_speed)
	set(value): max_speed = _write(&"max_speed", value, max_speed)
## The speed that one unit of overlap gives to [code]push[/code] bodies.
@export_custom(PROPERTY_HINT_NONE, "fixed,0,1000")
var push_strength: int = 15 * Fix.ONE:
	get: return _read(&"push_strength", push_strength)
	set(value): push_strength = _write(&"push_strength", value, push_strength)
## Makes a crowd firm: [code]push[/code] bodies overlap each other far less, for a little more time.
@export
var firm_pushes: bool = false:
	get: return _read(&"firm_pushes", firm_pushes)
	set(value): firm_pushes = _write(&"firm_pushes", value, firm_pushes)
## What presses balls onto their cloth. Scale it with your units.
@export_custom(PROPERTY_HINT_NONE, "fixed,0,100000")
var table_gravity: int = 3924 * Fix.ONE:
	get: return _read(&"table_gravity", table_gravity)
	set(value): table_gravity = _write(&"table_gravity", value, table_gravity)
## How two shapes' restitutions combine.
@export
var restitution_mixing: Mixing = Mixing.AVERAGE:
	get: return _read(&"restitution_mixing", restitution_mixing)
	set(value): restitution_mixing = _write(&"restitution_mixing", value, restitution_mixing)
## How two shapes' frictions combine.
@export
var friction_mixing: Mixing = Mixing.AVERAGE:
	get: return _read(&"friction_mixing", friction_mixing)
	set(value): friction_mixing = _write(&"friction_mixing", value, friction_mixing)
@export_group("")
# end generated
@export_group("Bounds")
## What happens to a body whose center reaches [member bounds]. Both are read when the world starts.
@export var bounds_mode := BoundsMode.NONE:
	set(value):
		bounds_mode = value
		Warnings.refresh(self)
@export var bounds := Rect2i(0, 0, 1152, 648):
	set(value):
		bounds = value
		Warnings.refresh(self)
@export_group("Debug")
## Outside a match, rolls back this many ticks after each, and reports state that [code]_fixstep_state[/code] misses.
@export_range(0, 256) var rollback_test := 0
@export_group("")

## This machine's input for the coming tick. Add orders and commands to it at any time.
var input: FixstepInput:
	get: return local_input.pending(input_actions)
## How far drawing is between the last two ticks, from 0 to [constant Fix.ONE].
var tick_fraction := Fix.ONE
## The session whose match it is in, or null.
var session: FixstepSession:
	set(value):
		session = value
		_sync_test = null

# The parts, for the other nodes. All but the first are null until the world starts.
var local_input := LocalInput.new()
var roster: Roster
var game: Game
var signals: Signals
var view: View

var _watch: TreeWatch
var _engine_world: FixstepHandle
var _scene: FixstepHandle
var _sync_test: FixstepHandle
var _first_settings: Dictionary
var _unplayed := 0.0
var _is_stepping := false


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			Warnings.watch(self)
			if not Engine.is_editor_hint():
				physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
				set_process_internal(true)
			if _watch:
				_watch.start()
		NOTIFICATION_EXIT_TREE:
			if _watch:
				_watch.stop()
		NOTIFICATION_INTERNAL_PROCESS:
			if not is_in_match():
				_play(get_process_delta_time())
		NOTIFICATION_DRAW:
			if Engine.is_editor_hint() and bounds_mode != BoundsMode.NONE:
				draw_rect(bounds, Color(1.0, 0.4, 0.3), false, 2)


func _get_configuration_warnings() -> PackedStringArray:
	return Warnings.of(self)


## The world's handle for [FixstepNative], where y is up. It is 0 in the editor.
func get_handle() -> int:
	if not roster:
		if Engine.is_editor_hint():
			return 0
		_start()
	if _watch.has_changes and not roster.is_loading:
		_watch.flush()
	return roster.handle


## The interpolator's handle for [FixstepNative].
func get_interpolator() -> int:
	return view.interpolator.id if get_handle() != 0 else 0


## Where to draw the bodies with these keys, as a 2D [member MultiMesh.buffer]. One that is gone or disabled is zeros.
func sample_transforms(keys: PackedInt64Array) -> PackedFloat32Array:
	return FixstepNative.sample_transforms(get_handle(), get_interpolator(), tick_fraction, keys, true)


## How many steps it has taken.
func get_tick() -> int:
	return FixstepNative.world_tick(get_handle())


## The same on two machines exactly if their bodies are in the same state.
func get_hash() -> int:
	return FixstepNative.world_hash(get_handle())


## The hash as the command [code]fixstep[/code] prints it.
func get_hash_text() -> String:
	return String.num_uint64(get_hash(), 16).lpad(16, "0")


func is_settled() -> bool:
	return FixstepNative.world_settled(get_handle())


func is_in_match() -> bool:
	return is_instance_valid(session)


## Plays one tick: the input, the rules, the step, and then the signals.
func step() -> void:
	# A call costs a hundredth of a light step, so the plainest case makes few.
	if is_instance_valid(session) or _is_stepping:
		Errors.report(self, "It cannot be stepped by hand in a match, or from its own rules.")
		return
	if (not roster or _watch.has_changes) and get_handle() == 0:
		return
	_is_stepping = true
	if rollback_test > 0:
		_step_with_rollback()
	elif game.has_work() or local_input.is_used or input_needed.has_connections() or _scene or _sync_test:
		_step_with_rules()
	elif not FixstepNative.world_step(roster.handle):
		Errors.check(self)
	_is_stepping = false
	signals.emit_step()


## A player's input, in the rules. Outside a match this machine has seat 0, and the other seats are empty.
func get_input(seat := 0) -> FixstepInput:
	if game and seat >= 0 and seat < game.inputs.size():
		return game.inputs[seat]
	var empty := FixstepInput.new(input_actions)
	empty.is_present = false
	return empty


func get_seat_count() -> int:
	return maxi(game.inputs.size(), 1) if game else 1


## The living object with a key, or null.
func find_object(key: int) -> FixstepObject2D:
	var object: FixstepObject2D = roster.objects.get(key) if get_handle() != 0 else null
	return object if object and object.is_alive() else null


## The living objects, or those of them in a group, in an order that is the same on every machine.
func get_objects(group := &"") -> Array[FixstepObject2D]:
	var objects: Array[FixstepObject2D] = []
	if get_handle() != 0:
		for member in roster.living():
			var object := member.get_node() as FixstepObject2D
			if object and (group.is_empty() or object.is_in_group(group)):
				objects.append(object)
	return objects


## Adds one of [member spawnable_scenes] as a child, with a new key, so that a rollback can undo it. Returns its root.
## A tick that is played again may give the same node again, so its [code]_ready[/code] can only set how it starts.
func spawn(scene: PackedScene, at: FixVec2, angle := 0) -> Node:
	if scene not in spawnable_scenes or not scene:
		Errors.report(self, 'Its spawnable_scenes lack "%s".' % (scene.resource_path if scene else ""))
		return null
	# A copy, since the roster keeps it and the game may change its own.
	var origin := FixPlacement.at(FixVec2.new(at.x, at.y), angle)
	return roster.spawn(spawnable_scenes.find(scene), origin) if may_change(self) else null


## Takes a spawned scene, a body, a joint or a node with rules out of play, with all under it, so that a rollback can
## undo it. It is hidden, and a spawned scene is freed once that is final.
func despawn(node: Node) -> void:
	if not node:
		Errors.report(self, "It was told to despawn null. In an event, a body that is already despawned is null.")
	elif not may_change(node):
		return
	elif node == self or not roster.member_of(node):
		Errors.report(node, "Only a spawned scene, a body, a joint or a node with rules can be despawned.")
	else:
		roster.despawn(node)


## Pushes the dynamic bodies in range away, each in proportion to the width that it shows to [param at].
func explode(at: FixVec2, radius: int, impulse_per_pixel: int) -> void:
	apply({"type": "explode", "position": at.to_engine(), "radius": radius, "impulse_per_length": impulse_per_pixel})


## Carries out any of the engine's commands, in the form of [FixstepNative]. An error names [param source].
func apply(command: Dictionary, source: Node = self) -> bool:
	if not may_change(source):
		return false
	FixstepNative.world_apply(roster.handle, command)
	return Errors.check(source)


## False, with an error that names [param source], if a change now would be made on this machine alone.
func may_change(source: Node) -> bool:
	if get_handle() == 0:
		return false
	if roster.is_loading:
		Errors.report(source, "The world cannot be changed from a spawned scene's _ready, or by a setter of state.")
		return false
	if is_shared() and not game.is_running_rules:
		Errors.report(source, "In a match, change the world only in _fixstep_process or _fixstep_event.")
		return false
	return true


## Whether ticks may be played again, or elsewhere.
func is_shared() -> bool:
	return is_in_match() or _sync_test != null


## Whether its scene file has commands that are still to come.
func has_scene_commands() -> bool:
	return get_handle() != 0 and _scene and FixstepNative.scene_get_info(_scene.id)["pending"]


func query() -> FixstepQueries:
	return FixstepQueries.new(self)


func shots() -> FixstepShots:
	return FixstepShots.new(self)


## The bodies, the spawned nodes and the game's state, to go back to with [method restore_checkpoint].
func save_checkpoint() -> FixstepHandle:
	var checkpoint := FixstepHandle.new(FixstepNative.checkpoint_create())
	if get_handle() != 0:
		FixstepNative.checkpoint_save(checkpoint.id, roster.handle, game.save())
		Errors.check(self)
		checkpoint.set_meta(&"members", roster.listed())
	return checkpoint


## It is refused if the checkpoint holds a node that has been freed, and not despawned.
func restore_checkpoint(checkpoint: FixstepHandle) -> void:
	if is_in_match() or _is_stepping:
		Errors.report(self, "A checkpoint cannot be restored in a match, or from the rules.")
		return
	var handle := get_handle()
	for member: Member in checkpoint.get_meta(&"members", []):
		if member.is_freed:
			Errors.report(self, "The checkpoint holds %s, which was freed. Use spawn and despawn." % member.title)
			return
	_sync_test = null
	FixstepNative.checkpoint_restore(checkpoint.id, handle)
	if Errors.check(self):
		var refusal := game.restore(FixstepNative.checkpoint_game_bytes(checkpoint.id))
		if refusal:
			Errors.report(self, refusal)


## The level as it starts, as a scene for [code]fixstep serve[/code], [code]fixstep run[/code] or [member scene_file].
func to_scene_text() -> String:
	if roster and scene_file.is_empty():
		return SceneText.write(_first_settings, roster.level)
	return SceneText.of_nodes(self)


## Moves the nodes to where they are between the last two ticks. The world and its session call it in each frame.
func present(fraction: int, confirmed_tick: int) -> void:
	tick_fraction = fraction
	roster.settle(get_tick(), confirmed_tick)
	if is_inside_tree():
		view.draw(fraction)


## For the roster. A node's own [code]_ready[/code] runs only once, so it may not change the world.
func add_spawned(root: Node) -> void:
	var was_loading := roster.is_loading
	roster.is_loading = true
	if is_node_ready() or not is_inside_tree():
		add_child(root)
	else:
		add_child.call_deferred(root)
	roster.is_loading = was_loading


func _start() -> void:
	_first_settings = Level.settings_of(self)
	_engine_world = FixstepHandle.new(_open_scene() if scene_file else FixstepNative.world_create(_first_settings))
	if _engine_world.id == 0:
		Errors.check(self)
		_engine_world.id = FixstepNative.world_create(null)
	roster = Roster.new(self, _engine_world.id)
	roster.spawned.connect(spawned.emit)
	roster.despawned.connect(despawned.emit)
	signals = Signals.new(self, roster)
	_watch = TreeWatch.new(self)
	roster.read_level()
	game = Game.new(self, roster, signals)
	view = View.new(self, roster)
	if is_inside_tree():
		_watch.start()


func _open_scene() -> int:
	var path := ResourceUID.ensure_path(scene_file)
	if not FileAccess.file_exists(path):
		Errors.report(self, "Its scene file, %s, is missing." % path)
		return FixstepNative.world_create(_first_settings)
	var opened := FixstepNative.scene_open(FileAccess.get_file_as_bytes(path), path)
	if opened:
		_scene = FixstepHandle.new(opened["scene"])
	return opened.get("world", 0)


func _play(delta: float) -> void:
	get_handle()
	local_input.latch(self)
	if auto_step:
		_unplayed += minf(delta, LONGEST_FRAME) * tick_rate
		# A listener may start a match, pause the game or change the scene.
		while _unplayed >= 1 and auto_step and is_inside_tree() and can_process() and not is_in_match():
			_unplayed -= 1
			step()
	present(Fix.from_float(minf(_unplayed, 1)) if auto_step else Fix.ONE, get_tick() - rollback_test)


func _step_with_rules() -> void:
	_sync_test = null
	var seats: Array[FixstepInput] = [local_input.read(self)]
	local_input.take()
	for command in seats[0].commands:
		apply(command)
	game.before_step(seats)
	get_handle()
	if not (FixstepNative.scene_step(_scene.id) if _scene else FixstepNative.world_step(roster.handle)):
		Errors.check(self)
	game.after_step()


func _step_with_rollback() -> void:
	var own := local_input.read(self)
	local_input.take()
	if not _sync_test:
		var unused := Game.UNUSED_REQUESTS | FixstepNative.REQUEST_EVENTS
		var test := FixstepNative.sync_test_create(roster.handle, rollback_test, unused, game.save())
		_sync_test = FixstepHandle.new(test)
	FixstepNative.sync_test_step(_sync_test.id, [own.to_engine()])
	if Errors.check(self):
		game.serve(_sync_test.id, self)
		var desync := FixstepNative.sync_test_desync(_sync_test.id)
		if desync:
			Errors.report(self, "A rollback played differently, so the test is now off: %s" % desync["text"])
			rollback_test = 0


func _read(property: StringName, stored: Variant) -> Variant:
	if not roster:
		return stored
	return Properties.take(FixstepNative.world_settings(roster.handle), Properties.fields_of(self)[property], stored)


func _write(property: StringName, value: Variant, stored: Variant) -> Variant:
	if not roster:
		Warnings.refresh(self)
		return value
	if not roster.is_loading:
		var present_settings := FixstepNative.world_settings(roster.handle)
		var change := Properties.change(present_settings, Properties.fields_of(self)[property], value)
		apply({"type": "set_world", "settings": change})
	return stored
