#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

namespace fixstep::detail::net {

using Key = std::array<uint8_t, 32>;

/// An X25519 pair.
struct KeyPair {
  static KeyPair random();

  Key public_key{};
  Key secret_key{};
};

/// The pair in a file that only its owner can read. If there is no such file, this one is saved there.
/// Throws Error if the file cannot be made, or holds anything else.
KeyPair keep_key(const std::filesystem::path& file, const KeyPair& if_missing);

/// What users know as the server's key: a 128-bit hash of the public one, in hexadecimal.
std::string fingerprint(const Key& public_key);
/// The same fingerprint, however its letters were typed. Throws Error if the text is none.
std::string read_fingerprint(std::string_view text);

/// A token is SECRET@FINGERPRINT.
std::string token_with(const std::string& fingerprint);
/// Empty for a token of any other form.
std::string fingerprint_in(std::string_view token);

}  // namespace fixstep::detail::net
