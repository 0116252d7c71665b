extends "test_case.gd"

const Main := preload("res://main.gd")


func test_two_players_meet_in_the_lobby_and_finish_on_one_hash() -> void:
	var games: Array[Main] = []
	var throws := []
	for seat in 2:
		var game: Main = add(self, preload("res://main.tscn").instantiate(), "Main")
		game.world.input_needed.connect(func(input: FixstepInput) -> void:
			input.press("left" if seat == 1 else "right")
			for action: String in ["jump", "throw"] if game.world.get_tick() % 50 > 40 else []:
				input.press(action)
		)
		game.world.spawned.connect(throws.append)
		games.append(game)
	var host := games[0].session
	host.bind_address = "127.0.0.1"
	host.ticks = 300
	host.input_delay = 0
	games[0].address.text = "127.0.0.1:0"
	games[0]._on_host_pressed()
	games[1].address.text = "127.0.0.1:%d" % host.get_port()
	games[1].token.text = games[0].token.text
	games[1]._on_join_pressed()
	for game in games:
		await until(func() -> bool: return game.session.status >= FixstepSession.Status.FINISHED)
	await frames()
	equal([games[1].world.get_tick(), games[1].world.get_hash()], [300, games[0].world.get_hash()])
	equal(games[1].score.text, games[0].score.text)
	check(games[1].heroes[0].coins > 0 and throws.size() > 0 and games[1].session.get_rollback_count() > 0)
