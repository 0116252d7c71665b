#pragma once

#include "dynamics/solver/solver_bodies.hpp"

namespace fixstep::detail {

/// Puts to sleep each island whose bodies are all drowsy, and parks what they touch.
class SleepStage {
 public:
  void run(Tick& tick, std::span<const uint32_t> drowsy, std::span<const uint32_t> solved, const SolverBodies& islands);

 private:
  std::vector<uint8_t> restless_;
};

}  // namespace fixstep::detail
