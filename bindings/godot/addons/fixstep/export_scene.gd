extends SceneTree
## Writes a Godot scene's world as a Fixstep scene, without running it:
## [code]godot --headless -s addons/fixstep/export_scene.gd -- level.tscn level.json[/code]

const SceneText := preload("runtime/scene_text.gd")


func _initialize() -> void:
	var paths := OS.get_cmdline_user_args()
	var scene := load(paths[0]) as PackedScene if paths.size() == 2 else null
	if not scene:
		printerr("Give a Godot scene and the file to write, after --.")
		quit(2)
		return
	var top := scene.instantiate()
	var text := SceneText.of_scene(top)
	top.free()
	quit(0 if text and SceneText.save(text, paths[1]) else 1)
