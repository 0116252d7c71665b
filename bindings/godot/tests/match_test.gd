extends "game_case.gd"

const Status := FixstepSession.Status
const PATIENT := ["--timeout", "120"]

var _fixstep := OS.get_environment("FIXSTEP")
var _folder := DirAccess.create_temp("match")
var _processes: Array[int] = []


func _exit_tree() -> void:
	for process: int in _processes.filter(OS.is_process_running):
		OS.kill(process)


## Starts the command, and gives a function that returns its first event of a kind, or null.
func start(arguments: PackedStringArray) -> Callable:
	var process := OS.execute_with_pipe(_fixstep, arguments + PackedStringArray(["--json"]), false)
	_processes.append(process["pid"])
	var pipe: FileAccess = process["stdio"]
	var output := [""]
	return func(kind: String) -> Variant:
		output[0] += pipe.get_buffer(65536).get_string_from_utf8()
		for line in str(output[0]).split("\n").slice(0, -1):
			var event: Dictionary = JSON.parse_string(line)
			if event["event"] == kind:
				return event
		return null


## A `fixstep serve` of a level, once it listens.
func serve(level: FixstepWorld2D, options: Array) -> Callable:
	var folder := _folder.get_current_dir()
	FileAccess.open(folder + "/level.json", FileAccess.WRITE).store_string(level.to_scene_text())
	var server := start(["serve", folder + "/level.json", "--folder", folder, "--port", "0"] + options + PATIENT)
	await until(func() -> bool: return server.call("listening") != null)
	return server


func add_session(world: FixstepWorld2D, properties := {}) -> FixstepSession:
	return add(world, FixstepSession.new(), "Session", properties.merged({"bind_address": "127.0.0.1", "patience": 60}))


func address_of(host: FixstepSession) -> String:
	return "127.0.0.1:%d" % host.get_port()


func until_over(sessions: Array[FixstepSession]) -> void:
	for session in sessions:
		await until(func() -> bool: return session.status >= Status.FINISHED)


func verify(replay: String) -> void:
	var output := []
	check(OS.execute(_fixstep, ["verify", ProjectSettings.globalize_path(replay)], output, true) == 0, output[0])


func make_rink() -> FixstepWorld2D:
	var world := make_world()
	add_floor(world)
	for seat in 2:
		add_body(world, "Puck", Vector2(60 * seat, 0), {"seat": seat}, {"geometry": FixstepShape2D.Geometry.CIRCLE})
	return world


func test_godot_and_a_native_player_finish_a_match_of_the_command_on_one_hash() -> void:
	var world := make_rink()
	var server := await serve(world, ["--ticks", "240", "--input-delay", "0", "--input-deadline", "60000"])
	var address := "127.0.0.1:%d" % server.call("listening")["port"]
	var native := start(["join", address, "--speed", "200", "--patience", "60"])
	var session := add_session(world)
	world.input_needed.connect(func(input: FixstepInput) -> void:
		if world.get_tick() % 15 == 0:
			input.set_velocity(session.get_own_objects()[0], FixVec2.of(40 - 80 * session.seat, -150))
	)
	equal(session.join(address), OK)
	await until_over([session])
	equal(session.status, Status.FINISHED)
	await until(func() -> bool: return native.call("finished") != null and server.call("finished") != null)
	equal(native.call("finished")["hash"], world.get_hash_text())
	equal(server.call("finished")["hash"], world.get_hash_text())
	equal([world.get_tick(), server.call("desync"), server.call("command_refused")], [240, null, null])
	var rollbacks := [session.get_rollback_count(), native.call("finished")["rollbacks"]]
	print("        rollbacks: %d in Godot, %d native" % rollbacks)
	check(rollbacks.min() > 0)
	verify(server.call("finished")["replay"])


func test_a_game_with_state_is_told_why_it_cannot_join_the_command() -> void:
	var world := make_game()
	var server := await serve(world, [])
	var session := add_session(world)
	session.join("127.0.0.1:%d" % server.call("listening")["port"])
	await until_over([session])
	expect_error("Session", "keeps no game state")


func test_a_hosted_game_with_spawns_ends_the_same_for_players_and_a_late_spectator() -> void:
	var worlds: Array[FixstepWorld2D] = [make_game(), make_game(), make_game()]
	var rules := {"input_delay": 0, "max_spectators": 1, "replay_path": "user://hosted.replay"}
	var sessions: Array[FixstepSession] = []
	sessions.assign(worlds.map(add_session.bind(rules)))
	var counts: Array[Dictionary] = [{}, {}]
	for seat in 2:
		add_bot(worlds[seat], 11 + seat * 2)
		var count := func(what: String) -> void: counts[seat][what] = counts[seat].get(what, 0) + 1
		worlds[seat].event_cancelled.connect(func(_event: FixstepEvent) -> void: count.call("cancelled"))
		worlds[seat].event_raised.connect(func(event: FixstepEvent) -> void:
			count.call("confirmed" if event.is_confirmed else "predicted")
			count.call("first" if event.is_first else "again")
		)
	DirAccess.remove_absolute("user://hosted.replay")
	equal(sessions[0].host(0), OK)
	sessions[1].join(address_of(sessions[0]), sessions[0].get_token(1))
	await until(func() -> bool: return worlds[0].get_tick() > 50)
	sessions[2].watch(address_of(sessions[0]), sessions[0].get_token(-1))
	await until(func() -> bool: return sessions[2].status == Status.PLAYING)
	# Until all ten bombs have been dropped, and have gone off.
	await until(func() -> bool: return worlds[2].roster.next_key == worlds[2].Roster.FIRST_KEY + 10)
	await until(func() -> bool: return bombs_of(worlds[2]).is_empty())
	sessions[0].finish()
	await until_over(sessions)
	await frames()

	for index in 3:
		equal([sessions[index].status, sessions[index].seat], [Status.FINISHED, [0, 1, -1][index]])
		equal(worlds[index].get_hash(), worlds[0].get_hash())
		equal(rules_of(worlds[index]).scores, rules_of(worlds[0]).scores)
		equal(bombs_of(worlds[index]).size(), 0)
	check(rules_of(worlds[0]).scores.min() > 0)
	equal(str(rules_of(worlds[2]).history), str(rules_of(worlds[0]).history))
	for seat in 2:
		check(sessions[seat].get_rollback_count() > 0 and counts[seat]["predicted"] > 0)
		equal(counts[seat]["confirmed"], counts[0]["confirmed"])
		equal(counts[seat]["first"] - counts[seat].get("cancelled", 0), counts[seat]["confirmed"])
	verify("user://hosted.replay")


func test_a_desync_names_the_property_and_the_player_recovers() -> void:
	var worlds: Array[FixstepWorld2D] = [make_game(), make_game()]
	var host := add_session(worlds[0], {"seats": 1, "max_prediction": 0})
	var player := add_session(worlds[1])
	var reports := []
	host.desynced.connect(func(_seat: int, text: String) -> void: reports.append(text))
	host.host(0, false)
	player.join(address_of(host), host.get_token(0))
	await until(func() -> bool: return worlds[1].get_tick() > 5)
	rules_of(worlds[1]).random.state += 1
	while reports.is_empty():
		await frames()
	expect_error("World2/Session", "out of step")
	expect_error("World/Session", "Rules.random")
	var tick := worlds[0].get_tick()
	await until(func() -> bool: return worlds[1].get_tick() > tick + 10)
	equal(rules_of(worlds[1]).random.state, rules_of(worlds[0]).random.state)


func test_a_dedicated_host_plays_turns_and_finishes_on_demand() -> void:
	var worlds: Array[FixstepWorld2D] = [make_rink(), make_rink()]
	var host := add_session(worlds[0], {"seats": 1, "turn_based": true, "open_seats": true})
	var player := add_session(worlds[1])
	var news := []
	for name_of_signal: String in ["started", "finished"]:
		player.connect(name_of_signal, news.append.bind(name_of_signal))
	player.joined.connect(news.append)
	host.player_joined.connect(news.append)
	host.host(0, false)
	player.join(address_of(host))
	await until(player.is_my_turn)
	var puck := player.get_own_objects()[0]
	var before := worlds[1].get_tick()
	worlds[1].input.set_velocity(puck, FixVec2.of(0, -200))
	await until(func() -> bool: return worlds[1].get_tick() > before + 20 and player.is_my_turn())

	puck.set_velocity(FixVec2.of(1, 0))
	expect_error("Puck", "In a match")
	add_body(worlds[1], "Extra", Vector2.ZERO)
	worlds[1].get_hash()
	expect_error("Extra", "Use spawn")
	host.finish()
	await until_over([host, player])
	equal(worlds[1].get_hash(), worlds[0].get_hash())
	equal(news, [0, 0, "started", "finished"])


func test_a_wrong_token_and_a_host_that_leaves_are_failures_with_reasons() -> void:
	var host := add_session(make_rink())
	var player := add_session(make_rink())
	var reasons := []
	player.failed.connect(reasons.append)
	equal(player.join("no port"), ERR_CANT_CONNECT)
	expect_error("Session", "address")
	host.host(0)
	player.join(address_of(host))
	await until_over([player])
	player.join(address_of(host), host.get_token(1))
	await until(func() -> bool: return player.world.get_tick() > 10)
	host.world.queue_free()
	await until_over([player])
	equal(reasons.size(), 2)
	check("the host has left" in reasons[1], str(reasons))
	player.leave()
	player.world.step()


func test_a_node_that_the_host_knows_by_another_name_is_an_error() -> void:
	var host := add_session(make_rink())
	var player := add_session(make_rink())
	player.get_node("../Floor").name = "Ground"
	host.host(0)
	player.join(address_of(host), host.get_token(1))
	await until(func() -> bool: return player.status == Status.PLAYING)
	expect_error("World2/Ground", "host has no body")
