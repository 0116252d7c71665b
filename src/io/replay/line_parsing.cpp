#include "io/replay/line_parsing.hpp"

#include <charconv>

#include "io/binary/base64.hpp"
#include "io/binary/surface_store.hpp"
#include "io/json/json_records.hpp"
#include "io/replay/replay_format.hpp"

namespace fixstep::detail::replay_lines {
namespace {

using json::Object;
using json::Value;

uint64_t read_hash(Value value) {
  const std::string_view text = json::read_text(value);
  const char* end = text.data() + text.size();
  uint64_t hash = 0;
  if (text.size() != 16 || std::from_chars(text.data(), end, hash, 16).ptr != end) {
    value.fail("must be 16 hexadecimal digits, not " + json::quote_short(text));
  }
  return hash;
}

std::vector<uint8_t> read_bytes(Value value) {
  std::optional<std::vector<uint8_t>> bytes = detail::from_base64(json::read_text(value));
  if (!bytes) value.fail("is not base64");
  return std::move(*bytes);
}

class CommandReader : public json::RecordReader {
 public:
  explicit CommandReader(SurfaceStore& surfaces) : surfaces_(surfaces) {}

 private:
  Geometry3D find_surface(Value name) override {
    const uint64_t hash = read_hash(name);
    return json::check_at(name, [&] { return surfaces_.find(hash); });
  }

  SurfaceStore& surfaces_;
};

std::vector<RecordedCommand> read_commands(Value list, const Surfaces& surfaces) {
  std::vector<RecordedCommand> commands;
  json::read_list_size(list, limits::commands);
  CommandReader reader{*surfaces};
  for (const Value item : list) {
    Object object{item};
    RecordedCommand& recorded = commands.emplace_back();
    reader.read_keys(object, recorded.command);
    if (const auto due = object.take("due")) recorded.due = json::read_unsigned(*due);
    object.finish();
  }
  return commands;
}

std::vector<RecordedInput> read_inputs(Value list) {
  std::vector<RecordedInput> inputs;
  json::read_list_size(list, limits::commands);
  for (const Value item : list) {
    Object object{item};
    RecordedInput& input = inputs.emplace_back();
    if (const auto player = object.need("player")) {
      input.player = static_cast<uint32_t>(json::read_unsigned(*player, UINT32_MAX));
    }
    if (const auto bytes = object.need("bytes")) input.bytes = read_bytes(*bytes);
    object.finish();
  }
  return inputs;
}

std::vector<std::vector<uint8_t>> read_orders(Value list) {
  std::vector<std::vector<uint8_t>> orders;
  json::read_list_size(list, limits::commands);
  for (const Value item : list) orders.push_back(read_bytes(item));
  return orders;
}

void read_player(Value value, const Surfaces& surfaces, TickInputs& inputs) {
  const auto seat = static_cast<uint32_t>(inputs.players.size());
  PlayerInput& input = inputs.players.emplace_back();
  Object object{value};
  if (const auto absent = object.take("absent"); !absent || !json::read_bool(*absent)) inputs.present.add(seat);
  if (const auto late = object.take("filled_in"); late && json::read_bool(*late)) inputs.filled_in.add(seat);
  if (const auto bytes = object.take("bytes")) input.bytes = read_bytes(*bytes);
  if (const auto orders = object.take("orders")) input.orders = read_orders(*orders);
  if (const auto commands = object.take("commands")) {
    for (RecordedCommand& recorded : read_commands(*commands, surfaces)) {
      if (recorded.due) commands->fail("a player cannot schedule a command");
      input.commands.push_back(std::move(recorded.command));
    }
  }
  object.finish();
}

RecordedFrame read_frame(Value value, const Surfaces& surfaces, uint64_t tick) {
  constexpr size_t most_players = 64;
  Object object{value};
  RecordedFrame frame{.inputs = {.tick = tick - 1}};
  if (const auto directives = object.take("directives")) frame.directives = read_commands(*directives, surfaces);
  if (const auto players = object.need("players")) {
    json::read_list_size(*players, most_players);
    for (const Value player : *players) read_player(player, surfaces, frame.inputs);
  }
  if (const auto orders = object.take("host_orders")) frame.inputs.host_orders = read_orders(*orders);
  object.finish();
  return frame;
}

GameKeyframe read_game(Value value, const Surfaces& surfaces) {
  Object object{value};
  GameKeyframe game;
  if (const auto bytes = object.need("bytes")) game.bytes = read_bytes(*bytes);
  if (const auto commands = object.take("commands")) game.commands = read_commands(*commands, surfaces);
  object.finish();
  return game;
}

RecordedMatch read_match(Value value) {
  Object object{value};
  RecordedMatch match;
  if (const auto version = object.take("game_version")) match.game_version = json::read_unsigned(*version);
  if (const auto interval = object.take("keyframe_interval"))
    match.keyframe_interval = static_cast<uint32_t>(json::read_unsigned(*interval, UINT32_MAX));
  object.finish();
  return match;
}

/// Any line may hold "meta", which is for other programs, and "surfaces".
void finish_line(Object& line) {
  line.take("surfaces");
  if (const auto meta = line.take("meta")) meta->expect(json::Kind::Object, "an object");
  line.finish();
}

/// Adds a line's inputs and game data to those that `out` has.
void read_game_data(Object& line, const Surfaces& surfaces, ReplayTick& out) {
  if (const auto inputs = line.take("inputs")) {
    for (RecordedInput& input : read_inputs(*inputs)) out.inputs.push_back(std::move(input));
  }
  if (const auto hash = line.take("game_hash")) out.game_hash = read_hash(*hash);
  if (const auto game = line.take("game")) out.game = read_game(*game, surfaces);
}

}  // namespace

void read_surfaces(Value line, uint64_t offset, SurfaceStore& surfaces) {
  const std::optional<Value> given = line.find("surfaces");
  if (!given) return;
  given->expect(json::Kind::Object, "an object");
  for (const Value name : *given) {
    if (const uint64_t hash = read_hash(name); !surfaces.has(hash))
      surfaces.add(hash, read_bytes(name.value()), offset);
  }
}

ReplayHeader read_header(Value line, const Surfaces& surfaces) {
  json::check_format(line, replay_format, replay_version);
  Object object{line};
  object.take("format");
  object.take("version");
  ReplayHeader out;
  if (const auto number = object.need("simulation"))
    out.simulation = static_cast<uint32_t>(json::read_unsigned(*number, UINT32_MAX));
  if (const auto flag = object.take("inputs_only")) out.inputs_only = json::read_bool(*flag);
  if (const auto tick = object.need("start_tick")) out.start.tick = json::read_unsigned(*tick, INT64_MAX);
  if (const auto hash = object.need("start_hash")) out.start.hash = read_hash(*hash);
  if (const auto snapshot = object.need("snapshot")) out.start.snapshot = read_bytes(*snapshot);
  out.start.surfaces = surfaces;
  finish_line(object);
  return out;
}

void read_addendum(Value line, const Surfaces& surfaces, ReplayTick& tick, std::optional<RecordedMatch>* match) {
  Object object{line};
  object.take("after_tick");
  read_game_data(object, surfaces, tick);
  if (const auto found = match != nullptr ? object.take("match") : std::nullopt) *match = read_match(*found);
  finish_line(object);
}

ReplayTick read_tick(Value line, const Surfaces& surfaces) {
  Object object{line};
  ReplayTick out;
  if (const auto tick = object.need("tick")) out.tick = json::read_unsigned(*tick, INT64_MAX);
  if (const auto hash = object.need("hash")) out.hash = read_hash(*hash);
  if (const auto commands = object.take("commands")) out.commands = read_commands(*commands, surfaces);
  read_game_data(object, surfaces, out);
  if (const auto frame = object.take("frame")) out.frame = read_frame(*frame, surfaces, out.tick);
  if (const auto snapshot = object.take("snapshot")) out.snapshot = read_bytes(*snapshot);
  if (!out.snapshot.empty()) out.surfaces = surfaces;
  finish_line(object);
  return out;
}

ReplayTick read_end(Value line, const Surfaces& surfaces) {
  Object object{line};
  ReplayTick out;
  if (const auto tick = object.need("end_tick")) out.tick = json::read_unsigned(*tick);
  if (const auto hash = object.need("end_hash")) out.hash = read_hash(*hash);
  if (const auto commands = object.take("commands")) out.commands = read_commands(*commands, surfaces);
  if (const auto hash = object.take("game_hash")) out.game_hash = read_hash(*hash);
  finish_line(object);
  return out;
}

}  // namespace fixstep::detail::replay_lines
