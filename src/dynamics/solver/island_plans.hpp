#pragma once

#include <span>
#include <vector>

#include "dynamics/solver/coloring.hpp"
#include "dynamics/solver/solver_data.hpp"

namespace fixstep::detail {

/// An island with more bodies than this is a pile, and the solver takes its impacts.
inline constexpr uint32_t largest_small_island = 32;

/// Whether an island is too large to be solved more than once a tick. Joints would open while it coasted after a hit,
/// so they make that worth more.
constexpr bool is_too_large_to_rerun(size_t bodies, bool jointed) {
  return bodies > (jointed ? 2 * largest_small_island : largest_small_island);
}

/// How far one run of the solver takes an island, and in how many substeps.
struct IslandPlan {
  uint32_t slices = 0;
  uint32_t substeps = 0;
  bool operator==(const IslandPlan&) const = default;
};

/// Gives each island the substeps that its own sizes and loads call for.
///
/// A soft constraint gives way by its load times the square of the substep. Over the size of its bodies, that is its
/// strain. Each body's `refinement` says how often the world's substep must be halved to keep the strains of its island
/// small. It rises at once and falls slowly, so that the stiffness does not flicker.
class IslandPlanner {
 public:
  /// Joins the islands of a set, and plans each from `slice` on.
  void plan(const SolverStageData& data, SolverSet& set, uint32_t slice);
  [[nodiscard]] IslandPlan plan_of(uint32_t body) const { return islands_[island_of_[body]].plan; }
  [[nodiscard]] bool has_one_plan() const;
  [[nodiscard]] bool is_driven(uint32_t body) const { return islands_[island_of_[body]].driven; }
  /// Whether a body's island is small, or not very large and heavily loaded.
  [[nodiscard]] bool is_guarded(uint32_t body) const { return islands_[island_of_[body]].guarded; }

  /// After the set is solved: sets its bodies' refinement from the loads that it bore, and flags those of piles.
  void review(const SolverData& data, std::span<const Edge> edges);

 private:
  /// Refinements are in sixteenths of a halving, and strains are as `strain_of` gives them.
  struct Island {
    uint32_t bodies = 0;
    int refinement = 0;
    uint64_t refinement_sum = 0;
    int64_t least_size = INT64_MAX;
    Vec low{INT64_MAX, INT64_MAX};  ///< Of the centers, with y along gravity.
    Vec high{INT64_MIN, INT64_MIN};
    int64_t rotation = 0;  ///< The most that a shape may turn in a tick.
    bool driven = false;   ///< By a motor that turns such a shape.
    bool jointed = false;
    bool forced = false;  ///< By a force, a joint or a moving body. Or else its bodies can coast after an impact.
    bool whole = false;   ///< It is solved to the end of the tick in one run.
    bool guarded = false;
    int contact_strain = INT8_MIN;
    int joint_strain = INT8_MIN;
    uint64_t strain_sum = 0;
    uint32_t strain_count = 0;
    IslandPlan plan;
  };

  void number_islands(const Joints& joints, SolverSet& set);
  void survey_bodies(const SolverStageData& data, const SolverSet& set);
  void survey_contacts(const SolverStageData& data, const SolverSet& set);
  void survey_motors(const SolverStageData& data, const SolverSet& set);
  static IslandPlan choose_plan(const Timing& timing, Island& island, uint32_t slice);
  static int needed_refinement(const Island& island);
  Island& island_with(const SolverSet& set, uint32_t slot_a, uint32_t slot_b) {
    return islands_[island_of_[std::min(set.bodies[slot_a], set.bodies[slot_b])]];
  }

  std::vector<Island> islands_;
  std::vector<uint32_t> island_of_;  ///< By body.
};

}  // namespace fixstep::detail
