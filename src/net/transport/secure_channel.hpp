#pragma once

#include <bitset>
#include <optional>
#include <span>

#include "net/transport/keys.hpp"
#include "net/transport/transport.hpp"

// Encryption for one UDP connection, made of libsodium's own constructions:
//
//   greeting, from the client:  a version byte, and a public key that is new for this connection
//   answer, from the server:    its lasting public key, a nonce, and a new public key in a crypto_box to the client's
//
// Only the holder of the lasting key can make that box, and it opens only for this client, so the server is proved
// before the client sends anything else. crypto_kx on the two new keys gives a key for each direction, so a stolen
// lasting key opens no recorded traffic. The client then proves itself with its token, inside the channel.
//
// Each message is sealed with ChaCha20-Poly1305, under a counter as its nonce. Reliable messages arrive in order, so
// only the others carry their counter.
namespace fixstep::detail::net {

class SecureChannel {
 public:
  /// The most that sealing adds to a message.
  static constexpr size_t overhead = 26;

  static Bytes greeting(const KeyPair& client);
  /// The server's end. Fills in its answer. Throws Error for a bad greeting.
  static SecureChannel accept(std::span<const uint8_t> greeting, const KeyPair& server, Bytes& answer);
  /// The client's end. Throws Error unless the answer proves the key, or any key if `fingerprint` is empty.
  static SecureChannel connect(std::span<const uint8_t> answer, const KeyPair& client, const std::string& fingerprint);

  Bytes seal(std::span<const uint8_t> message, bool reliable);
  /// Empty, with nothing changed, for a message that is forged, damaged, repeated or very late.
  std::optional<Bytes> open(std::span<const uint8_t> sealed, bool reliable);

 private:
  SecureChannel() = default;
  [[nodiscard]] bool is_new(uint64_t counter) const;
  void mark_seen(uint64_t counter);

  Key sending_key_{};
  Key receiving_key_{};
  uint64_t sent_reliable_ = 0;
  uint64_t sent_unreliable_ = 0;
  uint64_t received_reliable_ = 0;
  uint64_t newest_unreliable_ = 0;
  std::bitset<256> seen_;  ///< Bit n is for the counter n before the newest.
};

}  // namespace fixstep::detail::net
