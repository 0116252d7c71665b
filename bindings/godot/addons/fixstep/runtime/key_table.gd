@tool
extends RefCounted
## Nodes by key, in a form that the library searches for each event without a call into Godot.

## In place of an instance id, it takes a key out.
const NOBODY: int = -1

## A hash table with linear probing. Each place has a key and an instance id, which is 0 if the place is free.
var words := PackedInt64Array([0, 0, 0, 0])

var _count := 0


func put(key: int, id: int) -> void:
	var place := (2 * key) & (words.size() - 1)
	while words[place + 1] != 0 and words[place] != key:
		place = (place + 2) & (words.size() - 1)
	_count += int(words[place + 1] == 0)
	words[place] = key
	words[place + 1] = id
	if 4 * _count > words.size():
		_rebuild()


## This also drops the nodes that were freed.
func _rebuild() -> void:
	var old := words
	var is_kept := func(place: int) -> bool: return old[place + 1] > 0 and is_instance_id_valid(old[place + 1])
	var kept := range(0, old.size(), 2).filter(is_kept)
	words = PackedInt64Array()
	words.resize(nearest_po2(6 * kept.size() + 4))
	_count = 0
	for place: int in kept:
		put(old[place], old[place + 1])
