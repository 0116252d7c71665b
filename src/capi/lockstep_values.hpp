#pragma once

#include "capi/list_output.hpp"
#include "fixstep/lockstep.hpp"

// What sessions, hosts and sync tests share, between its C and C++ forms.
namespace fixstep::detail::capi {

inline ElapsedTime from_seconds(double seconds) { return std::chrono::duration<double>{seconds}; }

inline fxs_link_stats link_to_c(const LinkStats& link) {
  return {link.ping_ms, link.jitter_ms, link.loss_in, link.loss_out};
}

/// Points into `bytes`.
inline fxs_bytes bytes_to_c(std::span<const uint8_t> bytes) {
  return {.bytes = bytes.data(), .byte_count = static_cast<uint32_t>(bytes.size())};
}

/// Reuses the memory of `input`. Null gives an empty one.
void read_player_input(const fxs_player_input* given, PlayerInput& input);

/// Points into `desync` and `loans`.
const fxs_desync* lend_desync(const Desync& desync, Loans& loans);

/// Keeps the packets and the notices that were last taken from a session or a host.
class Mail {
 public:
  /// The arguments are checked before anything is taken.
  template <class Source>
  void take_packets(Source& source, const fxs_packet** packets, uint32_t* count) {
    const ListOutput output{sizeof(fxs_packet), "", packets, count};
    packets_ = source.take_packets();
    lend_packets(output);
  }

  template <class Source>
  void take_notices(Source& source, uint32_t notice_size, const fxs_notice** notices, uint32_t* count) {
    const ListOutput output{notice_size, "notice_size", notices, count};
    notices_ = source.take_notices();
    lend_notices(output);
  }

 private:
  void lend_packets(const ListOutput<fxs_packet>& output);
  void lend_notices(const ListOutput<fxs_notice>& output);

  std::vector<Packet> packets_;
  std::vector<uint64_t> lent_packets_;
  std::vector<LockstepNotice> notices_;
  Loans lent_notices_;
};

}  // namespace fixstep::detail::capi
