#include "state/bodies/moves.hpp"

#include <set>

#include "geometry/range_checks.hpp"
#include "state/bodies/bodies.hpp"

namespace fixstep::detail {
namespace {

void index_row(Moves& moves, size_t row) {
  const uint32_t slot = moves.rows[row].body.index;
  if (slot >= moves.row_of_slot.size()) moves.row_of_slot.resize(slot + 1);
  moves.row_of_slot[slot] = static_cast<uint32_t>(row);
}

}  // namespace

void Moves::put(const Move& move) {
  if (find(move.body) != nullptr) {
    rows[row_of_slot[move.body.index]] = move;
  } else {
    rows.push_back(move);
    index_row(*this, rows.size() - 1);
  }
}

void Moves::erase(BodyId body) {
  const uint32_t row = row_of_slot[body.index];
  rows[row] = rows.back();
  index_row(*this, row);
  rows.pop_back();
}

void Moves::check_loaded() const {
  std::set<uint32_t> slots;
  for_each_named("rows", rows, [&](const Move& move) {
    require_count("body", move.body.index, 0, size_t{2} * limits::bodies);
    if (!slots.insert(move.body.index).second) throw Error(ErrorCode::Duplicate, "body", "has two moves");
    require_within("position", move.position, limits::coordinate);
    require_within("angle", move.angle, Fixed::ratio(31416, 10000));
    require_count("ticks_left", move.ticks_left, 1, limits::ticks);
  });
}

void Moves::rebuild_derived() {
  for (size_t row = 0; row < rows.size(); ++row) index_row(*this, row);
}

}  // namespace fixstep::detail
