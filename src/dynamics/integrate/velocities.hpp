#pragma once

#include <vector>

#include "broadphase/broadphase.hpp"
#include "dynamics/step/external_forces.hpp"

namespace fixstep::detail {

/// What integrating velocities reads (const) and writes.
struct VelocityData {
  const WorldSettings& settings;
  const Timing& timing;
  const ExternalForces& forces;
  Bodies& bodies;  ///< Only their velocities.
  Motions& motions;
};

/// Applies gravity, forces and drag to the awake bodies, and gives each the motion that it has if it meets nothing.
class VelocityStage {
 public:
  /// It also hands each body's swept box to the broadphase, while the motion is still in the processor's cache.
  /// `slots` are the awake bodies that have no motion yet, and `done` the rest.
  void run(const VelocityData& data, const Workers& workers, Broadphase& broadphase, std::span<const uint32_t> slots,
           std::span<const uint32_t> done);

 private:
  struct alignas(64) Chunk {
    std::vector<UnclampedMotion> unclamped;
  };

  std::vector<Chunk> chunks_;  ///< The first chunk needs none: it writes straight to the motions.
};

/// The same without the boxes, on one thread, for a tick that may need no broadphase.
void integrate_velocities(const VelocityData& data, const Workers& workers, std::span<const uint32_t> slots);

/// The same for one body that has woken during the step.
void integrate_velocity(const VelocityData& data, uint32_t slot);

/// For bounds that clamp: shortens a new motion if it must, and notes what it was.
void start_within_bounds(const VelocityData& data, uint32_t slot, std::vector<UnclampedMotion>& unclamped);

}  // namespace fixstep::detail
