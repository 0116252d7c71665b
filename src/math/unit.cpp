#include "math/unit.hpp"

#include <utility>

namespace fixstep::detail {
namespace {

constexpr uint32_t whole_root(uint64_t value) {
  uint64_t result = 0;
  for (uint64_t bit = uint64_t{1} << 31; bit != 0; bit >>= 1) {
    if ((result | bit) * (result | bit) <= value) result |= bit;
  }
  return static_cast<uint32_t>(result);
}

constexpr std::array<uint32_t, 193> make_inverse_roots() {
  std::array<uint32_t, 193> table{};
  for (uint32_t row = 0; row < table.size(); ++row) table[row] = whole_root(UINT64_MAX / (row + 64) * 64);
  return table;
}

/// Sums the first terms of the series of cosine and sine, for an angle in Q2.62.
constexpr Unit series(int64_t angle, int terms) {
  Unit sum{0, 0};
  int64_t term = unit_one;
  for (int power = 0; power < terms; ++power) {
    (power % 2 == 0 ? sum.x : sum.y) += power % 4 < 2 ? term : -term;
    term = portion(term, angle) / (power + 1);
  }
  return sum;
}

constexpr int table_bits = 6;
constexpr size_t rows_per_radian = size_t{1} << table_bits;
constexpr Unit one_radian = series(unit_one, 24);

constexpr Unit rotation_of_row(size_t row) {
  if (row >= rows_per_radian) return rotate(one_radian, rotation_of_row(row - rows_per_radian));
  return series(static_cast<int64_t>(row) << (unit_bits - table_bits), 24);
}

/// A constant for each row, since the whole table would pass MSVC's limit on the steps of one constant expression.
template <size_t Row>
constexpr Unit row_rotation = rotation_of_row(Row);

template <size_t... Rows>
constexpr std::array<Unit, sizeof...(Rows)> make_rotations(std::index_sequence<Rows...> /*rows*/) {
  return {row_rotation<Rows>...};
}

/// The rotations by multiples of 1/64 radian, to just past a half turn.
constexpr auto rotation_table = make_rotations(std::make_index_sequence<203>{});

}  // namespace

constinit const std::array<uint32_t, 193> inverse_root_table = make_inverse_roots();

Vec cut_to_length(Vec v, int64_t limit) { return square(v) <= square(limit) ? v : along(polar(v).direction, limit); }

int64_t wrap_far_angle(int64_t angle) {
  const int64_t rest = angle % (2 * half_turn);
  if (abs64(rest) <= half_turn) return rest;
  return rest < 0 ? rest + 2 * half_turn : rest - 2 * half_turn;
}

Unit rotation_of(int64_t angle) {
  if (angle == 0) return {};
  const int64_t wrapped = wrap_angle(angle);
  const int64_t row = shift_round(abs64(wrapped), 32 - table_bits);
  const int64_t x = (abs64(wrapped) - (row << (32 - table_bits))) * (int64_t{1} << 30);
  const auto times = [](int64_t a, int64_t b) { return static_cast<int64_t>(mul_wide(a, b) >> unit_bits); };
  const int64_t x2 = times(x, x);
  const int64_t cosine = unit_one - times(x2, unit_one / 2 - times(x2, unit_one / 24 - x2 / 720));
  const int64_t sine = x - times(times(x, x2), unit_one / 6 - times(x2, unit_one / 120 - x2 / 5040));
  const Unit turned = rotate(rotation_table[static_cast<size_t>(row)], Unit{cosine, sine});
  return wrapped < 0 ? inverse(turned) : turned;
}

}  // namespace fixstep::detail
