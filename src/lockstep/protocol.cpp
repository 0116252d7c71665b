#include "lockstep/protocol.hpp"

#include "io/binary/codec.hpp"

namespace fixstep::detail {

using namespace lockstep;

template <>
struct Describe<SeatSet> {
  static Layout layout() { return {Form::Unsigned, sizeof(SeatSet)}; }
};

FIXSTEP_RECORD(PlayerInput, "input", FIXSTEP_FIELD(commands), FIXSTEP_FIELD(bytes));
FIXSTEP_RECORD(TickInputs, "inputs", FIXSTEP_FIELD(players), FIXSTEP_FIELD(present));
FIXSTEP_DERIVED(TickInputs, FIXSTEP_FIELD(tick));  // It follows from a frame's place in its batch.
FIXSTEP_RECORD(Directive, "directive", FIXSTEP_FIELD(command), FIXSTEP_FIELD(due));
FIXSTEP_RECORD(Frame, "frame", FIXSTEP_FIELD(directives), FIXSTEP_FIELD(inputs), FIXSTEP_FIELD(hash));
FIXSTEP_RECORD(Batch, "batch", FIXSTEP_FIELD(epoch), FIXSTEP_FIELD(received), FIXSTEP_FIELD(first),
               FIXSTEP_FIELD(items));

FIXSTEP_RECORD(Hello, "hello", FIXSTEP_FIELD(protocol), FIXSTEP_FIELD(simulation), FIXSTEP_FIELD(game_version),
               FIXSTEP_FIELD(token));
FIXSTEP_RECORD(Goodbye, "goodbye", FIXSTEP_FIELD(reason), FIXSTEP_FIELD(may_return));
FIXSTEP_RECORD(Welcome, "welcome", FIXSTEP_FIELD(epoch), FIXSTEP_FIELD(player), FIXSTEP_FIELD(player_count),
               FIXSTEP_FIELD(input_delay), FIXSTEP_FIELD(max_prediction), FIXSTEP_FIELD(max_input_bytes),
               FIXSTEP_FIELD(timeout_ms), FIXSTEP_FIELD(token), FIXSTEP_FIELD(verdict), FIXSTEP_FIELD(bodies),
               FIXSTEP_FIELD(snapshot), FIXSTEP_FIELD(game_bytes));
FIXSTEP_RECORD(Inputs, "inputs", FIXSTEP_FIELD(batch), FIXSTEP_FIELD(confirmed), FIXSTEP_FIELD(hash));
FIXSTEP_RECORD(Frames, "frames", FIXSTEP_FIELD(batch), FIXSTEP_FIELD(first_input), FIXSTEP_FIELD(lead));
FIXSTEP_RECORD(Dump, "dump", FIXSTEP_FIELD(epoch), FIXSTEP_FIELD(tick), FIXSTEP_FIELD(snapshot),
               FIXSTEP_FIELD(game_bytes));
FIXSTEP_RECORD(End, "end", FIXSTEP_FIELD(tick));

template const Layout& layout_of<Message>();
template const Layout& layout_of<Frame>();
template const Layout& layout_of<PlayerInput>();

namespace lockstep {
namespace {

template <class T>
T decoded(std::span<const uint8_t> bytes) {
  T value;
  decode(bytes, value);
  return value;
}

}  // namespace

Bytes encode_message(const Message& message) { return encode(message); }
Bytes encode_input(const PlayerInput& input) { return encode(input); }
Bytes encode_frame(const Frame& frame) { return encode(frame); }

Message decode_message(std::span<const uint8_t> bytes) { return decoded<Message>(bytes); }
PlayerInput decode_input(std::span<const uint8_t> bytes) { return decoded<PlayerInput>(bytes); }
Frame decode_frame(std::span<const uint8_t> bytes) { return decoded<Frame>(bytes); }

bool starts_as_dump(std::span<const uint8_t> bytes) {
  static const uint8_t kind = encode_message(Dump{})[0];
  return !bytes.empty() && bytes[0] == kind;
}

}  // namespace lockstep
}  // namespace fixstep::detail
