#pragma once

#include <map>

#include "fixstep/lockstep_host.hpp"

namespace fixstep::detail::lockstep {

/// The body that a command sets the velocity of, or applies a force, torque or impulse to. Null for other commands.
BodyId pushed_body(const Command& command);

/// Enforces `max_speed` and `max_commands_per_body` during one tick. The world and the options must outlive it.
class CommandLimits {
 public:
  CommandLimits(const World& world, const LockstepOptions& options) : world_(world), options_(options) {}

  /// Counts a command that is about to be applied. Throws Error, naming the limit, if it breaks one.
  void admit(const Command& command);

 private:
  struct Velocity {
    Vec2 linear;
    Fixed angular;
    Velocity operator+(const Velocity& other) const { return {linear + other.linear, angular + other.angular}; }
  };
  /// What the players have done to one body in this tick.
  struct Tally {
    uint32_t commands = 0;
    Velocity from_forces;  ///< The velocity change that their forces and torques will cause during the step.
  };

  void require_slow_enough(BodyId body, const Velocity& before, const Velocity& after) const;
  void admit_speed(BodyId body, const Command& command, Tally& tally) const;

  const World& world_;
  const LockstepOptions& options_;
  std::map<uint32_t, Tally> tallies_;  ///< By BodyId::index.
};

}  // namespace fixstep::detail::lockstep
