#include "dynamics/solver/energy_guard.hpp"

#include "dynamics/collide/material.hpp"
#include "dynamics/integrate/bounds.hpp"

namespace fixstep::detail {
namespace {

/// Less than this fraction of the energy is rounding, and taking it in every run would be a drag.
constexpr int energy_tolerance_bits = 14;

/// Makes room for the sum over any number of bodies. Even the least mass has more bits than this.
constexpr int dropped_bits = 18;

bool is_source(const JointDef& def) {
  return def.frequency > 0 || (def.max_motor_force > 0 && def.motor_speed != 0) || def.type == JointType::Target ||
         def.type == JointType::Motor;
}

int64_t lane_product(const Quad& a, const Quad& b, size_t axes) {
  int64_t sum = 0;
  for (size_t axis = 0; axis < axes; ++axis) sum += int64_t{a[axis]} * b[axis];
  return sum;
}

/// A game that shortens a rope or a rod does work on it: its tension times the length that it is too long by. This
/// gives that work over the pair's reduced mass.
int64_t reeling_work(const SolverData& data, const Joint& joint, int shift) {
  const JointDef& def = joint.def;
  const auto anchor = [&](BodyId body, Vec2 local) {
    const int64_t now = data.interval.start;
    return data.motions.center_at(body.index, now) +
           rotate(rotation_of(data.motions.angle_at(body.index, now)),
                  raw(local) - data.bodies.archetype_of(body.index).local_center);
  };
  const int64_t error =
      abs64(length(anchor(def.b, def.anchor_b) - anchor(def.a, def.anchor_a)) - def.length.value_or(0).raw());
  int64_t tension = 0;
  for (const Fixed impulse : joint.impulse)
    tension = std::max(tension, abs64(data.interval.from_stored(impulse.raw())));
  const int64_t way = std::min(error, (int64_t{1} << 61) / data.interval.per_second) * data.interval.per_second;
  return int64_t{SolverBodies::to_lane(tension, shift)} * SolverBodies::to_lane(way, shift);
}

}  // namespace

EnergyGuard::Ledger* EnergyGuard::ledger_of(const SolverData& data, uint32_t body) {
  const uint32_t number = ledger_numbers_[data.solver_set.islands.flat_root(body)];
  return number == none ? nullptr : &ledgers_[number];
}

/// An island that is not anchored keeps its momentum.
void EnergyGuard::balance(Ledger& ledger) {
  ledger.allowed += std::max({Int128{0}, ledger.lag, ledger.lift});
  if (ledger.driven || ledger.kinetic - (ledger.kinetic >> energy_tolerance_bits) <= ledger.allowed) return;
  Int128 kept = 0;
  for (size_t axis = 0; !ledger.anchored && axis < 2; ++axis) {
    ledger.drift[axis] = wide_quotient(ledger.momentum[axis], ledger.mass, 0);
    kept += (ledger.momentum[axis] >> dropped_bits) * ledger.drift[axis];
  }
  if (ledger.kinetic <= kept) return;
  const int64_t ratio =
      ledger.allowed <= kept ? 0 : wide_quotient(ledger.allowed - kept, ledger.kinetic - kept, unit_bits);
  ledger.factor = root(mul_wide(std::min(ratio, unit_one), unit_one));
}

void EnergyGuard::run(const SolverData& data, const IslandPlanner& planner, std::span<const Edge> edges,
                      SolverBodies& bodies) {
  const SolverSet& set = data.solver_set;
  ledgers_.clear();
  ledger_numbers_.assign(set.bodies.size(), none);
  const auto open_ledger = [&](uint32_t body) {
    uint32_t& number = ledger_numbers_[set.islands.flat_root(body)];
    if (number != none) return;
    number = static_cast<uint32_t>(ledgers_.size());
    append(ledgers_, {});
  };
  for (uint32_t body = 0; body < set.bodies.size(); ++body) {
    if (set.islands.flat_root(body) == body && planner.is_guarded(body)) open_ledger(body);
  }
  for (const Edge& edge : edges) {
    if (edge.deep) open_ledger(any_body(edge));
  }
  if (ledgers_.empty()) return;
  for (uint32_t body = 0; body < set.bodies.size(); ++body) {
    const uint32_t slot = set.bodies.slots()[body];
    Ledger* const ledger = ledger_of(data, body);
    if (ledger == nullptr) continue;
    const Archetype& archetype = data.bodies.archetype_of(slot);
    const LaneBody& end = bodies.lanes()[body];
    const Quad start = bodies.start_lanes(body);
    const size_t axes = archetype.gyration == 0 ? 2 : 3;
    const Quad gain = bodies.gain_lanes(body);
    const int64_t work = lane_product(gain, end.moved, axes);
    const auto weighed = [&](int64_t product) { return mul_wide(product, archetype.mass) >> dropped_bits; };
    const int64_t early = lane_product(gain, start, axes);
    const int64_t late = lane_product(gain, end.velocity, axes);
    ledger->lag += weighed(early - late);
    ledger->lift += weighed((early + late) * data.interval.substeps - 2 * work);
    ledger->allowed += weighed(lane_product(start, start, axes) + 2 * work);
    ledger->kinetic += weighed(lane_product(end.velocity, end.velocity, axes));
    for (size_t axis = 0; axis < 2; ++axis) ledger->momentum[axis] += mul_wide(end.velocity[axis], archetype.mass);
    ledger->mass += archetype.mass;
    // A body whose rotation is locked keeps its spin whatever it rubs on, as if a motor turned it.
    ledger->driven = ledger->driven || (axes == 2 && start[2] != 0);
    ledger->anchored = ledger->anchored || archetype.locked || clamps(data.settings);
  }
  for (const Edge& edge : edges) {
    Ledger* const ledger = ledger_of(data, any_body(edge));
    if (ledger == nullptr) continue;
    ledger->anchored = ledger->anchored || edge.a == none || edge.b == none;
    ledger->driven = ledger->driven || edge.driven;
  }
  for (const uint32_t slot : set.joints) {
    const JointDef& def = data.joints.slots[slot].def;
    const JointLink& link = data.joints.links[slot];
    const uint32_t a = link.a != none ? set.bodies[link.a] : none;
    const uint32_t b = set.bodies[link.b];
    Ledger* const ledger = ledger_of(data, std::min(a, b));
    if (ledger == nullptr) continue;
    ledger->anchored = ledger->anchored || a == none || b == none;
    if (def.type == JointType::Distance || def.type == JointType::Rope) {
      const int64_t work = reeling_work(data, data.joints.slots[slot], bodies.shift_of(std::min(a, b)));
      const int64_t mass = reduced_mass(data.bodies.archetype_of(link.a), data.bodies.archetype_of(link.b));
      ledger->allowed += mul_wide(2 * work, mass) >> dropped_bits;
    }
    ledger->driven = ledger->driven || is_source(def) || (a == none && data.motions[def.a.index].moves()) ||
                     (b == none && data.motions[def.b.index].moves());
  }
  for (Ledger& ledger : ledgers_) balance(ledger);
  for (uint32_t body = 0; body < set.bodies.size(); ++body) {
    const Ledger* const ledger = ledger_of(data, body);
    if (ledger == nullptr || ledger->factor == unit_one) continue;
    Quad& velocity = bodies.lanes()[body].velocity;
    const auto scale_about = [&](int32_t& speed, int64_t drift) {
      speed = static_cast<int32_t>(drift + portion(speed - drift, ledger->factor));
    };
    for (size_t axis = 0; axis < 2; ++axis) scale_about(velocity[axis], ledger->drift[axis]);
    if (data.bodies.archetype_of(set.bodies.slots()[body]).gyration != 0) scale_about(velocity[2], 0);
  }
}

}  // namespace fixstep::detail
