#pragma once

#include <span>
#include <vector>

#include "broadphase/non_moving_index.hpp"
#include "dynamics/step/solver_set.hpp"
#include "state/contacts/pairs.hpp"

namespace fixstep::detail {

/// What putting bodies to sleep reads (const) and writes.
struct SleepData {
  std::span<const uint32_t> ready_to_sleep;
  const SolverSet& solver_set;
  Bodies& bodies;
  Pairs& pairs;  ///< It parks rows, and adds or removes none.
  NonMovingIndex& non_moving;
};

/// Puts to sleep each island whose bodies are all ready to sleep, and parks the pairs that no awake body is in.
class SleepStage {
 public:
  void run(const SleepData& data);

 private:
  std::vector<uint8_t> ready_;        ///< By solver body.
  std::vector<uint8_t> stays_awake_;  ///< By island.
};

}  // namespace fixstep::detail
