#pragma once

#include <cstddef>
#include <deque>
#include <span>
#include <vector>

#include "fixstep/commands.hpp"

namespace fixstep::detail {

/// A scene's commands. A Command is as large as its largest kind, so the small kinds are packed as their own bytes.
struct CommandStore {
  static constexpr uint32_t most_large = 1'000'000;

  /// A command that holds a body, a joint, settings or a list.
  struct Large {
    Command command;
    /// If its `value` replaces a whole record: a bit for each field that the scene gives. The rest keep their values.
    uint64_t given = 0;
  };

  struct Entry {
    uint64_t tick = 0;
    uint32_t place = 0;  ///< In the file's list.
    uint32_t index = 0;  ///< In `large`, or the offset in `packed`.
    uint32_t kind = 0;
  };

  void add(uint64_t tick, Command command, uint64_t given);
  /// Puts the entries in the order of play.
  void sort();
  [[nodiscard]] Command command(const Entry& entry) const;
  /// The entries of one tick, once sorted.
  [[nodiscard]] std::span<const Entry> due(uint64_t tick) const;

  std::vector<Entry> entries;
  std::vector<std::byte> packed;
  std::deque<Large> large;
};

/// A scene's joint or particle system, with the handles that its bodies have in the world.
JointDef with_bodies(JointDef joint, const std::vector<BodyId>& bodies);
ParticleSystemDef with_bodies(ParticleSystemDef system, const std::vector<BodyId>& bodies);

}  // namespace fixstep::detail
