#pragma once

#include <span>
#include <vector>

#include "fixstep/world.hpp"
#include "state/bodies/bodies.hpp"

namespace fixstep::detail {

/// The pairs of bodies that do not meet in this tick, because of an IgnorePair command or the game's pair filter.
class PairFilters {
 public:
  void begin(const Bodies& bodies, std::span<const IgnorePair> ignored, const PairFilter& filter);
  [[nodiscard]] bool any() const { return !ignored_.empty() || filter_ != nullptr; }
  bool excludes(const Bodies& bodies, uint32_t a, uint32_t b);
  /// The pairs that the game's filter refused, each once and in a fixed order. A replay records them as commands.
  std::span<const IgnorePair> refusals();

 private:
  std::vector<uint64_t> ignored_;
  std::vector<IgnorePair> refused_;
  const PairFilter* filter_ = nullptr;
};

}  // namespace fixstep::detail
