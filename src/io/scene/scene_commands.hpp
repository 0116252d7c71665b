#pragma once

#include <cstddef>
#include <deque>
#include <span>
#include <vector>

#include "fixstep/commands.hpp"

namespace fixstep::detail {

/// A Command is as large as its largest kind, so the kinds that are plain bytes are kept as just those.
struct CommandStore {
  static constexpr uint32_t most_large = 1'000'000;

  struct Entry {
    uint64_t tick = 0;
    uint32_t given = 0;  ///< For a Set that replaces all: a bit for each field of `value` that the scene gives.
    uint32_t place = 0;  ///< In the file's list.
    uint32_t index = 0;  ///< In `large`, or the offset in `packed`.
    uint32_t kind = 0;
  };

  void add(uint64_t tick, Command command, uint32_t given);
  /// Puts the entries in the order of play.
  void sort();
  /// In a SetWorld, SetJoint or SetParticleSystem only the fields that are `given` count.
  [[nodiscard]] Command command(const Entry& entry) const;
  /// The entries of one tick, once sorted.
  [[nodiscard]] std::span<const Entry> due(uint64_t tick) const;

  std::vector<Entry> entries;
  std::vector<std::byte> packed;
  std::deque<Command> large;  ///< Those that hold a body, a joint, settings or a list.
};

/// A scene's joint, with the handles that its bodies have in the world.
JointDef with_bodies(JointDef joint, const std::vector<BodyId>& bodies);

}  // namespace fixstep::detail
