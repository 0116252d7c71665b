#include "dynamics/ccd/impact_solver.hpp"

#include "dynamics/collide/material.hpp"

namespace fixstep::detail {
namespace {

/// A group is solved with its fastest row scaled to this many bits, which leaves room for light bodies between heavy.
constexpr int working_bits = 36;
constexpr int64_t largest_value = int64_t{1} << 54;
constexpr int64_t largest_step = int64_t{1} << 50;
constexpr size_t most_iterations = 32;
/// A blow takes an iteration to pass each link of a chain.
constexpr size_t most_backed_iterations = 128;
/// The residuals at which to stop, at the working scale. The contact solver mends what a backed impact leaves.
constexpr int64_t fine_residual = 256;
constexpr int64_t backed_residual = int64_t{1} << (working_bits - 12);

int64_t bounded(Int128 value) { return clamp_abs(saturate(value), largest_value); }
/// value + a * b, bounded.
FIXSTEP_HOT int64_t bounded_sum(int64_t value, int64_t a, int64_t b) {
  const Int128 product = mul_wide(a, b);
  if (!is_short(product)) [[unlikely]]
    return bounded(value + round_shift(product, 32));
  return clamp_abs(value + narrow<32>(product), largest_value);
}
int64_t scaled(int64_t value, int shift) {
  return shift >= 0 ? value * (int64_t{1} << shift) : shift_round(value, -shift);
}

int64_t target_of(const ImpactRow& row) {
  return row.closing + mul(std::max<int64_t>(row.closing, 0), row.restitution);
}

/// By how many bits the impulses must be scaled down for their response not to saturate. A light body that is wedged
/// against a heavy one takes huge impulses, and a saturated spin would hide the energy that they add.
int spare_bits(std::span<const ImpactRow> rows) {
  int64_t impulses = 0;
  int64_t spin_gains = Fixed::raw_one;
  int64_t levers = Fixed::raw_one;
  for (const ImpactRow& row : rows) {
    impulses += abs64(row.impulse) >> 16;
    spin_gains |= abs64(row.spin_gain_a) | abs64(row.spin_gain_b);
    levers |= abs64(row.lever_a) | abs64(row.lever_b);
  }
  const int gain_bits =
      std::max(bits_of(spin_gains), std::min(bits_of(spin_gains) + bits_of(levers) - 32, 32 + 13)) - 32;
  return std::max(bits_of(impulses) + 16 + gain_bits - 54, 0);
}

void measure(std::span<ImpactRow> rows, std::span<const Twist> members) {
  for (ImpactRow& row : rows) row.closing = closing_of(row, members[row.a], members[row.b]) - row.surface_speed;
}

}  // namespace

void apply_impulse(const ImpactRow& row, int64_t impulse, Twist& a, Twist& b) {
  const auto push = [&](Twist& body, int64_t signed_impulse, int64_t share, int64_t spin_gain) {
    if (share == 0) return;
    const int64_t part = portion(signed_impulse, share);
    body.linear += along(row.direction, part);
    if (spin_gain != 0) body.angular += bounded_sum(0, part, spin_gain);
  };
  push(a, -impulse, row.share_a, row.spin_gain_a);
  push(b, impulse, row.share_b, row.spin_gain_b);
}

ImpactRow make_row(uint32_t a, const Archetype& archetype_a, int64_t lever_a, uint32_t b, const Archetype& archetype_b,
                   int64_t lever_b, Unit direction) {
  FIXSTEP_ASSERT(yields(archetype_a.motion_type) || yields(archetype_b.motion_type));
  ImpactRow row{
      a, b, direction, lever_a, lever_b, share_of(archetype_a, archetype_b), share_of(archetype_b, archetype_a)};
  int64_t turning = 0;
  const auto spin_gain_of = [&](const Archetype& archetype, int64_t lever, int64_t share) -> int64_t {
    if (lever == 0 || archetype.gyration == 0) return 0;
    const int64_t gain = scale<48>(scale<48>(lever, archetype.inverse_spin_radius), archetype.inverse_spin_radius);
    turning += portion(mul(gain, lever), share);
    return gain;
  };
  row.spin_gain_a = spin_gain_of(archetype_a, lever_a, row.share_a);
  row.spin_gain_b = spin_gain_of(archetype_b, lever_b, row.share_b);
  row.mass = turning == 0 ? unit_one : quotient(Fixed::raw_one, Fixed::raw_one + turning, unit_bits);
  row.pair_mass = reduced_mass(archetype_a, archetype_b);
  return row;
}

ImpactRow make_turning_row(uint32_t a, const Archetype& archetype_a, uint32_t b, const Archetype& archetype_b,
                           bool forward) {
  // This lever makes the row as easy to move as one through the centers.
  const auto inverse_radius = [](const Archetype& body, const Archetype& other) {
    return body.gyration == 0 ? 0 : portion(body.inverse_spin_radius, root(mul_wide(share_of(body, other), unit_one)));
  };
  const int64_t inverse = length({inverse_radius(archetype_a, archetype_b), inverse_radius(archetype_b, archetype_a)});
  if (inverse == 0) return {a, b, {0, 0}};
  const int64_t radius = std::min(quotient(Fixed::raw_one, inverse, 48), limits::max_size.raw());
  const int64_t lever = forward ? radius : -radius;
  ImpactRow row = make_row(a, archetype_a, lever, b, archetype_b, lever, {0, 0});
  row.mass = unit_one;
  return row;
}

ImpactRow make_lock_row(uint32_t a, const Archetype& archetype, uint32_t ground, Unit axis) {
  ImpactRow row{a, ground, axis, 0, 0, unit_one};
  row.mass = unit_one;
  row.pair_mass = archetype.mass;
  row.two_way = true;
  return row;
}

/// Returns the shift to the working scale.
int ImpactSolver::start(std::span<ImpactRow> rows) {
  int64_t fastest = 0;
  int64_t heaviest = 0;
  for (const ImpactRow& row : rows) {
    fastest = std::max(fastest, abs64(row.closing));
    heaviest = std::max(heaviest, row.pair_mass);
  }
  const int shift = working_bits - bits_of(fastest);
  work_.resize(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    const int64_t target = scaled(target_of(rows[i]), shift);
    // Friction has no room until the normal impulses are known.
    const int64_t most = rows[i].friction == 0 ? INT64_MAX / 2 : 0;
    work_[i] = {target, target, 0, 0, rows[i].pair_mass << (unit_bits - bits_of(heaviest)), rows[i].two_way ? -most : 0,
                most};
    rows[i].impulse = 0;
  }
  return shift;
}

/// How much each row's closing falls if every row takes its search direction as an impulse.
void ImpactSolver::respond(std::span<const ImpactRow> rows, size_t member_count) {
  if (changes_.size() < member_count) changes_.resize(member_count);
  for (const ImpactRow& row : rows) changes_[row.a] = changes_[row.b] = {};
  for (size_t i = 0; i < rows.size(); ++i) {
    if (work_[i].search_direction != 0)
      apply_impulse(rows[i], work_[i].search_direction, changes_[rows[i].a], changes_[rows[i].b]);
  }
  for (size_t i = 0; i < rows.size(); ++i)
    work_[i].response = -closing_of(rows[i], changes_[rows[i].a], changes_[rows[i].b]);
}

/// The step along the search direction that first takes an impulse past its bound, or `longest` if that is less.
int64_t ImpactSolver::step_to_bound(std::span<const ImpactRow> rows, int64_t longest) const {
  for (size_t i = 0; i < rows.size(); ++i) {
    const int64_t direction = work_[i].search_direction;
    const int64_t bound = direction < 0 ? work_[i].least : work_[i].most;
    if (direction == 0 || abs64(bound) > largest_value) continue;
    const int64_t room = abs64(bound - rows[i].impulse);
    // Most rows are far from their bounds, which a product shows without dividing.
    if (mul_wide(room, Fixed::raw_one) >= mul_wide(longest + 1, abs64(direction))) continue;
    longest = std::min(longest - 1, quotient(room, abs64(direction), 32)) + 1;
  }
  return longest;
}

// Conjugate gradients on the rows that are free to push, weighted by mass. It restarts whenever a row's impulse reaches
// a bound. Unlike Gauss-Seidel, it passes a heavy body's impulse through a light body in a few steps.
void ImpactSolver::conjugate_gradients(std::span<ImpactRow> rows, size_t member_count, size_t iterations,
                                       int64_t tolerance) {
  Int128 previous = 0;
  for (size_t iteration = 0; iteration < iterations; ++iteration) {
    Int128 current = 0;
    int64_t worst = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
      Work& work = work_[i];
      const bool free = work.residual > 0 ? rows[i].impulse < work.most : rows[i].impulse > work.least;
      work.descent = free ? portion(work.residual, rows[i].mass) : 0;
      if (!free) continue;
      current += mul_wide(portion(work.descent, work.weight), work.residual);
      worst = std::max(worst, abs64(work.descent));
    }
    if (worst < tolerance || current <= 0) return;
    const int64_t beta = previous == 0 ? 0 : std::min(wide_quotient(current, previous, 32), int64_t{1} << 48);
    for (size_t i = 0; i < rows.size(); ++i) {
      Work& work = work_[i];
      const int64_t search_direction = work.descent + (beta == 0 ? 0 : bounded_sum(0, work.search_direction, beta));
      const bool stopped = rows[i].impulse == (search_direction < 0 ? work.least : work.most);
      work.search_direction = stopped ? 0 : search_direction;
    }
    respond(rows, member_count);
    Int128 gain = 0;
    Int128 curvature = 0;
    for (const Work& work : work_) {
      if (work.search_direction == 0) continue;
      const int64_t weighted = portion(work.search_direction, work.weight);
      gain += mul_wide(weighted, work.residual);
      curvature += mul_wide(weighted, work.response);
    }
    // The rows of a wedged body conflict, and more impulse would change nothing.
    if (gain <= 0 || curvature <= gain >> 18) return;
    const int64_t best_step = std::min(wide_quotient(gain, curvature, 32), largest_step);
    const int64_t longest_step = step_to_bound(rows, std::min(best_step + 1, largest_step));
    const int64_t step = std::min(best_step, longest_step);
    for (size_t i = 0; i < rows.size(); ++i) {
      Work& work = work_[i];
      if (work.search_direction != 0)
        rows[i].impulse = std::clamp(bounded_sum(rows[i].impulse, work.search_direction, step), work.least, work.most);
      work.residual = bounded_sum(work.residual, -work.response, step);
    }
    previous = step == longest_step ? 0 : current;
  }
}

// Impulses j, scaled by s, change the energy by s^2 jAj / 2 - s jc, where c is the closing and Aj the response. So the
// scale is cut to 2 jc / jAj, at which the change is zero; and to jb / jAj, at which the targets b are met on the
// whole.
void ImpactSolver::finish(std::span<ImpactRow> rows, std::span<Twist> members, int shift) {
  const int spare = spare_bits(rows);
  for (size_t i = 0; i < rows.size(); ++i) work_[i].search_direction = scaled(rows[i].impulse, -spare);
  respond(rows, members.size());
  Int128 wanted = 0;
  Int128 allowed = 0;
  Int128 done = 0;
  int64_t strongest = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    const int64_t weighted = portion(rows[i].impulse, work_[i].weight);
    strongest |= abs64(rows[i].impulse);
    wanted += mul_wide(weighted, work_[i].target);
    allowed += mul_wide(weighted, 2 * scaled(rows[i].closing, shift));
    done += mul_wide(weighted, work_[i].response);
  }
  const Int128 least = std::min(wanted, allowed) >> spare;
  int64_t factor =
      least <= 0 || done <= 0 ? 0 : std::min(wide_quotient(least, done, 60), (int64_t{1} << 60) + (int64_t{1} << 40));
  // In a wedge the impulses nearly cancel. If the largest would saturate, scale them all, so that they still do.
  if (const int excess = bits_of(strongest) - shift - 53; excess > 0) factor >>= excess;
  for (ImpactRow& row : rows) {
    row.impulse = bounded(round_shift(mul_wide(row.impulse, factor), 60 + shift));
    apply_impulse(row, row.impulse, members[row.a], members[row.b]);
  }
}

void ImpactSolver::solve_normals(std::span<ImpactRow> rows, std::span<Twist> members) {
  measure(rows, members);
  if (rows.size() == 1) {
    ImpactRow& row = rows[0];
    row.impulse = portion(std::max<int64_t>(target_of(row), 0), row.mass);
    return apply_impulse(row, row.impulse, members[row.a], members[row.b]);
  }
  const int shift = start(rows);
  conjugate_gradients(rows, members.size(), std::min(most_iterations, 2 * rows.size() + 2), fine_residual);
  finish(rows, members, shift);
}

void ImpactSolver::solve_backed(std::span<ImpactRow> rows, std::span<Twist> members) {
  measure(rows, members);
  const int shift = start(rows);
  const size_t iterations = std::min(most_backed_iterations, 3 * rows.size() + 2);
  conjugate_gradients(rows, members.size(), iterations, backed_residual);
  bool rubs = false;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].friction == 0) continue;
    for (uint32_t normal = rows[i].normals.begin; normal < rows[i].normals.end; ++normal)
      work_[i].most = bounded(work_[i].most + (mul_wide(rows[normal].impulse, rows[i].friction) >> 32));
    work_[i].least = -work_[i].most;
    rubs = rubs || work_[i].most != 0;
  }
  if (rubs) conjugate_gradients(rows, members.size(), iterations, backed_residual);
  finish(rows, members, shift);
}

void ImpactSolver::solve_friction(std::span<ImpactRow> rows, std::span<const ImpactRow> normals,
                                  std::span<Twist> members) {
  measure(rows, members);
  const auto alone = [&](const ImpactRow& row) {
    int64_t limit = 0;
    for (uint32_t normal = row.normals.begin; normal < row.normals.end; ++normal)
      limit += mul(normals[normal].impulse, row.friction);
    return clamp_abs(portion(row.closing, row.mass), limit);
  };
  if (rows.size() == 1) return apply_impulse(rows[0], alone(rows[0]), members[rows[0].a], members[rows[0].b]);
  const int shift = start(rows);
  for (ImpactRow& row : rows) row.impulse = scaled(alone(row), shift);
  finish(rows, members, shift);
}

}  // namespace fixstep::detail
