#pragma once

#include <tuple>
#include <vector>

#include "fixstep/scene.hpp"

namespace fixstep::detail {

/// Each kind of command has an array of its own, since a Command is as large as the largest kind.
struct CommandStore {
  struct Entry {
    uint64_t tick = 0;
    uint32_t given = 0;  ///< For a Set that replaces all: a bit for each field of `value` that the scene gives.
    uint32_t place = 0;  ///< In the file's list.
    uint32_t index = 0;  ///< In the array of its kind.
    uint32_t kind = 0;
  };

  template <class Variant>
  struct ArraysOf;
  template <class... Kind>
  struct ArraysOf<std::variant<Kind...>> {
    std::tuple<std::vector<Kind>...> arrays;
  };

  void add(uint64_t tick, Command command, uint32_t given);
  /// Puts the entries in the order of play.
  void sort();
  [[nodiscard]] Command command(const Entry& entry) const;
  /// Turns an entry into a command for `world` and applies it, unless its body or joint is gone.
  void play(const Entry& entry, ScenePlayer& player, World& world) const;

  std::vector<Entry> entries;
  ArraysOf<Command> by_kind;
  uint32_t large = 0;  ///< How many count toward limits::large_commands.
};

/// A scene's joint, with the handles that its bodies have in the world.
JointDef with_bodies(JointDef joint, const std::vector<BodyId>& bodies);

}  // namespace fixstep::detail
