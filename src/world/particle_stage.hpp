#pragma once

#include <exception>
#include <optional>
#include <vector>

#include "dynamics/particles/particle_solver.hpp"
#include "fixstep/particles.hpp"

namespace fixstep::detail {

struct Engine;

/// Moves the particles once the bodies have moved, and turns what the game's hooks decide into commands.
class ParticleStage {
 public:
  /// Asks the behavior hook, and changes nothing. The commands are validated, and last until the next call.
  std::span<const Command> ask_behavior(World& world);
  /// Before the bodies move, and after.
  void begin(Engine& engine);
  void run(Engine& engine);
  /// Tells an observer what the constraint hook did in the step that has just ended.
  void show_constraints(const World& world, Observer& observer);
  /// Throws what that hook threw, if anything.
  void rethrow_failure();

 private:
  void constrain(const Engine& engine, uint32_t slot, uint32_t pass);

  std::optional<ParticleSolver> solver_;  ///< A world without particles never makes it.
  std::vector<Vec2> proposed_;            ///< What a hook writes to.
  /// Pools. Only the first few of each are in use, and the rest keep their memory.
  std::vector<Command> accelerations_;
  std::vector<Command> constraints_;
  size_t constraint_count_ = 0;
  std::exception_ptr failure_;
};

}  // namespace fixstep::detail
