@tool
extends EditorInspectorPlugin
## Shows an exact int as a decimal. What is typed is converted once, and the scene stores the int.
##
## It does so for any int that is exported with [code]@export_custom(PROPERTY_HINT_NONE, "fixed")[/code], or with
## "degrees" for an angle. The least and the most value may follow, after commas.

const DIGITS: int = 4


class ExactProperty:
	extends EditorProperty

	var _slider := EditorSpinSlider.new()
	var _is_angle: bool

	func _init(hint: PackedStringArray) -> void:
		_is_angle = hint[0] == "degrees"
		var unit := rad_to_deg(1) if _is_angle else 1.0
		var has_range := hint.size() == 3
		_slider.step = 10.0 ** -DIGITS
		_slider.min_value = snappedf(hint[1].to_float() * unit, _slider.step) if has_range else -1e9
		_slider.max_value = snappedf(hint[2].to_float() * unit, _slider.step) if has_range else 1e9
		_slider.suffix = "°" if _is_angle else ""
		_slider.flat = true
		_slider.control_state = EditorSpinSlider.CONTROL_STATE_HIDE
		_slider.value_changed.connect(_store)
		add_child(_slider)
		add_focusable(_slider)

	func _update_property() -> void:
		var value := Fix.to_float(get_edited_object().get(get_edited_property()))
		_slider.set_value_no_signal(rad_to_deg(value) if _is_angle else value)

	func _set_read_only(is_locked: bool) -> void:
		_slider.read_only = is_locked

	func _store(value: float) -> void:
		var exact := Fix.parse(String.num(value, DIGITS))
		emit_changed(get_edited_property(), Fix.from_degrees(exact) if _is_angle else exact)


func _can_handle(_object: Object) -> bool:
	return true


func _parse_property(
	_object: Object, type: Variant.Type, name: String, hint: PropertyHint, text: String, _usage: int, _wide: bool
) -> bool:
	var parts := text.split(",")
	if type != TYPE_INT or hint != PROPERTY_HINT_NONE or parts[0] not in ["fixed", "degrees"]:
		return false
	add_property_editor(name, ExactProperty.new(parts))
	return true
