@tool
extends RefCounted
## Copies values between a node's generated properties and a definition.

const Fields := preload("../generated/fields.gd")


## The rows of generated/fields.gd for a node's class and those that it extends.
static func fields_of(node: Node) -> Dictionary:
	var fields := {}
	var script: Script = node.get_script()
	while script:
		fields.merge(Fields.BY_CLASS.get(script.get_global_name(), {}))
		script = script.get_base_script()
	return fields


static func definition_of(node: Node) -> Dictionary:
	var definition := {}
	var fields := fields_of(node)
	for property: StringName in fields:
		put(definition, fields[property], node.get(property))
	return definition


static func put(definition: Dictionary, field: Array, value: Variant) -> void:
	var path: Array = field[0]
	var holder: Variant = definition
	for depth in path.size() - 1:
		var record: Dictionary = holder
		if path[depth + 1] is int:
			holder = record.get_or_add(path[depth], [0, 0])
		else:
			holder = record.get_or_add(path[depth], {})
	if field[1] == Fields.Form.OPTIONAL and value < 0:
		var record: Dictionary = holder
		record.erase(path[-1])
	elif field[1] == Fields.Form.CHOICE:
		holder[path[-1]] = field[2][value]
	else:
		holder[path[-1]] = -value if field[1] == Fields.Form.FLIPPED else value


static func take(definition: Dictionary, field: Array, otherwise: Variant) -> Variant:
	var value: Variant = definition
	for part: Variant in field[0]:
		if value is Dictionary and part not in value:
			return -Fix.ONE if field[1] == Fields.Form.OPTIONAL else otherwise
		value = value[part]
	if field[1] == Fields.Form.CHOICE:
		var choices: Array = field[2]
		return choices.find(value)
	return -value if field[1] == Fields.Form.FLIPPED else value


## A definition that changes one property, and keeps the rest of its vector or record.
static func change(present: Dictionary, field: Array, value: Variant) -> Dictionary:
	var key: String = field[0][0]
	var changed := {key: present[key]} if key in present else {}
	put(changed, field, value)
	return changed
