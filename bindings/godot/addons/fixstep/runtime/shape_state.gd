@tool
extends RefCounted
## The properties of one object's [FixstepShape2D] nodes, so that they roll back with the engine's shapes.

const PROPERTIES: Array[StringName] = [
	&"position", &"rotation", &"scale", &"geometry", &"width", &"height", &"radius", &"corner_radius", &"points",
	&"loop", &"one_way", &"sensor", &"tag", &"friction", &"restitution",
]

## As [method note] last saw them. It is empty while they are as they started.
var text := ""

var _nodes := []
var _first: PackedByteArray


func _init(shape_nodes: Array) -> void:
	for node: Node in shape_nodes:
		if node is FixstepShape2D and node not in _nodes:
			_nodes.append(node)
	_first = _read()


func note() -> void:
	var present := _read()
	text = "" if present == _first else present.hex_encode()


## Gives the nodes what a [member text] holds.
func restore(wanted: String) -> void:
	text = wanted
	var rows: Variant = bytes_to_var(text.hex_decode() if text else _first)
	for index in _nodes.size():
		if is_instance_valid(_nodes[index]) and rows[index]:
			var node: Node = _nodes[index]
			for place in PROPERTIES.size():
				node.set(PROPERTIES[place], rows[index][place])


func _read() -> PackedByteArray:
	var rows := []
	for index in _nodes.size():
		var node: Node = _nodes[index] if is_instance_valid(_nodes[index]) else null
		rows.append(PROPERTIES.map(node.get) if node else [])
	return var_to_bytes(rows)
