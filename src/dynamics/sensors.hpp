#pragma once

#include "dynamics/tick.hpp"

namespace fixstep::detail {

class SensorStage {
 public:
  void run(Tick& /*tick*/) {}
};

}  // namespace fixstep::detail
