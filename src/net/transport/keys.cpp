#include "net/transport/keys.hpp"

#include <sodium.h>

#include <fstream>
#include <span>
#include <thread>

#include "net/transport/locked_file.hpp"

namespace fixstep::detail::net {
namespace {

using Hash128 = std::array<uint8_t, 16>;

constexpr size_t longest_key_file = 256;

void start_sodium() {
  static const int status = sodium_init();
  if (status < 0) throw Error(ErrorCode::Io, "", "the system gives no random numbers");
}

std::string to_hex(std::span<const uint8_t> bytes) {
  std::string text(2 * bytes.size() + 1, '\0');
  sodium_bin2hex(text.data(), text.size(), bytes.data(), bytes.size());
  text.pop_back();
  return text;
}

/// False unless the text fills the bytes exactly. Spaces and line ends are passed over.
bool from_hex(std::string_view text, std::span<uint8_t> bytes) {
  size_t size = 0;
  return !text.empty() &&
         sodium_hex2bin(bytes.data(), bytes.size(), text.data(), text.size(), " \t\r\n", &size, nullptr) == 0 &&
         size == bytes.size();
}

/// Empty if it is missing or cannot be read.
std::string start_of(const std::filesystem::path& file) {
  std::string text(longest_key_file, '\0');
  std::ifstream in{file, std::ios::binary};
  in.read(text.data(), std::ssize(text));
  text.resize(static_cast<size_t>(in.gcount()));
  return text;
}

/// Servers that share the file take turns at it.
LockedFile wait_for(const std::filesystem::path& path) {
  if (auto file = LockedFile::create(path, LockedFile::Readers::OwnerOnly)) return std::move(*file);
  for (int tries = 0; tries < 500; ++tries) {
    if (auto file = LockedFile::open(path)) return std::move(*file);
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }
  throw file_error(path, "is held by another process");
}

}  // namespace

KeyPair KeyPair::random() {
  start_sodium();
  KeyPair pair;
  crypto_kx_keypair(pair.public_key.data(), pair.secret_key.data());
  return pair;
}

KeyPair keep_key(const std::filesystem::path& file, const KeyPair& if_missing) {
  KeyPair pair;
  const auto take = [&](std::string_view text) {
    return from_hex(text, pair.secret_key) &&
           crypto_scalarmult_base(pair.public_key.data(), pair.secret_key.data()) == 0;
  };
  // A key is often kept where it cannot be written, and a locked file is open for writing.
  if (take(start_of(file))) return pair;
  LockedFile held = wait_for(file);
  const std::string text = held.read(0, longest_key_file);
  if (text.empty()) {
    // Someone else may have made the empty file, for all to read.
    using std::filesystem::perms;
    std::error_code error;
    std::filesystem::permissions(file, perms::owner_read | perms::owner_write, error);
    if (error) throw file_error(file, "cannot be kept from other users: " + error.message());
    held.write(to_hex(if_missing.secret_key) + "\n");
    held.close();
    return if_missing;
  }
  if (!take(text)) throw file_error(file, "is not a server's key file, which is plain text with 64 hexadecimal digits");
  return pair;
}

std::string fingerprint(const Key& public_key) {
  Hash128 hash{};
  crypto_generichash(hash.data(), hash.size(), public_key.data(), public_key.size(), nullptr, 0);
  return to_hex(hash);
}

std::string read_fingerprint(std::string_view text) {
  Hash128 hash{};
  if (from_hex(text, hash)) return to_hex(hash);
  throw Error(ErrorCode::InvalidValue, "server_key", "must be the 32 hexadecimal digits that the server gives");
}

std::string token_with(const std::string& fingerprint) {
  start_sodium();
  Hash128 secret{};
  randombytes_buf(secret.data(), secret.size());
  return to_hex(secret) + "@" + fingerprint;
}

std::string fingerprint_in(std::string_view token) {
  const size_t at = token.rfind('@');
  Hash128 hash{};
  return at != token.npos && from_hex(token.substr(at + 1), hash) ? to_hex(hash) : std::string{};
}

}  // namespace fixstep::detail::net
