#include "net/transport/secure_channel.hpp"

#include <sodium.h>

#include <algorithm>

#include "lockstep/varint.hpp"

namespace fixstep::detail::net {
namespace {

constexpr uint8_t channel_version = 1;
constexpr size_t key_bytes = sizeof(Key);
constexpr size_t tag_bytes = crypto_aead_chacha20poly1305_ietf_ABYTES;
constexpr size_t box_at = key_bytes + crypto_box_NONCEBYTES;
constexpr size_t answer_bytes = box_at + crypto_box_MACBYTES + key_bytes;
static_assert(key_bytes == crypto_kx_PUBLICKEYBYTES);
static_assert(key_bytes == crypto_aead_chacha20poly1305_ietf_KEYBYTES);

using Nonce = std::array<uint8_t, crypto_aead_chacha20poly1305_ietf_NPUBBYTES>;

Nonce nonce_of(uint64_t counter, bool reliable) {
  Nonce nonce{};
  for (size_t at = 0; at < sizeof counter; ++at) nonce[at] = static_cast<uint8_t>(counter >> 8 * at);
  nonce.back() = reliable ? 1 : 0;
  return nonce;
}

void require(bool holds, const char* cause) {
  if (!holds) throw Error(ErrorCode::InvalidValue, "", cause);
}

}  // namespace

Bytes SecureChannel::greeting(const KeyPair& client) {
  Bytes bytes(1 + key_bytes, channel_version);
  std::ranges::copy(client.public_key, bytes.begin() + 1);
  return bytes;
}

SecureChannel SecureChannel::accept(std::span<const uint8_t> greeting, const KeyPair& server, Bytes& answer) {
  require(greeting.size() == 1 + key_bytes && greeting[0] == channel_version,
          "it did not start to encrypt, so it may be of an older release");
  const uint8_t* client_key = &greeting[1];
  const KeyPair fresh = KeyPair::random();
  answer.resize(answer_bytes);
  std::ranges::copy(server.public_key, answer.begin());
  randombytes_buf(&answer[key_bytes], crypto_box_NONCEBYTES);
  SecureChannel channel;
  require(crypto_box_easy(&answer[box_at], fresh.public_key.data(), key_bytes, &answer[key_bytes], client_key,
                          server.secret_key.data()) == 0 &&
              crypto_kx_server_session_keys(channel.receiving_key_.data(), channel.sending_key_.data(),
                                            fresh.public_key.data(), fresh.secret_key.data(), client_key) == 0,
          "its key is not valid");
  return channel;
}

SecureChannel SecureChannel::connect(std::span<const uint8_t> answer, const KeyPair& client,
                                     const std::string& expected) {
  require(answer.size() == answer_bytes, "the server did not start to encrypt, so it may be of an older release");
  Key lasting{};
  std::copy_n(answer.begin(), key_bytes, lasting.begin());
  require(expected.empty() || expected == fingerprint(lasting),
          "the server's key is not the expected one: the token or key is for another server, or this is an impostor");
  Key fresh{};
  SecureChannel channel;
  require(crypto_box_open_easy(fresh.data(), &answer[box_at], answer_bytes - box_at, &answer[key_bytes], lasting.data(),
                               client.secret_key.data()) == 0 &&
              crypto_kx_client_session_keys(channel.receiving_key_.data(), channel.sending_key_.data(),
                                            client.public_key.data(), client.secret_key.data(), fresh.data()) == 0,
          "the server could not prove its key");
  return channel;
}

Bytes SecureChannel::seal(std::span<const uint8_t> message, bool reliable) {
  const uint64_t counter = reliable ? sent_reliable_++ : sent_unreliable_++;
  Bytes sealed;
  sealed.reserve(message.size() + overhead);
  if (!reliable) lockstep::put_varint(sealed, counter);
  const size_t start = sealed.size();
  sealed.resize(start + message.size() + tag_bytes);
  crypto_aead_chacha20poly1305_ietf_encrypt(&sealed[start], nullptr, message.data(), message.size(), nullptr, 0,
                                            nullptr, nonce_of(counter, reliable).data(), sending_key_.data());
  return sealed;
}

std::optional<Bytes> SecureChannel::open(std::span<const uint8_t> sealed, bool reliable) {
  uint64_t counter = received_reliable_;
  if (!reliable) {
    lockstep::ByteCursor cursor{sealed};
    try {
      counter = cursor.varint();
    } catch (const Error&) {
      return {};
    }
    sealed = sealed.last(cursor.left());
  }
  if (sealed.size() < tag_bytes || (!reliable && !is_new(counter))) return {};
  Bytes message(sealed.size() - tag_bytes);
  if (crypto_aead_chacha20poly1305_ietf_decrypt(message.data(), nullptr, nullptr, sealed.data(), sealed.size(), nullptr,
                                                0, nonce_of(counter, reliable).data(), receiving_key_.data()) != 0) {
    return {};
  }
  if (reliable) {
    ++received_reliable_;
  } else {
    mark_seen(counter);
  }
  return message;
}

bool SecureChannel::is_new(uint64_t counter) const {
  if (counter > newest_unreliable_) return true;
  const uint64_t age = newest_unreliable_ - counter;
  return age < seen_.size() && !seen_[static_cast<size_t>(age)];
}

void SecureChannel::mark_seen(uint64_t counter) {
  if (counter > newest_unreliable_) {
    seen_ <<= static_cast<size_t>(std::min<uint64_t>(counter - newest_unreliable_, seen_.size()));
    newest_unreliable_ = counter;
  }
  seen_.set(static_cast<size_t>(newest_unreliable_ - counter));
}

}  // namespace fixstep::detail::net
