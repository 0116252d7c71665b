@tool
extends EditorPlugin

const Handles := preload("handles.gd")
const Inspector := preload("inspector.gd")
const SceneText := preload("../runtime/scene_text.gd")
const Warnings := preload("warnings.gd")

const EXPORT_ITEM := "Export Fixstep Scene..."

var _inspector := Inspector.new()
var _handles_of_node: Handles


func _enter_tree() -> void:
	add_inspector_plugin(_inspector)
	add_tool_menu_item(EXPORT_ITEM, _ask_where_to_export)
	# No setter tells of a change to a transform, or to a node whose script is not a tool.
	get_undo_redo().history_changed.connect(Warnings.refresh.bind(self))
	get_undo_redo().version_changed.connect(Warnings.refresh.bind(self))


func _exit_tree() -> void:
	remove_inspector_plugin(_inspector)
	remove_tool_menu_item(EXPORT_ITEM)
	get_undo_redo().history_changed.disconnect(Warnings.refresh.bind(self))
	get_undo_redo().version_changed.disconnect(Warnings.refresh.bind(self))


func _handles(object: Object) -> bool:
	return object is FixstepShape2D or object is FixstepJoint2D


func _edit(object: Object) -> void:
	_handles_of_node = Handles.new(object as Node2D, get_undo_redo()) if object else null
	if object and not (object as Node2D).draw.is_connected(update_overlays):
		(object as Node2D).draw.connect(update_overlays)
	update_overlays()


func _forward_canvas_draw_over_viewport(overlay: Control) -> void:
	if _handles_of_node:
		_handles_of_node.draw(overlay)


func _forward_canvas_gui_input(event: InputEvent) -> bool:
	return _handles_of_node and _handles_of_node.take_input(event)


func _ask_where_to_export() -> void:
	var root := EditorInterface.get_edited_scene_root()
	var text := SceneText.of_scene(root) if root else ""
	if text.is_empty():
		var toaster := EditorInterface.get_editor_toaster()
		toaster.push_toast("Nothing was exported: see the output.", EditorToaster.SEVERITY_ERROR)
		return
	var dialog := EditorFileDialog.new()
	dialog.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE
	dialog.add_filter("*.json", "Fixstep scene")
	dialog.current_path = root.scene_file_path.get_basename() + ".json"
	dialog.file_selected.connect(func(path: String) -> void: SceneText.save(text, path))
	dialog.visibility_changed.connect(func() -> void: if not dialog.visible: dialog.queue_free())
	EditorInterface.get_base_control().add_child(dialog)
	dialog.popup_file_dialog()
