@tool
class_name Fix
extends RefCounted
## Arithmetic on exact numbers, which are [int]s that count steps of 2^-32.
##
## Add, subtract and compare them as they are, and multiply them by plain whole numbers: [code]300 * Fix.ONE[/code].
## Use [method mul] and [method div] for two of them. [FixstepNative] has more, such as [code]tan[/code].

const ONE: int = 1 << 32
const HALF: int = 1 << 31
## Pi.
const HALF_TURN: int = 13493037705


static func from_int(whole: int) -> int:
	return FixstepNative.ratio(whole, 1)


static func ratio(numerator: int, denominator: int) -> int:
	return FixstepNative.ratio(numerator, denominator)


## Decimal text, such as "0.85".
static func parse(text: String) -> int:
	var value := FixstepNative.parse_fixed(text)
	if not FixstepNative.last_error().is_empty():
		push_error("Fix.parse: ", FixstepNative.last_error())
	return value


## For inputs, such as the mouse. A float that was computed may differ between machines, so keep it out of the rules.
static func from_float(value: float) -> int:
	return FixstepNative.from_double(value)


## The decimal that was typed for a coordinate of a [Vector2]: 0.1, and not the float that is nearest to it.
static func typed(value: float) -> int:
	var power := 1
	while power <= 1_000_000 and absf(value) < 1e9:
		var digits := roundi(value * power)
		if Vector2(float(digits) / power, 0).x == value:
			return ratio(digits, power)
		power *= 10
	return from_float(value)


## The angle that was typed for a node's rotation, to a thousandth of a degree.
static func typed_angle(radians: float) -> int:
	return from_degrees(ratio(roundi(rad_to_deg(radians) * 1000), 1000))


static func from_degrees(degrees: int) -> int:
	return div(mul(degrees, HALF_TURN), 180 * ONE)


## Rounds down.
static func to_int(value: int) -> int:
	return value >> 32


static func to_float(value: int) -> float:
	return float(value) / ONE


static func to_text(value: int) -> String:
	return FixstepNative.format_fixed(value)


static func mul(a: int, b: int) -> int:
	return FixstepNative.mul(a, b)


static func div(a: int, b: int) -> int:
	return FixstepNative.div(a, b)


static func root(value: int) -> int:
	return FixstepNative.sqrt(value)


static func sine(angle: int) -> int:
	return FixstepNative.sin(angle)


static func cosine(angle: int) -> int:
	return FixstepNative.cos(angle)
