#pragma once

#include <cstdint>

namespace fixstep {

/// Where one step's time went, and how much work it had. Times are wall-clock nanoseconds, and differ from run to run.
/// A profile is no part of a world's state, and changes no result.
struct StepProfile {
  uint64_t total_ns = 0;                 ///< The whole step: the sum of the stages.
  uint64_t commands_ns = 0;              ///< Force producers, particle behaviors and scheduled commands.
  uint64_t integrate_velocities_ns = 0;  ///< Gravity, forces, drag and the bodies' boxes.
  uint64_t find_pairs_ns = 0;            ///< The broadphase and the filters.
  uint64_t movers_ns = 0;                ///< Sweeping `slide` and `bounce` bodies.
  uint64_t collide_ns = 0;               ///< The narrow phase.
  uint64_t solver_ns = 0;                ///< Contacts under load, and joints.
  uint64_t crowd_ns = 0;                 ///< Easing `push` bodies apart.
  uint64_t continuous_collision_ns = 0;  ///< Impacts and pockets.
  uint64_t sensors_ns = 0;               ///< Following sensors along their paths.
  uint64_t integrate_positions_ns = 0;   ///< Moving the bodies, and the bounds.
  uint64_t sleep_ns = 0;                 ///< Waking islands and putting them to sleep.
  uint64_t events_ns = 0;                ///< Raising contact events, and sorting all events.
  uint64_t particles_ns = 0;             ///< Particle systems.

  uint64_t awake_bodies = 0;   ///< Bodies that the step moved or tested.
  uint64_t pairs = 0;          ///< Pairs that the broadphase found and the filters let through.
  uint64_t contacts = 0;       ///< Contacts in the solver.
  uint64_t joints = 0;         ///< Joints in the solver.
  uint64_t islands = 0;        ///< Groups of bodies that those contacts and joints connect.
  uint64_t impacts = 0;        ///< Impacts that were solved at their time of impact.
  uint64_t out_of_budget = 0;  ///< Bodies with so many impacts that they stopped bouncing or moving for the tick.
};

}  // namespace fixstep
