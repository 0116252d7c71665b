#pragma once

#include "world/engine.hpp"

namespace fixstep::detail {

/// The impulse that an explosion gives each shape that it hits, sorted by body in the order of creation.
std::vector<ApplyImpulse> impulses_of(const Engine& engine, const Explode& explosion);

}  // namespace fixstep::detail
