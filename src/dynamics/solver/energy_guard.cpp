#include "dynamics/solver/energy_guard.hpp"

#include "dynamics/integrate/bounds.hpp"
#include "dynamics/islands/sleep_threshold.hpp"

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

}  // namespace

EnergyGuard::Ledger* EnergyGuard::ledger_of(const SolverData& data, uint32_t body) {
  const uint32_t number = ledger_numbers_[data.solver_set.islands.flat_root(body)];
  return number == none ? nullptr : &ledgers_[number];
}

/// It scales the velocities about a drift. That keeps the momentum of a free island, and as much of it as one that
/// slides on the ground had already.
void EnergyGuard::balance(Ledger& ledger) {
  ledger.allowed += std::max({Int128{0}, ledger.lag, ledger.has_contacts ? ledger.lift : Int128{0}});
  ledger.allowed = std::max(ledger.allowed, ledger.calm);
  if (ledger.driven || ledger.kinetic - (ledger.kinetic >> energy_tolerance_bits) <= ledger.allowed) return;
  Int128 kept = 0;
  for (size_t axis = 0; !ledger.tied && axis < 2; ++axis) {
    const int64_t before = wide_quotient(ledger.start_momentum[axis], ledger.mass, 0);
    int64_t& drift = ledger.drift[axis] = wide_quotient(ledger.momentum[axis], ledger.mass, 0);
    if (ledger.grounded) drift = std::clamp(drift, std::min<int64_t>(before, 0), std::max<int64_t>(before, 0));
    kept += (ledger.mass * drift >> dropped_bits) * drift;
  }
  if (ledger.kinetic <= kept) return;
  const int64_t ratio =
      ledger.allowed <= kept
          ? 0
          : std::min(wide_quotient(ledger.allowed - kept, ledger.kinetic - kept, unit_bits), unit_one);
  // About any drift but the mean velocity, a part of the energy falls only as fast as the factor does.
  ledger.factor = ledger.grounded && kept != 0 ? ratio : root(mul_wide(ratio, unit_one));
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
    const int64_t calm = SolverBodies::to_lane(settle_speed_of(data.settings, archetype), bodies.shift_of(body));
    ledger->calm += weighed(calm * calm);
    ledger->kinetic += weighed(lane_product(end.velocity, end.velocity, axes));
    for (size_t axis = 0; axis < 2; ++axis) {
      ledger->start_momentum[axis] += mul_wide(start[axis], archetype.mass);
      ledger->momentum[axis] += mul_wide(end.velocity[axis], archetype.mass);
    }
    ledger->mass += archetype.mass;
    // A body whose rotation is locked keeps its spin whatever it rubs on, as if a motor turned it.
    ledger->driven = ledger->driven || (axes == 2 && start[2] != 0) || data.bodies.tugged_ticks[slot] != 0;
    ledger->grounded = ledger->grounded || archetype.locked || clamps(data.settings);
  }
  for (const Edge& edge : edges) {
    Ledger* const ledger = ledger_of(data, any_body(edge));
    if (ledger == nullptr) continue;
    ledger->grounded = ledger->grounded || edge.a == none || edge.b == none;
    ledger->driven = ledger->driven || edge.driven;
    ledger->has_contacts = true;
  }
  for (const uint32_t slot : set.joints) {
    const JointDef& def = data.joints.slots[slot].def;
    const JointLink& link = data.joints.links[slot];
    const uint32_t a = link.a != none ? set.bodies[link.a] : none;
    const uint32_t b = set.bodies[link.b];
    Ledger* const ledger = ledger_of(data, std::min(a, b));
    if (ledger == nullptr) continue;
    ledger->tied = ledger->tied || a == none || b == none;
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
