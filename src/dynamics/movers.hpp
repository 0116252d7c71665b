#pragma once

#include "dynamics/tick.hpp"

namespace fixstep::detail {

class MoverStage {
 public:
  void run(Tick& /*tick*/) {}
};

}  // namespace fixstep::detail
