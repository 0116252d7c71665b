#pragma once

#include <variant>

#include "fixstep/lockstep.hpp"
#include "io/binary/layout.hpp"

// The messages between a host and its players. The format is private, and any change needs a new `protocol_version`.
namespace fixstep::detail::lockstep {

using Bytes = std::vector<uint8_t>;

inline constexpr uint32_t protocol_version = 1;
inline constexpr uint32_t max_players = 64;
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
};

/// Encoded items for the ticks from `first` on.
struct Batch {
  uint32_t epoch = 0;
  uint64_t received = 0;  ///< The sender has all the other side's items before this tick.
  uint64_t first = 0;
  std::vector<Bytes> items;
};

/// From a player. The items are PlayerInputs.
struct Inputs {
  Batch batch;
  uint64_t confirmed = 0;
  uint64_t hash = 0;  ///< The player's own, at `confirmed`.
};

/// From the host. The items are Frames.
struct Frames {
  Batch batch;
  Setting<uint64_t> first_input;  ///< The first tick that the host waits for this player in.
  uint32_t lead = 0;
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
using Message = std::variant<Hello, Goodbye, Welcome, Inputs, Frames, Dump, End>;

Bytes encode_message(const Message& message);
Bytes encode_input(const PlayerInput& input);
Bytes encode_frame(const Frame& frame);

/// These throw Error for malformed bytes.
Message decode_message(std::span<const uint8_t> bytes);
PlayerInput decode_input(std::span<const uint8_t> bytes);
Frame decode_frame(std::span<const uint8_t> bytes);

/// Whether a message is a Dump, the only long message that a player may send. It reads only the first byte.
bool starts_as_dump(std::span<const uint8_t> bytes);

}  // namespace fixstep::detail::lockstep

namespace fixstep::detail {

extern template const Layout& layout_of<lockstep::Message>();
extern template const Layout& layout_of<lockstep::Frame>();
extern template const Layout& layout_of<PlayerInput>();

}  // namespace fixstep::detail
