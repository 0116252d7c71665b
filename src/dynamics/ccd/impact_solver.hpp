#pragma once

#include <span>
#include <vector>

#include "dynamics/step/motions.hpp"

namespace fixstep::detail {

/// One direction at one point of a contact between two members of a group.
///
/// Its impulse is kept as the relative speed that it gives the two centers, so that masses enter only as ratios.
struct ImpactRow {
  uint32_t a = 0;  ///< Members.
  uint32_t b = 0;
  Unit direction;
  int64_t lever_a = 0;
  int64_t lever_b = 0;
  int64_t share_a = 0;  ///< Q2.62.
  int64_t share_b = 0;
  int64_t spin_gain_a = 0;  ///< The spin that the body gains for each unit of its share of the impulse.
  int64_t spin_gain_b = 0;
  int64_t mass = 0;       ///< The impulse that changes the row's own speed by one; Q2.62.
  int64_t pair_mass = 0;  ///< The reduced mass.
  int64_t restitution = 0;
  int64_t surface_speed = 0;  ///< What belts add to the speed of b against a; or minus the least speed to part at.
  int64_t closing = 0;
  int64_t impulse = 0;
  bool two_way = false;  ///< A joint's lock, which may pull as well as push.
  /// For friction: its coefficient, and the rows that limit it.
  int64_t friction = 0;
  Run normals{};
};

ImpactRow make_row(uint32_t a, const Archetype& archetype_a, int64_t lever_a, uint32_t b, const Archetype& archetype_b,
                   int64_t lever_b, Unit direction);

/// A row that holds the angle between two bodies. Its speed is that of b's spin over a's, or else the reverse.
ImpactRow make_turning_row(uint32_t a, const Archetype& archetype_a, uint32_t b, const Archetype& archetype_b,
                           bool forward);
/// A row that keeps a body's center from moving along an axis. `ground` is a member that stands still.
ImpactRow make_lock_row(uint32_t a, const Archetype& archetype, uint32_t ground, Unit axis);

/// Whether `narrow<32>` gives a product with two bits to spare, so that nothing need saturate.
FIXSTEP_HOT bool is_short(Int128 product) { return (high_half(static_cast<UInt128>(product)) + (1U << 29)) >> 30 == 0; }

inline int64_t closing_of(const ImpactRow& row, const Twist& a, const Twist& b) {
  const int64_t linear = dot(a.linear - b.linear, row.direction);
  if ((row.lever_a | row.lever_b) == 0) return linear;
  const Int128 turning = mul_wide(a.angular, row.lever_a) - mul_wide(b.angular, row.lever_b);
  return linear +
         clamp_abs(is_short(turning) ? narrow<32>(turning) : saturate(round_shift(turning, 32)), int64_t{1} << 54);
}

void apply_impulse(const ImpactRow& row, int64_t impulse, Twist& a, Twist& b);

/// Solves contacts that happen in one instant. All its sums are exact, so the order of the rows affects nothing.
/// Whether or not it converges, it adds no energy, and with restitution 1 it takes none.
class ImpactSolver {
 public:
  /// Newton's law: each row that closes leaves at its restitution times that speed, unless others part it faster.
  void solve_normals(std::span<ImpactRow> rows, std::span<Twist> members);
  /// Coulomb's law: each row is slowed as far as the impulses of its `normals` allow.
  void solve_friction(std::span<ImpactRow> rows, std::span<const ImpactRow> normals, std::span<Twist> members);
  /// Both laws at once, for bodies that joints and other contacts back: friction must act through those too.
  void solve_backed(std::span<ImpactRow> rows, std::span<Twist> members);

 private:
  struct Work {
    int64_t target;
    int64_t residual;
    int64_t search_direction;
    int64_t response;
    int64_t weight;
    int64_t least;  ///< The bounds of the impulse.
    int64_t most;
    int64_t descent = 0;  ///< The impulse that would clear its residual if it were alone; 0 if a bound is in the way.
  };

  int start(std::span<ImpactRow> rows);
  void respond(std::span<const ImpactRow> rows, size_t member_count);
  [[nodiscard]] int64_t step_to_bound(std::span<const ImpactRow> rows, int64_t longest) const;
  void conjugate_gradients(std::span<ImpactRow> rows, size_t member_count, size_t iterations, int64_t tolerance);
  void finish(std::span<ImpactRow> rows, std::span<Twist> members, int shift);

  std::vector<Work> work_;
  std::vector<Twist> changes_;
};

}  // namespace fixstep::detail
