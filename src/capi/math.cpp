#include <array>

#include "capi/values.hpp"
#include "fixstep/checkpoint.hpp"
#include "fixstep/decimal.hpp"
#include "fixstep/random.hpp"

namespace fixstep::detail::capi {
namespace {

/// Draws from a copy of the generator, so that a failed call does not advance it.
template <class T, class Draw>
fxs_status draw_random(uint64_t* state, T* out, Draw draw) {
  return guarded([&] {
    Random random{required(state, "state")};
    required(out, "out") = draw(random);
    *state = random.state();
  });
}

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_fixed fxs_add(fxs_fixed a, fxs_fixed b) { return to_c(from_c(a) + from_c(b)); }
fxs_fixed fxs_sub(fxs_fixed a, fxs_fixed b) { return to_c(from_c(a) - from_c(b)); }
fxs_fixed fxs_mul(fxs_fixed a, fxs_fixed b) { return to_c(from_c(a) * from_c(b)); }
fxs_fixed fxs_div(fxs_fixed a, fxs_fixed b) { return to_c(from_c(a) / from_c(b)); }
fxs_fixed fxs_ratio(int64_t numerator, int64_t denominator) { return to_c(Fixed::ratio(numerator, denominator)); }
fxs_fixed fxs_lerp(fxs_fixed a, fxs_fixed b, fxs_fixed t) { return to_c(lerp(from_c(a), from_c(b), from_c(t))); }
fxs_fixed fxs_floor(fxs_fixed x) { return to_c(floor(from_c(x))); }
fxs_fixed fxs_ceil(fxs_fixed x) { return to_c(ceil(from_c(x))); }
fxs_fixed fxs_round(fxs_fixed x) { return to_c(round(from_c(x))); }
fxs_fixed fxs_sqrt(fxs_fixed x) { return to_c(sqrt(from_c(x))); }
fxs_fixed fxs_sin(fxs_fixed angle) { return to_c(sin(from_c(angle))); }
fxs_fixed fxs_cos(fxs_fixed angle) { return to_c(cos(from_c(angle))); }
fxs_fixed fxs_tan(fxs_fixed angle) { return to_c(tan(from_c(angle))); }
fxs_fixed fxs_asin(fxs_fixed x) { return to_c(asin(from_c(x))); }
fxs_fixed fxs_acos(fxs_fixed x) { return to_c(acos(from_c(x))); }
fxs_fixed fxs_atan(fxs_fixed x) { return to_c(atan(from_c(x))); }
fxs_fixed fxs_exp(fxs_fixed x) { return to_c(exp(from_c(x))); }
fxs_fixed fxs_log(fxs_fixed x) { return to_c(log(from_c(x))); }
fxs_fixed fxs_atan2(fxs_fixed y, fxs_fixed x) { return to_c(atan2(from_c(y), from_c(x))); }
fxs_fixed fxs_pow(fxs_fixed base, fxs_fixed exponent) { return to_c(pow(from_c(base), from_c(exponent))); }
fxs_fixed fxs_length(fxs_fixed x, fxs_fixed y) { return to_c(length({from_c(x), from_c(y)})); }
fxs_fixed fxs_from_double(double value) { return to_c(Fixed::from_double(value)); }
double fxs_to_double(fxs_fixed value) { return from_c(value).to_double(); }

fxs_fixed fxs_dot(fxs_fixed ax, fxs_fixed ay, fxs_fixed bx, fxs_fixed by) {
  return to_c(dot({from_c(ax), from_c(ay)}, {from_c(bx), from_c(by)}));
}

fxs_fixed fxs_cross(fxs_fixed ax, fxs_fixed ay, fxs_fixed bx, fxs_fixed by) {
  return to_c(cross({from_c(ax), from_c(ay)}, {from_c(bx), from_c(by)}));
}

fxs_status fxs_normalize(fxs_fixed x, fxs_fixed y, fxs_vec2* out) {
  return guarded([&] { required(out, "out") = to_c(normalize({from_c(x), from_c(y)})); });
}

fxs_status fxs_rotate(fxs_fixed x, fxs_fixed y, fxs_fixed angle, fxs_vec2* out) {
  return guarded([&] {
    required(out, "out") = to_c(Rotation::from_angle(from_c(angle)).rotate({from_c(x), from_c(y)}));
  });
}

fxs_status fxs_parse_fixed(const char* text, fxs_fixed* out) {
  return guarded([&] { required(out, "out") = to_c(parse_fixed(&required(text, "text"))); });
}

fxs_status fxs_format_fixed(fxs_fixed value, char* out, size_t capacity) {
  static_assert(FXS_FIXED_CHARS == max_fixed_chars + 1);
  return guarded([&] {
    required(out, "out");
    std::array<char, FXS_FIXED_CHARS> text{};
    const auto size = static_cast<size_t>(to_chars(text.data(), &text.back(), from_c(value)).ptr - text.data()) + 1;
    if (capacity < size) throw Error(ErrorCode::OutOfRange, "capacity", "must be at least " + std::to_string(size));
    std::memcpy(out, text.data(), size);
  });
}

fxs_status fxs_random_bits(uint64_t* state, uint64_t* out) {
  return draw_random(state, out, [](Random& random) { return random.next_bits(); });
}

fxs_status fxs_random_int(uint64_t* state, int64_t low, int64_t high, int64_t* out) {
  return draw_random(state, out, [&](Random& random) { return random.next_int(low, high); });
}

fxs_status fxs_random_fixed(uint64_t* state, fxs_fixed low, fxs_fixed high, fxs_fixed* out) {
  return draw_random(state, out, [&](Random& random) { return to_c(random.next_fixed(from_c(low), from_c(high))); });
}

fxs_status fxs_random_unit_vector(uint64_t* state, fxs_vec2* out) {
  return draw_random(state, out, [](Random& random) { return to_c(random.next_unit_vector()); });
}

fxs_status fxs_hash_bytes(const void* bytes, size_t size, uint64_t* out) {
  return guarded([&] { required(out, "out") = hash_bytes(bytes_in(bytes, size)); });
}
