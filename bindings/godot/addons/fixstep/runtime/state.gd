@tool
extends RefCounted
## Saves or loads the game's own state as named fields, so that a desync can name the property.
##
## Both go by the same calls: each gives back the value that it saved, or the one that it loaded.

const Errors := preload("errors.gd")

const ADVICE := "Use int, bool, String or FixVec2, and keys in place of nodes."
const MOST_ITEMS: int = 1 << 20
const DEEPEST: int = 12
const PACKED_INTS: Array[int] = [TYPE_PACKED_BYTE_ARRAY, TYPE_PACKED_INT32_ARRAY, TYPE_PACKED_INT64_ARRAY]
## The types of a container's items, which are saved by their places here.
const ITEM_TYPES: Array[int] = [
	TYPE_NIL,
	TYPE_BOOL,
	TYPE_INT,
	TYPE_STRING,
	TYPE_STRING_NAME,
	TYPE_VECTOR2I,
	TYPE_OBJECT,
	TYPE_ARRAY,
	TYPE_DICTIONARY,
	TYPE_PACKED_BYTE_ARRAY,
	TYPE_PACKED_INT32_ARRAY,
	TYPE_PACKED_INT64_ARRAY,
]

var _handle := FixstepHandle.new(FixstepNative.state_create())
var _is_loading := false
var _node: Node
var _property: String
var _reported: Dictionary[String, bool] = {}


func begin_save() -> void:
	_is_loading = false
	FixstepNative.state_begin_save(_handle.id)


func begin_load(bytes: PackedByteArray) -> void:
	_is_loading = true
	FixstepNative.state_begin_load(_handle.id, bytes)


## If any call failed, FixstepNative.last_error() then has the first cause.
func finish() -> PackedByteArray:
	return FixstepNative.state_finish(_handle.id)


func record(label: String, node: Node, properties: PackedStringArray) -> void:
	FixstepNative.state_begin_record(_handle.id, _printable(label))
	_node = node
	for property in properties:
		_property = property
		var present: Variant = node.get(property)
		if present == null:
			_refuse("is missing or null")
		var value: Variant = field(_printable(property), present)
		if not _is_loading or not FixstepNative.last_error().is_empty():
			continue
		# A container is replaced and never filled, since it may be one of the game's constant tables.
		if present is Array or present is Dictionary or value != present:
			node.set(property, value)
	FixstepNative.state_end(_handle.id)


func field(name: String, value: Variant, depth := 0) -> Variant:
	var state := _handle.id
	match typeof(value):
		TYPE_NIL:
			return null
		TYPE_BOOL:
			return FixstepNative.state_bool(state, name, value)
		TYPE_INT:
			return FixstepNative.state_int64(state, name, value)
		TYPE_STRING, TYPE_STRING_NAME:
			return type_convert(FixstepNative.state_text(state, name, str(value)), typeof(value))
		TYPE_VECTOR2I:
			var cell := _pair(name, value[0] * Fix.ONE, value[1] * Fix.ONE)
			return Vector2i(Fix.to_int(cell.x), Fix.to_int(cell.y))
		TYPE_ARRAY when depth < DEEPEST:
			return _array(name, value, depth)
		TYPE_DICTIONARY when depth < DEEPEST:
			return _dictionary(name, value, depth)
		var type when type in PACKED_INTS:
			return _packed(name, value)
		TYPE_OBJECT when is_instance_valid(value) and value is FixVec2:
			var vector: FixVec2 = value
			return _pair(name, vector.x, vector.y)
		TYPE_OBJECT when is_instance_valid(value) and value is FixRandom and depth == 0:
			var random: FixRandom = value
			random.state = FixstepNative.state_int64(state, name, random.state)
			return random
	_refuse("holds a %s, which cannot be saved exactly, or nests too deeply" % type_string(typeof(value)))
	return value


func _pair(name: String, x: int, y: int) -> FixVec2:
	var pair := FixstepNative.state_vec2(_handle.id, name, [x, y])
	return FixVec2.new(pair[0], pair[1]) if pair.size() == 2 else FixVec2.new()


## As one field, since a call for each number would be slow for a crowd.
func _packed(name: String, value: Variant) -> Variant:
	var is_bytes := value is PackedByteArray
	var bytes: PackedByteArray = value if is_bytes else PackedInt64Array(Array(value)).to_byte_array()
	var text := FixstepNative.state_text(_handle.id, name, bytes.hex_encode())
	if not _is_loading:
		return value
	bytes = text.hex_decode()
	return bytes if is_bytes else type_convert(Array(bytes.to_int64_array()), typeof(value))


func _array(name: String, value: Array, depth: int) -> Array:
	var type := _item_type(name, "items", value.get_typed_builtin())
	var items := _list(name, value, depth)
	return Array(items, type[0], type[1], type[2]) if _is_loading else value


func _dictionary(name: String, value: Dictionary, depth: int) -> Dictionary:
	var keys := _item_type(name, "keys", value.get_typed_key_builtin())
	var values := _item_type(name, "values", value.get_typed_value_builtin())
	var pairs := []
	for key: Variant in value:
		pairs.append_array([key, value[key]])
	pairs = _list(name, pairs, depth)
	if not _is_loading:
		return value
	var loaded := Dictionary({}, keys[0], keys[1], keys[2], values[0], values[1], values[2])
	for index in range(1, pairs.size(), 2):
		loaded[pairs[index - 1]] = pairs[index]
	return loaded


## What a typed container is made with. Godot assigns no other to a variable of its type.
func _item_type(name: String, part: String, type: int) -> Array:
	var loaded := FixstepNative.state_int32(_handle.id, "%s.%s" % [name.right(56), part], type)
	if loaded == TYPE_OBJECT:
		return [TYPE_OBJECT, &"RefCounted", FixVec2]
	return [clampi(loaded, TYPE_NIL, TYPE_MAX - 1), &"", null]


func _list(name: String, items: Array, depth: int) -> Array:
	var loaded := []
	for index in FixstepNative.state_begin_list(_handle.id, name, MOST_ITEMS, items.size()):
		var item: Variant = null if _is_loading else items[index]
		FixstepNative.state_begin_record(_handle.id, "")
		var place := FixstepNative.state_int32(_handle.id, "type", ITEM_TYPES.find(typeof(item)))
		if _is_loading and place > 0 and place < ITEM_TYPES.size():
			item = FixVec2.new() if ITEM_TYPES[place] == TYPE_OBJECT else type_convert(null, ITEM_TYPES[place])
		loaded.append(field("value", item, depth + 1))
		FixstepNative.state_end(_handle.id)
	FixstepNative.state_end(_handle.id)
	return loaded


func _refuse(cause: String) -> void:
	var identity := "%d %s" % [_node.get_instance_id(), _property]
	if identity not in _reported:
		_reported[identity] = true
		Errors.report(_node, 'The state "%s" %s. %s' % [_property, cause, ADVICE])


## A field's name has at most 64 characters of ASCII.
static func _printable(name: String) -> String:
	return name.uri_encode().replace("%2F", "/").replace("%23", "#").right(64) if name else "world"
