#pragma once

#include <span>

#include "net/transport/transport.hpp"

namespace fixstep::detail::net {

/// What a restarted server needs beside a match's replay. It holds the tokens, so it stays out of the replay.
struct SavedMatch {
  std::string label;
  uint16_t port = 0;  ///< These two are where the players will look for it. 0 is none.
  uint16_t websocket_port = 0;
  Bytes seats;  ///< From `LockstepHost::save_seats`.
  bool operator==(const SavedMatch&) const = default;
};

Bytes encode_saved_match(const SavedMatch& match);
/// Throws Error for damaged bytes, and for those of a later version.
SavedMatch decode_saved_match(std::span<const uint8_t> bytes);

}  // namespace fixstep::detail::net
