extends Node
## Rules that a test gives as functions.

var on_process := func() -> void: pass
var on_event := func(_event: FixstepEvent) -> void: pass
var count := 0
var route: Array[int] = []
var nested := {}
var cursor := FixVec2.new()


func _fixstep_state() -> PackedStringArray:
	return ["count", "route", "nested", "cursor"]


func _fixstep_process() -> void:
	on_process.call()


func _fixstep_event(event: FixstepEvent) -> void:
	on_event.call(event)
