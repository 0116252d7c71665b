#include "lockstep/desync.hpp"

#include <algorithm>

#include "fixstep/game_state.hpp"
#include "io/diff/difference_owner.hpp"
#include "io/snapshot/snapshot_state.hpp"
#include "world/state.hpp"
#include "world/surface_tally.hpp"

namespace fixstep {
namespace {

/// Room for a small mesh that only the player has.
constexpr uint64_t spare_surface_numbers = 65'536;

std::string field_text(const Difference& found) {
  return found.field + " is " + found.value_b + ", not " + found.value_a;
}

}  // namespace

Desync detail::lockstep::diagnose(std::optional<Dump> expected, Dump actual) {
  Desync desync{.tick = actual.tick,
                .actual_snapshot = std::move(actual.snapshot),
                .actual_game_bytes = std::move(actual.game_bytes)};
  if (!expected) return desync;
  desync.expected_snapshot = std::move(expected->snapshot);
  desync.expected_game_bytes = std::move(expected->game_bytes);
  if (desync.actual_snapshot.empty()) return desync;

  const Bytes& right = desync.expected_game_bytes;
  const Bytes& wrong = desync.actual_game_bytes;
  if (right != wrong) {
    desync.game_byte = static_cast<size_t>(std::mismatch(right.begin(), right.end(), wrong.begin(), wrong.end()).first -
                                           right.begin());
    desync.game_difference = first_state_difference(right, wrong);
  }
  try {
    const World world = load_snapshot(desync.expected_snapshot);
    World dumped;
    const State& own = state_of(world);
    load_snapshot_with(desync.actual_snapshot,
                       {2 * vertices_in(own) + 4096, 2 * SurfaceTally::numbers_in(own) + spare_surface_numbers},
                       dumped);
    desync.difference = first_difference(world, dumped);
  } catch (const Error& error) {
    // The dump does not load, so report the field that failed validation.
    desync.difference = Difference{
        .field = error.field().empty() ? "snapshot" : error.field(), .value_a = "\"valid\"", .value_b = "\"invalid\""};
  }
  return desync;
}

std::string to_string(const Desync& desync) {
  std::string text = "tick " + std::to_string(desync.tick) + ": ";
  if (const auto& found = desync.difference) {
    if (!found->name.empty()) {
      text += std::string{detail::owner_kind(*found)} + " \"" + found->name + "\": ";
    } else if (found->key != 0) {
      text += "the body with key " + std::to_string(found->key) + ": ";
    } else if (found->body) {
      text += "body " + std::to_string(found->body.index) + ": ";
    }
    text += field_text(*found) + (desync.game_byte ? "; " : "");
  }
  if (desync.game_difference) return text + field_text(*desync.game_difference);
  if (desync.game_byte) return text + "the game's own bytes differ at byte " + std::to_string(*desync.game_byte);
  if (desync.difference) return text;
  const bool compared = !desync.expected_snapshot.empty() && !desync.actual_snapshot.empty();
  return text + (compared ? "the hashes differ, but the saved states do not" : "the hashes differ");
}

}  // namespace fixstep
