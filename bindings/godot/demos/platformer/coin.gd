@warning_ignore("missing_tool")
extends FixstepSensor2D

const Hero := preload("hero.gd")


func _fixstep_event(event: FixstepEvent) -> void:
	var hero := event.b as Hero
	if hero and event.type == FixstepEvent.Type.SENSOR_ENTER:
		hero.coins += 1
		world.despawn(self)


func _on_object_entered(other: FixstepObject2D, event: FixstepEvent) -> void:
	if event.is_first and other is Hero:
		var sparkle := Label.new()
		sparkle.text = "+1"
		sparkle.position = position
		world.add_child(sparkle)
		var tween := sparkle.create_tween()
		tween.tween_property(sparkle, "position:y", position.y - 50, 0.5)
		tween.tween_callback(sparkle.queue_free)
