#include "io/replay/match_writer.hpp"

#include "fixstep/checkpoint.hpp"
#include "io/replay/line_members.hpp"
#include "io/replay/replay_format.hpp"

namespace fixstep::detail {
namespace {

template <class Items, class ToJson>
void append_each(std::string& line, std::string_view key, const Items& items, ToJson to_json) {
  if (items.empty()) return;
  append_key(line, key) += '[';
  for (const auto& item : items) (line += to_json(item)) += ',';
  line.back() = ']';
}

std::string order_json(const std::vector<uint8_t>& order) { return '"' + to_base64(order) + '"'; }

void append_frame(std::string& line, std::span<const RecordedCommand> directives, const TickInputs& inputs,
                  SurfaceNames& surfaces) {
  append_key(line, "frame") += '{';
  append_each(line, "directives", directives,
              [&](const RecordedCommand& each) { return command_json(each.command, each.due, surfaces); });
  append_key(line, "players") += '[';
  for (uint32_t seat = 0; seat < inputs.players.size(); ++seat) {
    const PlayerInput& input = inputs.players[seat];
    line += seat == 0 ? "{" : ",{";
    if (!inputs.is_present(seat)) append_key(line, "absent") += "true";
    if (inputs.is_filled_in(seat)) append_key(line, "filled_in") += "true";
    append_each(line, "commands", input.commands,
                [&](const Command& each) { return command_json(each, {}, surfaces); });
    if (!input.bytes.empty()) append_bytes(line, "bytes", input.bytes);
    append_each(line, "orders", input.orders, order_json);
    line += '}';
  }
  line += ']';
  append_each(line, "host_orders", inputs.host_orders, order_json);
  line += '}';
}

}  // namespace

void MatchWriter::append_start(std::string& line, const RecordedMatch& match, std::span<const uint8_t> game_bytes,
                               const std::string& commands) {
  append_key(line, "match") += '{';
  append_key(line, "game_version") += std::to_string(match.game_version);
  append_key(line, "keyframe_interval") += std::to_string(match.keyframe_interval);
  line += '}';
  append_game(line, game_bytes, &commands);
}

void MatchWriter::append_tick(std::string& line, std::span<const RecordedCommand> directives, const TickInputs& inputs,
                              std::span<const uint8_t> game_bytes, const std::string* commands) {
  if (commands != nullptr || !directives.empty() || !repeats(inputs)) {
    append_frame(line, directives, inputs, surfaces_);
    remember(inputs);
  }
  append_game(line, game_bytes, commands);
}

bool MatchWriter::repeats(const TickInputs& inputs) const {
  return inputs.present == repeated_.present && inputs.filled_in == repeated_.filled_in && inputs.host_orders.empty() &&
         inputs.players == repeated_.players;
}

void MatchWriter::remember(const TickInputs& inputs) {
  repeated_.present = inputs.present;
  repeated_.filled_in = inputs.filled_in;
  repeated_.players.resize(inputs.players.size());
  for (size_t seat = 0; seat < inputs.players.size(); ++seat)
    repeated_.players[seat].bytes = inputs.players[seat].bytes;
}

void MatchWriter::append_game(std::string& line, std::span<const uint8_t> game_bytes, const std::string* commands) {
  const uint64_t hash = hash_bytes(game_bytes);
  if (commands != nullptr || hash != game_hash_) append_hash(line, "game_hash", hash);
  game_hash_ = hash;
  if (commands == nullptr) return;
  append_key(line, "game") += '{';
  append_bytes(line, "bytes", game_bytes);
  append_list(line, "commands", *commands);
  line += '}';
}

}  // namespace fixstep::detail
