#include "lockstep/protocol.hpp"

#include "io/binary/codec.hpp"
#include "lockstep/stream_codec.hpp"
#include "lockstep/varint.hpp"

namespace fixstep::detail {

using namespace lockstep;

template <>
struct Describe<SeatSet> {
  static Layout layout() { return {Form::Unsigned, sizeof(SeatSet)}; }
};

FIXSTEP_RECORD(PlayerInput, "input", FIXSTEP_FIELD(commands), FIXSTEP_FIELD(bytes), FIXSTEP_FIELD(orders));
FIXSTEP_RECORD(TickInputs, "inputs", FIXSTEP_FIELD(players), FIXSTEP_FIELD(present), FIXSTEP_FIELD(host_orders),
               FIXSTEP_FIELD(filled_in));
// The tick follows from a frame's place in its batch, and the host never guesses.
FIXSTEP_DERIVED(TickInputs, FIXSTEP_FIELD(tick), FIXSTEP_FIELD(guessed));
FIXSTEP_RECORD(Directive, "directive", FIXSTEP_FIELD(command), FIXSTEP_FIELD(due));
FIXSTEP_RECORD(Frame, "frame", FIXSTEP_FIELD(directives), FIXSTEP_FIELD(inputs), FIXSTEP_FIELD(hash));
FIXSTEP_RECORD(Probe, "probe", FIXSTEP_FIELD(sequence), FIXSTEP_FIELD(echo), FIXSTEP_FIELD(held_ms),
               FIXSTEP_FIELD(loss));
FIXSTEP_RECORD(Batch, "batch", FIXSTEP_FIELD(epoch), FIXSTEP_FIELD(received), FIXSTEP_FIELD(first),
               FIXSTEP_FIELD(items), FIXSTEP_FIELD(probe));

FIXSTEP_RECORD(Hello, "hello", FIXSTEP_FIELD(protocol), FIXSTEP_FIELD(simulation), FIXSTEP_FIELD(game_version),
               FIXSTEP_FIELD(token), FIXSTEP_FIELD(spectate));
FIXSTEP_RECORD(Goodbye, "goodbye", FIXSTEP_FIELD(reason), FIXSTEP_FIELD(may_return));
FIXSTEP_RECORD(Welcome, "welcome", FIXSTEP_FIELD(epoch), FIXSTEP_FIELD(player), FIXSTEP_FIELD(player_count),
               FIXSTEP_FIELD(input_delay), FIXSTEP_FIELD(max_prediction), FIXSTEP_FIELD(max_input_bytes),
               FIXSTEP_FIELD(timeout_ms), FIXSTEP_FIELD(token), FIXSTEP_FIELD(verdict), FIXSTEP_FIELD(bodies),
               FIXSTEP_FIELD(snapshot), FIXSTEP_FIELD(game_bytes), FIXSTEP_FIELD(turn_based));
FIXSTEP_RECORD(Inputs, "inputs", FIXSTEP_FIELD(batch), FIXSTEP_FIELD(confirmed), FIXSTEP_FIELD(hash),
               FIXSTEP_FIELD(out_of_step));
FIXSTEP_RECORD(Frames, "frames", FIXSTEP_FIELD(batch), FIXSTEP_FIELD(first_input), FIXSTEP_FIELD(lead),
               FIXSTEP_FIELD(missed));
FIXSTEP_RECORD(Standing, "standing", FIXSTEP_FIELD(epoch), FIXSTEP_FIELD(input_delay), FIXSTEP_FIELD(started),
               FIXSTEP_FIELD(paused), FIXSTEP_FIELD(rest_tick), FIXSTEP_FIELD(turn));
FIXSTEP_RECORD(TurnMove, "move", FIXSTEP_FIELD(epoch), FIXSTEP_FIELD(tick), FIXSTEP_FIELD(input));
FIXSTEP_RECORD(Dump, "dump", FIXSTEP_FIELD(epoch), FIXSTEP_FIELD(tick), FIXSTEP_FIELD(snapshot),
               FIXSTEP_FIELD(game_bytes));
FIXSTEP_RECORD(End, "end", FIXSTEP_FIELD(tick));

template const Layout& layout_of<Message>();
template const Layout& layout_of<Frame>();
template const Layout& layout_of<PlayerInput>();
template const Layout& layout_of<TickInputs>();

namespace lockstep {
namespace {

/// A whole frame is always longer.
constexpr size_t repeated_frame_bytes = 4;

template <class T>
T decoded(std::span<const uint8_t> bytes) {
  T value;
  decode(bytes, value);
  return value;
}

template <class T>
bool starts_as(std::span<const uint8_t> bytes) {
  static const uint8_t kind = encode_message(T{})[0];
  return !bytes.empty() && bytes[0] == kind;
}

}  // namespace

TickInputs repeat_of(const TickInputs& inputs) {
  TickInputs repeated{.tick = inputs.tick + 1, .present = inputs.present, .filled_in = inputs.filled_in};
  for (const PlayerInput& input : inputs.players) repeated.players.push_back({.bytes = input.bytes});
  return repeated;
}

Bytes encode_message(const Message& message) {
  if (const auto* inputs = std::get_if<Inputs>(&message)) return encode_stream_message(*inputs);
  if (const auto* frames = std::get_if<Frames>(&message)) return encode_stream_message(*frames);
  return encode(message);
}
Bytes encode_input(const PlayerInput& input) { return encode(input); }
Bytes encode_frame(const Frame& frame) { return encode(frame); }
Bytes encode_repeated_frame(uint64_t hash) {
  Bytes bytes;
  put_fixed_width(bytes, short_hash(hash), repeated_frame_bytes);
  return bytes;
}

Message decode_message(std::span<const uint8_t> bytes) {
  return is_stream_message(bytes) ? decode_stream_message(bytes) : decoded<Message>(bytes);
}
PlayerInput decode_input(std::span<const uint8_t> bytes) { return decoded<PlayerInput>(bytes); }
Frame decode_frame(std::span<const uint8_t> bytes, const TickInputs& repeated) {
  if (bytes.size() != repeated_frame_bytes) return decoded<Frame>(bytes);
  return {.inputs = repeated, .hash = ByteCursor{bytes}.fixed_width(repeated_frame_bytes)};
}

bool starts_as_dump(std::span<const uint8_t> bytes) { return starts_as<Dump>(bytes); }
bool starts_as_welcome(std::span<const uint8_t> bytes) { return starts_as<Welcome>(bytes); }

}  // namespace lockstep
}  // namespace fixstep::detail
