@tool
extends RefCounted
## Gathers this machine's input until a tick takes it.

## Whether the game has ever asked for this machine's input.
var is_used := false

var _input: FixstepInput
## What was down in any frame since the last tick, so that a short tap is not lost between two.
var _tapped := 0
var _is_offered := false


func pending(actions: PackedStringArray) -> FixstepInput:
	if not _input:
		_input = FixstepInput.new(actions)
		is_used = true
	return _input


## Call it in each frame.
func latch(world: FixstepWorld2D) -> void:
	_tapped |= _actions(world, Input.is_action_just_pressed)


## While an input with orders or commands waits to be taken, the game is not asked again, so that it gives none twice.
func read(world: FixstepWorld2D) -> FixstepInput:
	var input := pending(world.input_actions)
	if _is_offered and not (input.orders.is_empty() and input.commands.is_empty()):
		return input
	input.buttons = (0 if _is_offered else input.buttons) | _tapped | _actions(world, Input.is_action_pressed)
	_is_offered = true
	world.input_needed.emit(input)
	return input


## [member FixstepInput.values] are held until the game changes them.
func take() -> void:
	var taken := _input
	_input = FixstepInput.new(taken._actions)
	_input.values = taken.values.duplicate()
	_tapped = 0
	_is_offered = false


static func _actions(world: FixstepWorld2D, is_down: Callable) -> int:
	var bits := 0
	for place in mini(world.input_actions.size(), 64):
		var action := world.input_actions[place]
		if InputMap.has_action(action) and is_down.call(action):
			bits |= 1 << place
	return bits
