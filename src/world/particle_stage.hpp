#pragma once

#include "dynamics/tick.hpp"

namespace fixstep::detail {

struct Engine;

class ParticleStage {
 public:
  void run(Engine& /*engine*/) {}
};

}  // namespace fixstep::detail
