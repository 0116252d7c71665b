#include "fixstep/game_state.hpp"
#include "fuzz/fuzz.hpp"
#include "io/json/json_document.hpp"

namespace fixstep::fuzz {
namespace {

struct SavedUnit {
  int16_t hp = 0;
  Vec2 goal;
  std::optional<BodyId> target;
  std::array<uint8_t, 2> marks{};

  static void fields(auto& io, auto& self) {
    io.field("hp", self.hp);
    io.field("goal", self.goal);
    io.field("target", self.target);
    io.field("marks", self.marks);
  }
};

struct SavedArmy {
  std::string name;
  bool won = false;
  Fixed gold;
  Random luck{1};
  std::vector<SavedUnit> units;

  static void fields(auto& io, auto& self) {
    io.field("name", self.name);
    io.field("won", self.won);
    io.field("gold", self.gold);
    io.field("luck", self.luck);
    io.field("units", self.units);
  }
};

Bytes saved_army(const SavedArmy& army) {
  Bytes bytes;
  save_state(army, bytes);
  return bytes;
}

bool is_json(const std::string& text) {
  try {
    detail::json::Document{"state"}.parse(text);
    return true;
  } catch (const Error& error) {
    return error.code() == ErrorCode::LimitExceeded;  // A state may nest a little deeper than a file.
  }
}

}  // namespace

Bytes state_seed() {
  return saved_army(
      {.name = "R\xC3\xB6te \"1\"", .gold = Fixed{-3}, .units = {{40, {1, 2}, BodyId{3, 1}, {7, 9}}, {}}});
}

void fuzz_state(const Bytes& input) {
  static const Bytes seed = state_seed();
  require(!first_state_difference(input, input), "a state does not differ from itself");
  const bool differs = first_state_difference(seed, input).has_value();
  require(differs == first_state_difference(input, seed).has_value(), "a difference is found from both sides");

  std::string json;
  if (accepts([&] { json = state_to_json(input); })) {
    require(differs || json == state_to_json(seed), "a whole state that is not the seed's differs from it");
    require(is_json(json), "a state's JSON can be read");
  }
  SavedArmy army;
  if (accepts([&] { load_state(input, army); }))
    require(state_to_json(saved_army(army)) == json, "what was loaded is saved with the same values");
}

/// A state has no checksum, so libFuzzer's own changes suit it.
Bytes mutate_state(const Bytes& /*input*/, Random& /*random*/) { return {}; }

}  // namespace fixstep::fuzz
