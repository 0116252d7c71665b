#pragma once

#include "properties/script.hpp"

namespace fixstep::test {

/// Empty if two worlds have the same state and events.
std::string difference(const World& plain, const World& twin);

/// Plays a script twice. The twin is meddled with between each tick's commands and its step.
Check alike_despite(const std::function<void(const Script&, World&)>& meddle);

}  // namespace fixstep::test
