#pragma once

#include <variant>

#include "fixstep/lockstep.hpp"
#include "io/binary/layout.hpp"

// The messages between a host and its players. The format is private, and any change needs a new `protocol_version`.
namespace fixstep::detail::lockstep {

using Bytes = std::vector<uint8_t>;

inline constexpr uint32_t protocol_version = 2;
inline constexpr uint32_t max_players = 64;
inline constexpr uint32_t max_spectators = 256;
inline constexpr uint32_t max_token_bytes = 128;
inline constexpr uint32_t max_ticks_ahead = 256;
/// The size limit of a batch, so that it fits one datagram. A single item that is larger is sent alone.
inline constexpr size_t batch_bytes = 1000;
/// An upper bound on the bytes that a message adds to its payload.
inline constexpr size_t envelope_bytes = 256;

/// A command from the host's director.
struct Directive {
  Command command;
  Setting<uint64_t> due;
  bool operator==(const Directive&) const = default;
};

/// Everything that goes into one tick, and the hash that the host got from it.
struct Frame {
  std::vector<Directive> directives;
  TickInputs inputs;
  uint64_t hash = 0;  ///< Of the world and the game's bytes together.
};

struct Hello {
  uint32_t protocol = 0;
  uint32_t simulation = 0;
  uint64_t game_version = 0;
  std::string token;
  bool spectate = false;
};

/// The host's state, for a player who joins or recovers. Each Welcome starts a new epoch for the seat, and messages
/// that are still in flight from an earlier epoch are ignored.
struct Welcome {
  uint32_t epoch = 0;
  uint32_t player = 0;
  uint32_t player_count = 0;
  uint32_t input_delay = 0;
  uint32_t max_prediction = 0;
  uint32_t max_input_bytes = 0;
  uint32_t timeout_ms = 0;
  std::string token;
  std::string verdict;  ///< After a desync: what differed.
  std::vector<BodyId> bodies;
  Bytes snapshot;
  Bytes game_bytes;
  bool turn_based = false;
};

/// What each unreliable message carries to measure the link.
struct Probe {
  uint16_t sequence = 0;
  Setting<uint16_t> echo;  ///< The newest sequence number from the other side, the first time that it is answered.
  uint16_t held_ms = 0;    ///< How long ago that came.
  uint8_t loss = 0;        ///< Of the other side's messages, in 255ths.
};

/// Encoded items for the ticks from `first` on.
struct Batch {
  uint32_t epoch = 0;
  uint64_t received = 0;  ///< The sender has all the other side's items before this tick.
  uint64_t first = 0;
  std::vector<Bytes> items;
  Setting<Probe> probe;
};

/// From a player. An item is a PlayerInput, or is empty to repeat the last bytes.
struct Inputs {
  Batch batch;
  uint64_t confirmed = 0;
  uint64_t hash = 0;         ///< The player's own, at `confirmed`.
  bool out_of_step = false;  ///< A Dump of the tick after `confirmed` is on its way.
};

/// From the host. An item is a Frame, or only its short hash if it is the `repeat_of` the one before.
struct Frames {
  Batch batch;
  Setting<uint64_t> first_input;  ///< The first tick that needs this player's input. Sent until an input comes.
  int32_t lead = 0;     ///< How far the player's inputs are ahead of the match's schedule. Below 0, it should hurry.
  uint32_t missed = 0;  ///< How many ticks the host has played beyond the player's last input.
};

/// From the host, reliably, whenever it changes.
struct Standing {
  uint32_t epoch = 0;
  uint32_t input_delay = 0;
  bool started = false;
  bool paused = false;
  Setting<uint64_t> rest_tick;  ///< A turn-based match waits at this tick, and both sides fall silent.
  uint32_t turn = no_seat;
  bool operator==(const Standing&) const = default;
};

/// A player's input in a turn-based match that rests at `tick`.
struct TurnMove {
  uint32_t epoch = 0;
  uint64_t tick = 0;
  Bytes input;
};

/// A player's state after the first tick whose hash differed from the host's.
struct Dump {
  uint32_t epoch = 0;
  uint64_t tick = 0;
  Bytes snapshot;
  Bytes game_bytes;
};

struct Goodbye {
  std::string reason;
  bool may_return = false;
};

struct End {
  uint64_t tick = 0;
};

/// Alternatives may only be appended.
using Message = std::variant<Hello, Goodbye, Welcome, Inputs, Frames, Dump, End, Standing, TurnMove>;

/// What is likely to follow these inputs: buttons stay down, but commands and orders do not repeat.
TickInputs repeat_of(const TickInputs& inputs);

/// Players compare this much of each hash. The host checks the whole of those that they report.
inline uint32_t short_hash(uint64_t hash) { return static_cast<uint32_t>(hash); }

Bytes encode_message(const Message& message);
Bytes encode_input(const PlayerInput& input);
Bytes encode_frame(const Frame& frame);
Bytes encode_repeated_frame(uint64_t hash);

/// These throw Error for malformed bytes.
Message decode_message(std::span<const uint8_t> bytes);
PlayerInput decode_input(std::span<const uint8_t> bytes);
/// `repeated` is the `repeat_of` the frame before.
Frame decode_frame(std::span<const uint8_t> bytes, const TickInputs& repeated);

/// Whether a message is a Dump, the only long message that a player may send. It reads only the first byte.
bool starts_as_dump(std::span<const uint8_t> bytes);
/// The same for a Welcome, the only message for which a session needs its game.
bool starts_as_welcome(std::span<const uint8_t> bytes);

}  // namespace fixstep::detail::lockstep

namespace fixstep::detail {

extern template const Layout& layout_of<lockstep::Message>();
extern template const Layout& layout_of<lockstep::Frame>();
extern template const Layout& layout_of<PlayerInput>();
extern template const Layout& layout_of<TickInputs>();

}  // namespace fixstep::detail
