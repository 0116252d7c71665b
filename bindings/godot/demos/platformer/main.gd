extends Node2D
## The lobby and the score. Nothing here changes the game.

const Hero := preload("hero.gd")

@onready var world: FixstepWorld2D = $World
@onready var session: FixstepSession = $World/Session
@onready var heroes: Array[Hero] = [$World/Blue, $World/Red]
@onready var lobby: Control = %Lobby
@onready var address: LineEdit = %Address
@onready var token: LineEdit = %Token
@onready var message: Label = %Message
@onready var score: Label = %Score


func _process(_delta: float) -> void:
	score.text = "Blue %d : %d Red" % [heroes[0].coins, heroes[1].coins]
	if session.status == FixstepSession.Status.PLAYING:
		message.text = "Ping %d ms, %d rollbacks" % [session.get_ping_ms(), session.get_rollback_count()]


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_cancel"):
		get_tree().reload_current_scene()


func _on_practice_pressed() -> void:
	lobby.hide()
	world.auto_step = true


func _on_host_pressed() -> void:
	if session.host(address.text.get_slice(":", 1).to_int()) == OK:
		token.text = session.get_token(1)
		message.text = "Send your address and the token to the other player."


func _on_join_pressed() -> void:
	if session.join(address.text, token.text) == OK:
		message.text = "Joining..."


func _on_session_started() -> void:
	lobby.hide()


func _on_session_finished() -> void:
	message.text = "Time is up. Esc starts again."


func _on_session_failed(reason: String) -> void:
	message.text = reason
	lobby.show()
