#include <algorithm>
#include <unordered_map>

#include "fixstep/replay.hpp"
#include "io/json/json_write.hpp"
#include "io/replay/replay_format.hpp"

namespace fixstep {
namespace {

using detail::json::hash_text;

/// All that one replay can tell about the tick that differs.
struct Side {
  std::string source;
  uint64_t hash = 0;
  std::vector<RecordedCommand> commands;
  std::optional<World> before_commands;
  std::optional<World> before_step;
  std::optional<World> recorded;  ///< The state that the recording peer had.
};

/// Takes the recorded state from a snapshot, or else from a simulation that comes to the recorded hash.
Side examine(ReplayReader reader, bool at_end) {
  const ReplayTick line = at_end ? *reader.end() : reader.current();
  Side side{reader.source(), line.hash, line.commands};
  if (!line.snapshot.empty()) detail::load_keyframe(line, side.source, side.recorded.emplace());
  if (reader.inputs_only() || (!at_end && line.tick == reader.start().tick)) return side;

  ReplayPlayer player{std::move(reader)};
  player.seek(at_end ? line.tick : line.tick - 1);
  World& world = player.world();
  side.before_commands = world.clone();
  detail::apply_recorded(world, line.commands);
  side.before_step = world.clone();
  if (!at_end) world.step();
  if (!side.recorded && world.hash() == line.hash) side.recorded = std::move(world);
  return side;
}

bool names_body(const Command& command, BodyId body) {
  bool found = false;
  std::visit(
      [&]<class Kind>(const Kind& alternative) {
        detail::for_each_field<Kind>([&]<class Member>(const detail::Field<Kind, Member>& field) {
          if constexpr (std::same_as<Member, BodyId>) found = found || alternative.*field.member == body;
        });
      },
      command);
  return found;
}

using Commands = std::vector<const RecordedCommand*>;

std::string text_of(const RecordedCommand& recorded, const World* names = nullptr) {
  detail::SurfaceNames surfaces;
  return detail::command_json(recorded.command, recorded.due, surfaces, names);
}

/// The commands of `own` that `other` lacks.
Commands unmatched(const Side& own, const Side& other) {
  std::unordered_map<std::string, size_t> counts;
  for (const RecordedCommand& each : other.commands) ++counts[text_of(each)];
  Commands result;
  for (const RecordedCommand& each : own.commands) {
    size_t& count = counts[text_of(each)];
    if (count == 0) {
      result.push_back(&each);
    } else {
      --count;
    }
  }
  return result;
}

const RecordedCommand* aimed_at(const Commands& commands, const std::optional<Difference>& state) {
  if (!state || !state->body) return nullptr;
  const auto found = std::find_if(commands.begin(), commands.end(),
                                  [&](const RecordedCommand* each) { return names_body(each->command, state->body); });
  return found == commands.end() ? nullptr : *found;
}

std::string describe(const Side& side, const Commands& suspects, const std::optional<Difference>& state) {
  if (suspects.empty()) return {};
  const RecordedCommand* aimed = aimed_at(suspects, state);
  const RecordedCommand& chosen = aimed != nullptr ? *aimed : *suspects.front();
  return text_of(chosen, side.before_commands ? &*side.before_commands : nullptr);
}

std::string reason_for(const Side& a, const Side& b, bool other_commands) {
  if (a.hash == b.hash) return "the commands differ, though the recorded hashes are equal";
  if (!a.recorded || !b.recorded) {
    const std::string which = a.recorded ? b.source : b.recorded ? a.source : a.source + " or of " + b.source;
    return "the hashes differ, and playing the commands does not give the hash of " + which +
           "; a recording with a keyframe on every tick would hold its state";
  }
  if (other_commands) return "the commands differ";
  return a.before_step && b.before_step ? "the commands are equal, but the states are not"
                                        : "the starting states differ";
}

std::string simulations_of(const ReplayReader& a, const ReplayReader& b) {
  return a.source() + " is of simulation " + std::to_string(a.simulation()) + " and " + b.source() + " of simulation " +
         std::to_string(b.simulation());
}

bool have_commands(const ReplayReader& a, const ReplayReader& b) { return !a.inputs_only() && !b.inputs_only(); }

ReplayDifference explain(ReplayReader reader_a, ReplayReader reader_b, bool at_end) {
  const std::string simulations =
      reader_a.simulation() == reader_b.simulation() ? "" : simulations_of(reader_a, reader_b);
  ReplayDifference result{reader_a.current().tick};
  const bool needs_game = !have_commands(reader_a, reader_b);
  detail::ReplayAccess::check_rest(reader_a);
  detail::ReplayAccess::check_rest(reader_b);
  const Side a = examine(std::move(reader_a), at_end);
  const Side b = examine(std::move(reader_b), at_end);
  if (a.recorded && b.recorded) result.state = first_difference(*a.recorded, *b.recorded);

  const bool other_commands = a.before_step && b.before_step && a.commands != b.commands;
  result.reason = reason_for(a, b, other_commands);
  if (needs_game) {
    result.reason = "the hashes differ";
    if (!result.state) result.reason += "; a replay of inputs alone needs the game's code to give the state";
  }
  if (!other_commands && !simulations.empty()) result.reason = simulations + ": " + result.reason;
  if (!other_commands) return result;

  Commands only_a = unmatched(a, b);
  Commands only_b = unmatched(b, a);
  if (only_a.empty() && only_b.empty()) {
    const auto [in_a, in_b] = std::mismatch(a.commands.begin(), a.commands.end(), b.commands.begin(), b.commands.end());
    if (in_a != a.commands.end()) only_a = {&*in_a};
    if (in_b != b.commands.end()) only_b = {&*in_b};
    result.reason = "the commands come in another order";
  }
  // The step may have spread the difference to an older body. The one that the command changed is the better lead.
  const bool spread =
      result.state && aimed_at(only_a, result.state) == nullptr && aimed_at(only_b, result.state) == nullptr;
  if (spread || a.hash == b.hash) {
    std::optional<Difference> direct = first_difference(*a.before_step, *b.before_step);
    if (direct && direct->body) result.state = std::move(direct);
  }
  result.command_a = describe(a, only_a, result.state);
  result.command_b = describe(b, only_b, result.state);
  return result;
}

ReplayDifference stops_first(const ReplayReader& shorter) {
  const uint64_t last = shorter.current().tick;
  return {last + 1, shorter.source() + (shorter.end() != nullptr ? " ends" : " is cut short") + " after tick " +
                        std::to_string(last)};
}

/// Game hashes are compared where both have one: a server that runs no game code records none.
std::optional<ReplayDifference> compare_game_hashes(const ReplayTick& a, const ReplayTick& b) {
  if (!a.game_hash || !b.game_hash || a.game_hash == b.game_hash) return {};
  const auto text = [](const ReplayTick& line) { return '"' + hash_text(*line.game_hash) + '"'; };
  return ReplayDifference{a.tick, "the worlds agree, but the game's own state differs",
                          Difference{.field = "game_hash", .value_a = text(a), .value_b = text(b)}};
}

/// For two replays that have stopped after the same tick.
std::optional<ReplayDifference> compare_ends(ReplayReader a, ReplayReader b) {
  if (a.end() == nullptr || b.end() == nullptr) {
    const ReplayTick* only_end = a.end() != nullptr ? a.end() : b.end();
    if (only_end == nullptr || only_end->commands.empty()) return {};
    return stops_first(a.end() == nullptr ? a : b);
  }
  if (a.end()->hash != b.end()->hash || (have_commands(a, b) && a.end()->commands != b.end()->commands)) {
    return explain(std::move(a), std::move(b), true);
  }
  return compare_game_hashes(*a.end(), *b.end());
}

}  // namespace

std::optional<ReplayDifference> first_difference(ReplayReader a, ReplayReader b) {
  if (a.simulation() != b.simulation() && std::max(a.simulation(), b.simulation()) > simulation_number) {
    throw Error(ErrorCode::UnsupportedVersion, "", simulations_of(a, b) + ": their hashes cannot be compared");
  }
  while (a.current().tick != b.current().tick) {
    ReplayReader& earlier = a.current().tick < b.current().tick ? a : b;
    if (!earlier.next()) return stops_first(earlier);
  }
  // The commands that led to a replay's start are not in it, so those of the first shared tick are not compared.
  for (bool first = true;; first = false) {
    const ReplayTick& line_a = a.current();
    const ReplayTick& line_b = b.current();
    if (line_a.hash != line_b.hash || (!first && have_commands(a, b) && line_a.commands != line_b.commands)) {
      return explain(std::move(a), std::move(b), false);
    }
    if (auto found = compare_game_hashes(line_a, line_b)) {
      detail::ReplayAccess::check_rest(a);
      detail::ReplayAccess::check_rest(b);
      return found;
    }
    const bool more_a = a.next();
    const bool more_b = b.next();
    if (more_a != more_b) return stops_first(more_a ? b : a);
    if (!more_a) return compare_ends(std::move(a), std::move(b));
  }
}

}  // namespace fixstep
