#pragma once

#include <span>
#include <vector>

#include "dynamics/solver/island_plans.hpp"
#include "dynamics/solver/solver_bodies.hpp"

namespace fixstep::detail {

/// Keeps an island from ending a run with more kinetic energy than it had, plus the work of the forces on it.
///
/// Soft constraints and their warm starts are springs, and a crush or a blow winds them up. This takes away what they
/// give back. An island that a motor, a spring, a belt, a moving body or a command to a joint drives is left alone.
///
/// It slows all of an island at once, so it guards a large one only while some of its bodies overlap deeply.
class EnergyGuard {
 public:
  /// Call it after the substeps.
  void run(const SolverData& data, const IslandPlanner& planner, std::span<const Edge> edges, SolverBodies& bodies);

 private:
  /// Energies are twice the true ones, in the island's own units of speed.
  struct Ledger {
    Int128 allowed = 0;
    /// A substep moves a body at its end velocity, so positions run half a substep ahead. This is the work that hides.
    Int128 lag = 0;
    Int128 lift = 0;  ///< The work against the forces of mending overlaps, which no body pays for.
    Int128 calm = 0;  ///< At the settle speed. This much is always allowed: the solver needs some to find its balance.
    Int128 kinetic = 0;
    std::array<Int128, 2> start_momentum{};
    std::array<Int128, 2> momentum{};
    Int128 mass = 0;
    bool grounded = false;  ///< By a contact, a lock or the bounds.
    bool tied = false;      ///< To the ground, by a joint.
    bool has_contacts = false;
    bool driven = false;
    std::array<int64_t, 2> drift{};  ///< The velocity that scaling leaves alone.
    int64_t factor = unit_one;
  };

  static void balance(Ledger& ledger);
  Ledger* ledger_of(const SolverData& data, uint32_t body);

  std::vector<Ledger> ledgers_;
  std::vector<uint32_t> ledger_numbers_;  ///< By the root of an island; `none` if it is not guarded.
};

}  // namespace fixstep::detail
