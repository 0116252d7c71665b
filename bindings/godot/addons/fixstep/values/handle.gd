@tool
class_name FixstepHandle
extends RefCounted
## Owns an object of [FixstepNative], such as a checkpoint, and destroys it when the last reference goes.

var id: int

var _is_socket: bool


func _init(object: int, is_socket := false) -> void:
	id = object
	_is_socket = is_socket


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and id != 0:
		if _is_socket:
			FixstepNative.net_destroy(id)
		else:
			FixstepNative.destroy(id)
