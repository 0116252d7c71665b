@tool
class_name FixstepInput
extends RefCounted
## What one player does in one tick.
##
## [member buttons] and [member values] are held: a guess repeats them. Orders and commands happen once, and are never
## guessed. Another player's input may hold any numbers, so check them in the rules.

## One bit for each of the world's [member FixstepWorld2D.input_actions].
var buttons := 0
## Whatever else is held, such as an aim.
var values := PackedInt64Array()
## What is to happen once, each as a few numbers of your choice.
var orders: Array[PackedInt64Array] = []
## False while the seat has no player.
var is_present := true
## The [member buttons] of the tick before.
var last_buttons := 0
## For [FixstepNative]. The methods below add them.
var commands: Array[Dictionary] = []

var _actions: PackedStringArray


func _init(actions := PackedStringArray()) -> void:
	_actions = actions


static func from_engine(seat: Dictionary, actions: PackedStringArray) -> FixstepInput:
	var input := FixstepInput.new(actions)
	var held := _words(seat["bytes"])
	input.buttons = 0 if held.is_empty() else held[0]
	input.values = held.slice(1)
	input.is_present = seat["present"]
	for order: Dictionary in seat["orders"]:
		input.orders.append(_words(order["bytes"]))
	return input


func to_engine() -> Dictionary:
	var held := (PackedInt64Array([buttons]) + values).to_byte_array()
	while not held.is_empty() and held[-1] == 0:
		held.resize(held.size() - 1)
	var packed: Array[Dictionary] = []
	for order in orders:
		packed.append({"bytes": order.to_byte_array()})
	return {"bytes": held, "orders": packed, "commands": commands}


func is_action_pressed(action: String) -> bool:
	return buttons & _bit(action) != 0


func is_action_just_pressed(action: String) -> bool:
	return buttons & ~last_buttons & _bit(action) != 0


## -1, 0 or 1, as a plain whole number.
func get_axis(negative: String, positive: String) -> int:
	return int(is_action_pressed(positive)) - int(is_action_pressed(negative))


## Holds an action for the coming tick, as for a bot or a touch screen.
func press(action: String) -> void:
	buttons |= _bit(action)


## One of [member values], or 0. Zeros at their end are not sent.
func get_value(index: int) -> int:
	return values[index] if index < values.size() else 0


## This and the next three are commands for a body of the player's own [member FixstepObject2D.seat]. They need no
## rules, so they also work with [code]fixstep serve[/code].
func set_velocity(body: FixstepObject2D, velocity: FixVec2) -> void:
	commands.append({"type": "set_velocity", "body": body.get_handle(), "vector": velocity.to_engine()})


func apply_impulse(body: FixstepObject2D, impulse: FixVec2) -> void:
	commands.append({"type": "apply_impulse", "body": body.get_handle(), "vector": impulse.to_engine()})


func apply_force(body: FixstepObject2D, force: FixVec2) -> void:
	commands.append({"type": "apply_force", "body": body.get_handle(), "vector": force.to_engine()})


func shoot(shot: FixstepShot) -> void:
	commands.append(shot.to_command())


func _bit(action: String) -> int:
	var place := _actions.find(action)
	if place < 0 or place >= 64:
		push_error('"%s" is not among the first 64 input_actions of the FixstepWorld2D.' % action)
		return 0
	return 1 << place


static func _words(bytes: PackedByteArray) -> PackedInt64Array:
	var padded := bytes.duplicate()
	padded.resize((bytes.size() + 7) & ~7)
	return padded.to_int64_array()
