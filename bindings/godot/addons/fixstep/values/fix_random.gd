@tool
class_name FixRandom
extends RefCounted
## Random numbers that are the same on every machine. List it in [code]_fixstep_state[/code] to roll it back.

var state: int


func _init(first_state: int = 0) -> void:
	state = first_state


## A whole number from [param low] to [param high], both included.
func next_int(low: int, high: int) -> int:
	return _take(FixstepNative.random_int(state, low, high), 0)


## An exact number from [param low] up to [param high].
func next_fixed(low: int, high: int) -> int:
	return _take(FixstepNative.random_fixed(state, low, high), 0)


func next_direction() -> FixVec2:
	return FixVec2.from_engine(_take(FixstepNative.random_unit_vector(state), []))


func _take(result: Dictionary, otherwise: Variant) -> Variant:
	if result.is_empty():
		push_error("FixRandom: ", FixstepNative.last_error())
	state = result.get("state", state)
	return result.get("out", otherwise)
