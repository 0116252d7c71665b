extends Node2D
## Pool against the computer. Any ball scores a point, and a player who scores goes on.

const Ball := preload("ball.gd")
const BALL := preload("ball.tscn")
const HARDEST := 2600 * Fix.ONE
const COMPUTER := 1

var points: Array[int] = [0, 0]
var player := 0
var is_rolling := false
var has_scored := false

@onready var world: FixstepWorld2D = get_parent()
@onready var table: FixstepTable2D = $"../Table"
@onready var cue_ball: Ball = $"../CueBall"
@onready var score: Label = %Score


func _fixstep_state() -> PackedStringArray:
	return ["points", "player", "is_rolling", "has_scored"]


func _fixstep_process() -> void:
	if world.get_tick() == 0:
		var rack := table.get_rack()
		for index in rack.size():
			(world.spawn(BALL, rack[index]) as Ball).number = index + 1
	elif not world.is_settled():
		is_rolling = true
	elif is_rolling:
		_end_turn()


func _fixstep_event(event: FixstepEvent) -> void:
	if event.type == FixstepEvent.Type.POCKETED and event.b != cue_ball:
		points[player] += 1
		has_scored = true
		world.despawn(event.b)


func _end_turn() -> void:
	if not has_scored or not cue_ball.enabled:
		player = 1 - player
	if not cue_ball.enabled:
		var spot := table.get_spots()[0]
		while not world.query().nearest(spot, 12 * Fix.ONE).is_empty():
			spot = spot.plus(FixVec2.of(4, 0))
		cue_ball.place(spot)
	is_rolling = false
	has_scored = false


func can_shoot() -> bool:
	return not is_rolling and world.is_settled() and world.input.commands.is_empty() and points[0] + points[1] < 15


## The computer tries a stroke in every second degree, on copies of the world.
func find_shot() -> FixstepShot:
	var candidates: Array[FixstepShot] = []
	for degrees in range(0, 360, 2):
		candidates.append(FixstepShot.stroke(cue_ball, 1000 * Fix.ONE, Fix.from_degrees(degrees * Fix.ONE)))
	return world.shots().search(candidates, _score)


func _score(outcome: FixstepShots.Outcome) -> int:
	var total := 0
	for event in outcome.events:
		if event.type == FixstepEvent.Type.POCKETED:
			total += -150 if event.b == cue_ball else 100
	return total + mini(outcome.events.size(), 49)


## Toward the mouse, and the harder the further off that is.
func _aimed_shot() -> FixstepShot:
	var way := FixVec2.from_vector2(world.get_local_mouse_position()).minus(cue_ball.get_exact_position())
	return FixstepShot.stroke(cue_ball, clampi(4 * way.length(), 50 * Fix.ONE, HARDEST), way.angle())


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT and can_shoot() and player != COMPUTER:
		world.input.shoot(_aimed_shot())
	elif event.is_action_pressed("ui_cancel"):
		get_tree().reload_current_scene()


func _process(_delta: float) -> void:
	if player == COMPUTER and can_shoot():
		world.input.shoot(find_shot())
	var hint := "Point and click: further is harder." if player != COMPUTER else "The computer's turn."
	if points[0] + points[1] == 15:
		hint = "Esc starts again."
	score.text = "You %d : %d Computer      %s" % [points[0], points[1], hint]
	queue_redraw()


func _draw() -> void:
	if can_shoot() and player != COMPUTER:
		var shots := world.shots()
		shots.max_ticks = 30
		var lines := shots.predict(_aimed_shot())
		for key in lines:
			if lines[key].size() > 1:
				draw_polyline(lines[key], Color(1, 1, 1, 0.7 if key == cue_ball.get_key() else 0.2), 1, true)
