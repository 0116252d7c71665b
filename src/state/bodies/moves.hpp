#pragma once

#include <vector>

#include "base/reflect/schema.hpp"
#include "fixstep/body.hpp"

namespace fixstep::detail {

/// A kinematic body on its way to a pose.
struct Move {
  BodyId body;
  Vec2 position;
  Fixed angle;
  uint32_t ticks_left = 0;
  bool operator==(const Move&) const = default;
};

/// The moves under way, at most one for each body. That of a removed body stays until the end of the next step.
struct Moves {
  std::vector<Move> rows;
  /// A cache, by slot. An entry counts only if its row names that body, so it is never cleared.
  std::vector<uint32_t> row_of_slot;

  /// Null if the body has none.
  [[nodiscard]] const Move* find(BodyId body) const {
    if (body.index >= row_of_slot.size()) return nullptr;
    const uint32_t row = row_of_slot[body.index];
    return row < rows.size() && rows[row].body == body ? &rows[row] : nullptr;
  }
  /// Adds a move, or replaces the one that its body has.
  void put(const Move& move);
  /// The body must have one. The last row takes its place.
  void erase(BodyId body);

  void check_loaded() const;
  void rebuild_derived();
};

FIXSTEP_RECORD(Move, "move", FIXSTEP_FIELD(body), FIXSTEP_FIELD(position), FIXSTEP_FIELD(angle),
               FIXSTEP_FIELD(ticks_left));
FIXSTEP_RECORD(Moves, "moves", FIXSTEP_FIELD(rows));
FIXSTEP_DERIVED(Moves, FIXSTEP_FIELD(row_of_slot));

}  // namespace fixstep::detail
