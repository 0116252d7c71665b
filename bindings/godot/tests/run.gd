class_name TestRun
extends SceneTree
## Compiles every script of the project, and runs the tests whose file or method has the text that follows --.

const TestCase := preload("test_case.gd")


class ErrorLog:
	extends Logger

	var suite: TestCase
	var stray := 0

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_notify: bool,
		_type: int,
		_traces: Array[ScriptBacktrace]
	) -> void:
		if suite:
			suite.errors.append(code + rationale)
		else:
			stray += 1


var _log := ErrorLog.new()


func _initialize() -> void:
	OS.add_logger(_log)
	var scripts := _scripts("res://").map(load)
	await process_frame
	var wanted := "".join(OS.get_cmdline_user_args())
	var counts: Dictionary[bool, int] = {true: 0, false: 0}
	for script: GDScript in scripts if _log.stray == 0 else []:
		for method in script.get_script_method_list():
			var title := "%s %s" % [script.resource_path.get_file(), method["name"]]
			if "_test.gd test_" in title and (wanted.is_empty() or wanted in title):
				counts[await _passes(script, method["name"], title)] += 1
	print("%d passed, %d failed" % [counts[true], counts[false] + _log.stray])
	quit(0 if counts[true] > 0 and counts[false] + _log.stray == 0 else 1)


func _passes(script: GDScript, method: String, title: String) -> bool:
	var suite: TestCase = script.new()
	suite.name = "Test"
	_log.suite = suite
	root.add_child(suite)
	await suite.call(method)
	for child in suite.get_children():
		child.queue_free()
	await process_frame
	var faults := suite.failures + suite.errors
	_log.suite = null
	suite.free()
	print("ok      " if faults.is_empty() else "FAILED  ", "\n        ".join(PackedStringArray([title]) + faults))
	return faults.is_empty()


func _scripts(folder: String) -> Array:
	var paths := []
	for entry in ResourceLoader.list_directory(folder):
		# An exported game lacks the editor's classes.
		if entry.ends_with("/") and (entry != "editor/" or OS.has_feature("editor")):
			paths += _scripts(folder.path_join(entry))
		elif entry.ends_with(".gd"):
			paths.append(folder.path_join(entry))
	return paths
