#pragma once

#include <vector>

#include "fixstep/particles.hpp"

namespace fixstep::detail {

/// A scene's particle system, with the handles that its bodies have in the world.
inline ParticleSystemDef with_bodies(ParticleSystemDef system, const std::vector<BodyId>& bodies) {
  const auto resolve = [&](auto& list) {
    for (auto& item : list) {
      if (item.body) item.body = bodies.at(item.body.index);
    }
  };
  resolve(system.particles);
  resolve(system.pins);
  return system;
}

}  // namespace fixstep::detail
