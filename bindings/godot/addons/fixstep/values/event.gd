@tool
class_name FixstepEvent
extends RefCounted
## Something that happened in a tick.

enum Type {
	CONTACT_BEGIN = FixstepNative.EVENT_CONTACT_BEGIN,
	CONTACT_END = FixstepNative.EVENT_CONTACT_END,
	SENSOR_ENTER = FixstepNative.EVENT_SENSOR_ENTER,
	SENSOR_EXIT = FixstepNative.EVENT_SENSOR_EXIT,
	BOUNDS_EXIT = FixstepNative.EVENT_BOUNDS_EXIT,
	JOINT_BREAK = FixstepNative.EVENT_JOINT_BREAK,
	HIT = FixstepNative.EVENT_HIT,
	POCKETED = FixstepNative.EVENT_POCKETED,
}

## The library packs each event into this many words. The first six tell it from the others of its tick.
const WORDS: int = 15
const IDENTIFYING_WORDS: int = 6
const JOINT_WORD: int = 5

var type: Type
## The world's tick count after the step.
var tick: int
## False if the tick was played on a guess of another player's input, so that a rollback may undo it.
var is_confirmed := true
## False if this confirms an event that was signalled before as a prediction. Play a sound only if it is true.
var is_first := true
## The sensor, the pocket, the ejected body, or else the older one. Null if the body has no node.
var a: FixstepObject2D
## The other, if there is one.
var b: FixstepObject2D
var key_a: int
var key_b: int
## See [method FixstepObject2D.get_shape_node].
var shape_a: int
var shape_b: int
var tag_a: int
var tag_b: int
## The joint that broke.
var joint: FixstepJoint2D
## The handle of one that has no node.
var joint_handle: int
## When in the tick, from 0 to [constant Fix.ONE].
var time: int
var point: FixVec2
## From [member a] to [member b].
var normal: FixVec2
var closing_speed: int
var impulse: int


func _init(words: PackedInt64Array, first: int) -> void:
	type = words[first] as Type
	key_a = words[first + 1]
	shape_a = words[first + 2]
	key_b = words[first + 3]
	shape_b = words[first + 4]
	joint_handle = words[first + JOINT_WORD]
	tag_a = words[first + 6]
	tag_b = words[first + 7]
	time = words[first + 8]
	point = FixVec2.new(words[first + 9], -words[first + 10])
	normal = FixVec2.new(words[first + 11], -words[first + 12])
	closing_speed = words[first + 13]
	impulse = words[first + 14]


## The one of [member a] and [member b] that [param own] is not.
func other_than(own: FixstepObject2D) -> FixstepObject2D:
	return b if a == own else a
