#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "fixstep/vec2.hpp"

namespace fixstep::platform {

using Paths = std::span<const std::filesystem::path>;

/// Prints one line of the answer.
inline void say(std::string_view key, std::string_view value) {
  std::printf("%s: %s\n", std::string(key).c_str(), std::string(value).c_str());
}

/// FNV-1a over 64-bit values. It shares no code with the engine's hash, and has no byte order.
class Digest {
 public:
  void add_bits(uint64_t bits) {
    // The shift lets a change in a high bit reach the low ones.
    state_ = (state_ ^ bits ^ (state_ >> 32)) * 0x100000001B3;
    ++count_;
  }
  void add_raw(int64_t value) { add_bits(static_cast<uint64_t>(value)); }
  void add(Fixed value) { add_raw(value.raw()); }
  void add(Vec2 value) {
    add(value.x);
    add(value.y);
  }
  template <class Bytes>
  void add_bytes(const Bytes& bytes) {
    for (const auto byte : bytes) add_bits(static_cast<uint8_t>(byte));
  }

  [[nodiscard]] std::string text() const {
    return std::to_string(state_) + " of " + std::to_string(count_) + " values";
  }

 private:
  uint64_t state_ = 0xCBF29CE484222325;
  uint64_t count_ = 0;
};

/// How to run the engine.
struct Mode {
  bool simd = true;
  uint32_t threads = 1;
};

void say_what_this_is();
/// Makes the engine run the instruction set of this name. Throws if it does not.
void choose_simd(const std::string& name);

void digest_math();
void digest_lanes(const Mode& mode);
void digest_queries();
void digest_volumes();
void digest_scenes(Paths scenes);
void digest_import();

/// Each of these three answers "ok" for a replay whose hashes all came out as recorded.
void verify_replays(const Mode& mode, Paths replays);
/// Plays the first half of each, and saves the world in `folder`.
void save_halfway(const Mode& mode, const std::filesystem::path& folder, Paths replays);
/// Plays the rest, from the snapshots in `folder`.
void continue_replays(const Mode& mode, const std::filesystem::path& folder, Paths replays);

}  // namespace fixstep::platform
