#pragma once

#include <set>
#include <span>

#include "state/state.hpp"

namespace fixstep::detail {

/// Holds a world to limits::surface_numbers, so that it can always be saved and sent. It counts every mesh and
/// heightmap that the world has and some that it had, and counts anew near the limit.
class SurfaceTally {
 public:
  /// These throw Error if the state has no room. `replaced` is the slot of a body that gives up its own volumes.
  void admit(const State& state, std::span<const Volume> volumes, uint32_t replaced = none);
  void admit(const State& state, const Command& command);

  /// The exact count.
  static uint64_t numbers_in(const State& state);

  /// Call it when the state is replaced.
  void invalidate() { complete_ = false; }
  /// At least the numbers of all that was admitted and is still in the world.
  [[nodiscard]] uint64_t numbers() const { return numbers_; }

 private:
  void count(std::span<const Volume> volumes);
  void count_anew(const State& state, uint32_t except);

  /// The size is in the key because a surface that is gone may leave its address to another.
  std::set<std::pair<uintptr_t, uint64_t>> counted_;
  uint64_t numbers_ = 0;
  bool complete_ = false;
};

/// These are empty if it gives none.
std::span<const Volume> volumes_of(const BodyDef& body);
std::span<const Volume> volumes_given_by(const Command& command);

}  // namespace fixstep::detail
