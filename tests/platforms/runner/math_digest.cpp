#include <utility>
#include <vector>

#include "fixstep/decimal.hpp"
#include "fixstep/random.hpp"
#include "math/unit.hpp"
#include "runner.hpp"

namespace fixstep::platform {
namespace {

using Samples = std::vector<std::pair<Fixed, Fixed>>;

/// Zero, the ends of the range, the ties of a product and the turning points of the trigonometry, with their neighbors.
std::vector<Fixed> edge_values() {
  std::vector<Fixed> values{0};
  for (const Fixed edge : {Fixed::from_raw(2), Fixed::from_raw(1 << 16), Fixed::ratio(1, 2), Fixed{1}, half_pi, pi,
                           Fixed{46341}, Fixed{1 << 30}, Fixed::max() - Fixed::epsilon()}) {
    for (const Fixed value : {edge - Fixed::epsilon(), edge, edge + Fixed::epsilon()}) {
      values.insert(values.end(), {value, -value});
    }
  }
  return values;
}

/// Every pair of edge values, and seeded pairs of every magnitude.
Samples sample_pairs() {
  Samples pairs;
  const std::vector<Fixed> edges = edge_values();
  for (const Fixed a : edges) {
    for (const Fixed b : edges) pairs.emplace_back(a, b);
  }
  Random random{1};
  const auto next = [&] {
    const auto bits = static_cast<int64_t>(random.next_bits());
    return Fixed::from_raw(bits >> random.next_int(0, 62));
  };
  for (int count = 0; count < 4000; ++count) {
    const Fixed first = next();
    pairs.emplace_back(first, next());
  }
  return pairs;
}

void add_arithmetic(Digest& digest, Fixed a, Fixed b) {
  for (const Fixed value : {a + b, a - b, a * b, a / b, floor(a), ceil(a), round(a), lerp(a, b, a - b), sqrt(a)}) {
    digest.add(value);
  }
  digest.add_raw(a.to_int());
}

void add_trigonometry(Digest& digest, Fixed a, Fixed b) {
  for (const Fixed value : {sin(a), cos(a), tan(a), asin(a), acos(a), atan(a), atan2(a, b)}) digest.add(value);
}

void add_powers(Digest& digest, Fixed a, Fixed b) {
  for (const Fixed value : {exp(a), log(a), pow(a, b), pow(a, round(b))}) digest.add(value);
}

void add_vectors(Digest& digest, Fixed a, Fixed b) {
  const Vec2 v{a, b};
  const Vec2 turned = Rotation::from_angle(b).rotate(v);
  for (const Vec2 value : {turned, normalize(v)}) digest.add(value);
  for (const Fixed value : {length(v), dot(v, turned), cross(v, turned)}) digest.add(value);
}

void add_text(Digest& digest, Fixed a, Fixed b) {
  const std::string text = to_string(a);
  digest.add_bytes(text);
  digest.add(parse_fixed(text));
  digest.add(try_parse_fixed(text + "5e" + std::to_string(b.raw() % 12)).value_or(0));
}

/// A game's floats come in and go out through these, also under -ffast-math.
void add_conversions(Digest& digest, Fixed a, Fixed /*b*/) {
  digest.add_bits(std::bit_cast<uint64_t>(a.to_double()));
  digest.add_bits(std::bit_cast<uint32_t>(a.to_float()));
  digest.add(Fixed::from_double(a.to_double()));
  digest.add(Fixed::from_double(a.to_double() / 4));
}

void add_random(Digest& digest, Fixed a, Fixed b) {
  Random random{static_cast<uint64_t>((a - b).raw())};
  digest.add_raw(random.next_int(min(a, b).raw(), max(a, b).raw()));
  digest.add(random.next_fixed(min(a, b), max(a, b)));
  digest.add(random.next_unit_vector());
}

/// It does not saturate, so the samples are first brought into the operating range.
void add_engine_arithmetic(Digest& digest, Fixed a, Fixed b) {
  constexpr int64_t range = int64_t{1} << 56;
  const detail::Vec v{a.raw() % range, b.raw() % range};
  const detail::Polar heading = detail::polar(v);
  const detail::Unit rotation = detail::rotation_of(v.y);
  const detail::Vec turned = detail::cut_to_length(detail::rotate(rotation, v), detail::abs64(v.x));
  const int64_t divisor = detail::abs64(v.y) + 1;
  for (const int64_t value : {heading.direction.x, heading.direction.y, heading.length, rotation.x, rotation.y,
                              turned.x, turned.y, detail::length(v), detail::quotient(v.x, divisor, 32),
                              detail::wide_quotient(detail::cross_wide(v, turned), detail::square(divisor), 48)}) {
    digest.add_raw(value);
  }
}

}  // namespace

void digest_math() {
  const Samples samples = sample_pairs();
  const auto digest_of = [&](const char* name, void (*add)(Digest&, Fixed, Fixed)) {
    Digest digest;
    for (const auto& [a, b] : samples) add(digest, a, b);
    say(name, digest.text());
  };
  digest_of("arithmetic", add_arithmetic);
  digest_of("trigonometry", add_trigonometry);
  digest_of("powers", add_powers);
  digest_of("vectors", add_vectors);
  digest_of("decimal text", add_text);
  digest_of("float conversions", add_conversions);
  digest_of("random numbers", add_random);
  digest_of("the engine's arithmetic", add_engine_arithmetic);
}

}  // namespace fixstep::platform
