#pragma once

#include "broadphase/box_index.hpp"
#include "state/particles/particles.hpp"

namespace fixstep::detail {

/// One system's particles on the spatial hash.
class ParticleIndex {
 public:
  void rebuild(const ParticleSystem& system) {
    boxes_.clear();
    for (const Particle& particle : system.particles) {
      const Vec at = raw(particle.position);
      if (particle.alive) boxes_.insert(box_around(at, at, system.settings.radius.raw()), particle.id.index);
    }
  }

  /// Calls `visit(particle)` for each one within `radius`, in no particular order. Stops, and returns false, if there
  /// are more than `most`.
  template <class Visit>
  bool for_each_near(const ParticleSystem& system, Vec center, int64_t radius, Visit visit,
                     uint32_t most = UINT32_MAX) const {
    return boxes_.query(box_around(center, center, radius), [&](uint32_t handle) {
      const Particle& particle = system.particles[static_cast<uint32_t>(boxes_.payload(handle))];
      if (square(raw(particle.position) - center) > square(radius)) return true;
      visit(particle);
      return most-- != 0;
    });
  }

 private:
  BoxIndex boxes_;
};

}  // namespace fixstep::detail
