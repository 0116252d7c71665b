#include "dynamics/solver/island_plans.hpp"

#include <hwy/cache_control.h>

#include "dynamics/collide/contact_rows.hpp"
#include "dynamics/collide/material.hpp"
#include "dynamics/solver/strain.hpp"

namespace fixstep::detail {
namespace {

constexpr int halving = 16;
/// Halving the substep quarters a strain.
constexpr int refinement_per_strain = halving / (2 * strain_doubling);

/// In an island of up to this many bodies the worst strain counts. In a larger one the mean does, so that one wedged
/// pebble does not make thousands of bodies take more substeps.
constexpr uint32_t largest_strict_island = 128;
constexpr int contact_tolerance = -6 * strain_doubling;
constexpr int tower_tolerance = -11 * strain_doubling;
constexpr int joint_tolerance = -4 * strain_doubling;
constexpr int mean_tolerance = -3 * strain_doubling;

/// Bounds the cost: the most substeps a second, for a number of bodies.
int64_t most_substep_rate(uint32_t bodies) { return std::clamp<int64_t>((int64_t{1} << 18) / bodies, 1024, 32768); }

/// More substeps in one run would leave too few bits of a lane for the speeds.
constexpr uint32_t most_substeps_in_a_run = 32;

/// A run keeps its normals, and later stages take its paths as straight. So a shape turns at most this far in one, and
/// a quarter as far if a motor swings it at things.
constexpr int64_t most_rotation = Fixed::raw_one / 4;
/// Bounds the cost of that: an island's bodies times its runs, in a second.
constexpr uint64_t most_body_runs = 4096;

constexpr int strain_sum_bits = 16;
uint64_t as_term(int strain) {
  const auto bits = static_cast<uint32_t>(
      std::clamp(strain + strain_doubling * strain_sum_bits, 0, strain_doubling * (strain_sum_bits + 4)));
  return (uint64_t{strain_doubling} + bits % strain_doubling) << (bits / strain_doubling) >> 2;
}

/// A pile is the bodies that bear on each other, and those that it throws about, which will soon hit it again. Two
/// kinds count only while they bear a load: lively bodies under gravity, whose bounces show, and free discs, whose
/// exact impacts are cheap.
FIXSTEP_HOT bool stays_piled(const SolverStageData& data, uint32_t slot) {
  const Motion& motion = data.motions[slot];
  const bool in_pile = motion.has(motion_flag::in_pile);
  if (in_pile ? motion.has(motion_flag::loaded) : !data.bodies.has(slot, body_flag::piled)) return in_pile;
  const Archetype& archetype = data.bodies.archetype_of(slot);
  if (!archetype.oriented && is_zero(data.forces.velocity_change(slot, archetype))) return false;
  if (max_norm(raw(data.bodies.velocity[slot])) <= 2 * archetype.size + 2 * max_norm(data.forces.gravity()))
    return false;
  return (in_pile && is_zero(data.forces.gravity())) ||
         std::none_of(archetype.children.begin(), archetype.children.end(), [&](const ConvexChild& child) {
           return restitution_of(data.settings, child, child) >= lively_restitution;
         });
}

bool is_at_its_stop(const Joint& joint) {
  constexpr Fixed near = Fixed::ratio(1, 64);
  const JointDef& def = joint.def;
  return def.motor_speed > 0 ? def.upper && joint.angle > *def.upper - near
                             : def.lower && joint.angle < *def.lower + near;
}

}  // namespace

void IslandPlanner::number_islands(const Joints& joints, SolverSet& set) {
  set.islands.reset(set.bodies.size());
  const auto join = [&](uint32_t slot_a, uint32_t slot_b) {
    const uint32_t a = set.bodies[slot_a];
    const uint32_t b = set.bodies[slot_b];
    if (a != none && b != none) set.islands.join(a, b);
  };
  for (const SolverContact& contact : set.contacts) join(contact.slot_a, contact.slot_b);
  for (const uint32_t slot : set.joints) {
    if (const JointLink& link = joints.links[slot]; link.a != none) join(link.a, link.b);
  }
  set.islands.flatten();
  islands_.clear();
  fit(island_of_, set.bodies.size());
  for (uint32_t body = 0; body < set.bodies.size(); ++body) {
    const uint32_t root = set.islands.flat_root(body);
    island_of_[body] = root == body ? static_cast<uint32_t>(islands_.size()) : island_of_[root];
    if (root == body) append(islands_, {});
    ++islands_[island_of_[body]].bodies;
  }
}

void IslandPlanner::survey_bodies(const SolverStageData& data, const SolverSet& set) {
  const Vec gravity = data.forces.gravity();
  for (uint32_t body = 0; body < set.bodies.size(); ++body) {
    const uint32_t slot = set.bodies.slots()[body];
    Island& island = islands_[island_of_[body]];
    if (island.bodies > largest_small_island) data.motions.raise(slot, motion_flag::in_pile);
    island.refinement_sum += data.bodies.refinement[slot];
    if (island.bodies > largest_strict_island) continue;
    const Archetype& archetype = data.bodies.archetype_of(slot);
    const Vec center = raw(data.bodies.center[slot]);
    const Vec place = is_zero(gravity) ? Vec{} : abs64(gravity.x) > abs64(gravity.y) ? Vec{center.y, center.x} : center;
    island.refinement = std::max<int>(island.refinement, data.bodies.refinement[slot]);
    island.low = {std::min(island.low.x, place.x), std::min(island.low.y, place.y)};
    island.high = {std::max(island.high.x, place.x), std::max(island.high.y, place.y)};
    if (archetype.size != 0) island.least_size = std::min(island.least_size, archetype.size);
    if (archetype.oriented) island.rotation = std::max(island.rotation, abs64(data.motions[slot].rotation));
    island.jointed = island.jointed || data.joints.any_on(slot);
    island.forced = island.forced || island.jointed || !is_zero(data.forces.velocity_change(slot, archetype));
    // The crowd stage takes a `push` body's path from the solver only once.
    island.whole =
        island.whole || archetype.motion_type == MotionType::Push || data.motions[slot].has(motion_flag::solved_whole);
  }
}

/// A heavy body that is set on a light one would sink far before its load showed, so that load is foreseen.
void IslandPlanner::survey_contacts(const SolverStageData& data, const SolverSet& set) {
  for (const SolverContact& pair : set.contacts) {
    const Archetype& a = *pair.child_a->body;
    const Archetype& b = *pair.child_b->body;
    if (&a == &b) continue;
    Island& island = island_with(set, pair.slot_a, pair.slot_b);
    if (island.bodies > largest_strict_island) continue;
    if (!yields(a.motion_type) || !yields(b.motion_type)) {
      const Proxy driver = yields(a.motion_type) ? pair.b() : pair.a();
      island.forced = island.forced || data.motions[driver.slot].moves();
      if (!driver.child->disc) island.rotation = std::max(island.rotation, abs64(data.motions[driver.slot].rotation));
      continue;
    }
    const int64_t light = std::min(a.mass, b.mass);
    const int64_t heavy = std::max(a.mass, b.mass);
    if (heavy / 8 < light) continue;
    const Contact& contact = data.contacts[pair.row];
    const int64_t pressing = a.mass > b.mass ? dot(data.forces.velocity_change(pair.a()), normal_of(contact))
                                             : -dot(data.forces.velocity_change(pair.b()), normal_of(contact));
    if (pressing <= 0) continue;
    const int strain = strain_of(pressing / data.timing.substeps, 1 << lane_bits, pair.tolerances().size, false,
                                 substep_bits(data.timing) + quarter_bits(light) - quarter_bits(heavy));
    island.refinement = std::max(island.refinement, (strain - contact_tolerance) * refinement_per_strain);
  }
}

void IslandPlanner::survey_motors(const SolverStageData& data, const SolverSet& set) {
  for (const uint32_t slot : set.joints) {
    const Joint& joint = data.joints.slots[slot];
    const JointDef& def = joint.def;
    if (def.motor_speed == 0 || def.type != JointType::Revolute || def.max_motor_force == 0 || is_at_its_stop(joint))
      continue;
    const auto swings = [&](BodyId body) {
      const Archetype& archetype = data.bodies.archetype_of(body.index);
      return yields(archetype.motion_type) && archetype.oriented;
    };
    // A motor between a round wheel and its chassis turns the wheel.
    const auto is_wheel = [&](BodyId body) { return set.bodies.contains(body.index) && !swings(body); };
    if (is_wheel(def.a) || is_wheel(def.b)) continue;
    Island& island = island_with(set, def.a.index, def.b.index);
    island.rotation = std::max(island.rotation, data.timing.per_tick(abs(def.motor_speed).raw()));
    island.driven = true;
  }
}

IslandPlan IslandPlanner::choose_plan(const Timing& timing, Island& island, uint32_t slice) {
  if (island.bodies > largest_strict_island)
    island.refinement = static_cast<int>(island.refinement_sum / island.bodies);
  island.whole = island.whole || !island.forced || is_too_large_to_rerun(island.bodies, island.jointed);
  uint32_t per_tick = timing.substeps;
  int reached = 0;
  for (; reached < island.refinement; reached += halving, per_tick *= 2) {
    if (int64_t{2} * per_tick * timing.rate > most_substep_rate(island.bodies)) break;
    if (island.whole && 2 * per_tick > limits::substeps) break;
  }
  island.refinement = std::min(island.refinement, reached);
  island.guarded = island.bodies <= (reached == 0 ? largest_small_island : largest_strict_island);

  uint32_t slices = tick_slices;
  const int64_t rotation = island.driven ? 4 * island.rotation : island.rotation;
  while (!island.whole && slices > 1 && rotation / tick_slices * slices > most_rotation &&
         uint64_t{2} * island.bodies * timing.rate * tick_slices <= most_body_runs * slices)
    slices /= 2;
  per_tick = std::max(per_tick, timing.substeps * tick_slices / slices);
  while (!island.whole && slices > 1 &&
         per_tick * slices > std::max(most_substeps_in_a_run, timing.substeps) * tick_slices)
    slices /= 2;
  // Runs end at the same times in every tick, so that islands share them. A very short one would be very stiff.
  const uint32_t to_next = slices - slice % slices;
  slices = 2 * to_next < slices && slice + to_next < tick_slices ? to_next + slices : to_next;
  return {slices, std::min((per_tick * slices + tick_slices - 1) / tick_slices, limits::substeps)};
}

void IslandPlanner::plan(const SolverStageData& data, SolverSet& set, uint32_t slice) {
  number_islands(data.joints, set);
  survey_bodies(data, set);
  const auto is_strict = [](const Island& island) { return island.bodies <= largest_strict_island; };
  if (std::any_of(islands_.begin(), islands_.end(), is_strict)) {
    survey_contacts(data, set);
    survey_motors(data, set);
  }
  for (Island& island : islands_) island.plan = choose_plan(data.timing, island, slice);
  for (uint32_t body = 0; body < set.bodies.size(); ++body) {
    if (islands_[island_of_[body]].whole) data.motions.raise(set.bodies.slots()[body], motion_flag::solved_whole);
  }
}

bool IslandPlanner::has_one_plan() const {
  return std::all_of(islands_.begin(), islands_.end(),
                     [&](const Island& island) { return island.plan == islands_[0].plan; });
}

// A tower of height L, of boxes of size s, buckles under its own weight at a strain of 16 (s / L)^2 (Greenhill). A
// quarter of that is allowed. A pile that is half as wide as it is high braces itself.
int IslandPlanner::needed_refinement(const Island& island) {
  if (island.bodies > largest_strict_island) {
    const auto mean = static_cast<int64_t>(island.strain_sum / std::max(island.strain_count, 1U));
    return (quarter_bits(mean) - strain_doubling * strain_sum_bits - mean_tolerance) * refinement_per_strain;
  }
  const Vec span = island.high - island.low;
  const int64_t height = island.bodies > largest_small_island && span.x >= span.y / 2 ? 0 : span.y;
  const int buckling = 2 * (strain_doubling + quarter_bits(island.least_size) - quarter_bits(height));
  const int tolerance = std::clamp(buckling, tower_tolerance, contact_tolerance);
  return std::max(island.contact_strain - tolerance, island.joint_strain - joint_tolerance) * refinement_per_strain;
}

void IslandPlanner::review(const SolverData& data, std::span<const Edge> edges) {
  const SolverSet& set = data.solver_set;
  for (const Edge& edge : edges) {
    Island& island = islands_[island_of_[any_body(edge)]];
    island.contact_strain = std::max<int>(island.contact_strain, edge.strain);
    // Without gravity, the contacts of a large island bear only passing loads.
    if (island.bodies <= largest_strict_island || is_zero(data.forces.gravity())) continue;
    island.strain_sum += as_term(edge.strain);
    ++island.strain_count;
  }
  for (size_t number = 0; number < set.joints.size(); ++number) {
    const Joint& coming = data.joints.slots[set.joints[std::min(number + 12, set.joints.size() - 1)]];
    hwy::Prefetch(&coming.impulse.front());
    hwy::Prefetch(&coming.impulse.back());
    const Joint& joint = data.joints.slots[set.joints[number]];
    const JointLink& link = data.joints.links[set.joints[number]];
    const uint32_t a = link.a != none ? link.a : link.b;
    int64_t impulse = 0;
    for (const Fixed part : joint.impulse) impulse = std::max(impulse, abs64(part.raw()));
    int64_t size = INT64_MAX;
    for (const uint32_t end : {a, link.b}) {
      const Archetype& archetype = data.bodies.archetype_of(end);
      if (yields(archetype.motion_type)) size = std::min(size, archetype.size != 0 ? archetype.size : archetype.reach);
    }
    const int strain = strain_of(impulse, 1 << lane_bits, size, true, substep_bits(data.timing));
    Island& island = island_with(set, a, link.b);
    island.joint_strain = std::max(island.joint_strain, strain);
    island.strain_sum += as_term(strain);
    ++island.strain_count;
  }
  // A halving wears off in about an eighth of a second.
  const int fall =
      data.interval.start == 0 ? static_cast<int>((8 * halving + data.timing.rate - 1) / data.timing.rate) : 0;
  for (Island& island : islands_) {
    const int needed = needed_refinement(island);
    // It stops falling a little short, or a load near a threshold would cross it to and fro and never come to rest.
    const int kept = std::max(island.refinement - fall, std::min(island.refinement, needed + halving / 4));
    island.refinement = std::clamp(std::max(needed, kept), 0, UINT8_MAX);
  }
  for (uint32_t body = 0; body < set.bodies.size(); ++body) {
    const uint32_t slot = set.bodies.slots()[body];
    data.bodies.refinement[slot] = static_cast<uint8_t>(islands_[island_of_[body]].refinement);
    if (data.interval.start == 0 && data.bodies.tugged_ticks[slot] != 0) --data.bodies.tugged_ticks[slot];
    const bool piled = stays_piled(data, slot);
    data.bodies.lower(slot, body_flag::piled);
    if (piled) data.bodies.raise(slot, body_flag::piled);
  }
}

}  // namespace fixstep::detail
