#pragma once

#include "lockstep/link_meter.hpp"
#include "lockstep/stream.hpp"

namespace fixstep::detail::lockstep {

/// The host's end of the connection to a player or a spectator.
struct Peer {
  enum class Phase : uint8_t { Vacant, Loading, Playing };

  /// A session sends about two messages every 4 ms at most, or more if its inputs are long. The burst allows for a
  /// backlog that arrives all at once.
  static constexpr uint32_t messages_per_second = 2000;
  static constexpr uint32_t message_burst = 4000;

  Setting<uint32_t> player;  ///< Empty for a spectator.
  Phase phase = Phase::Vacant;
  uint32_t connection = 0;
  uint32_t epoch = 0;  ///< 0 until someone has had this place.
  uint32_t desyncs = 0;
  Outbox frames;
  uint64_t joined_at = 0;     ///< The tick of its Welcome.
  uint64_t acknowledged = 0;  ///< It has the frames before this tick.
  Setting<Standing> told;
  std::optional<Dump> expected;  ///< The host's state at the tick of a Dump that is on its way.
  LinkMeter link;
  nanoseconds silence{};
  nanoseconds awaited{};  ///< How long the host has waited for its next input, or for it to load.
  RateLimit messages{messages_per_second, message_burst};
  /// Only the holder of its token may have it: the seat was first claimed by token, or its player has played a tick.
  bool reserved = false;
  bool awaited_back = false;  ///< It was connected to the host whose seats this one loaded, and play waits for it.
  std::string closed;         ///< Why nobody may have the seat, if so.

  [[nodiscard]] bool connected() const { return phase != Phase::Vacant; }
  [[nodiscard]] bool playing() const { return phase == Phase::Playing; }
};

}  // namespace fixstep::detail::lockstep
