#pragma once

#include "lockstep/protocol.hpp"

// The bytes of LockstepHost::save_seats: a version, the match's part, each seat's, and a hash of all that.
namespace fixstep::detail::lockstep {

/// The text is borrowed, from the host or from the bytes.
struct SavedSeat {
  std::string_view token;
  std::string_view closed;
  uint32_t input_delay = 0;
  bool given_out = false;
  bool reserved = false;
  bool connected = false;
};

struct SavedSeats {
  bool started = false;
  bool paused = false;
  std::string_view spectator_token;
  std::vector<SavedSeat> seats;
};

/// Replaces what is in `bytes`.
void write_seats(const SavedSeats& saved, Bytes& bytes);
/// Throws Error for bytes that are damaged, or of a later version.
SavedSeats read_seats(std::span<const uint8_t> bytes);

}  // namespace fixstep::detail::lockstep
