#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "fixstep/random.hpp"
#include "fixstep/world.hpp"
#include "io/binary/layout.hpp"

namespace fixstep::fuzz {

using Bytes = std::vector<uint8_t>;

// The targets. Any exception that leaves one is a finding.
void fuzz_scene(const Bytes& input);
void fuzz_replay(const Bytes& input);
void fuzz_snapshot(const Bytes& input);
void fuzz_state(const Bytes& input);
void fuzz_network(const Bytes& input);
void fuzz_connection(const Bytes& input);
void fuzz_tiled(const Bytes& input);
void fuzz_surface(const Bytes& input);

// Each of these makes one change that leaves the rest readable, with any checksum made right. They may throw Error for
// an input that is not readable itself.
Bytes mutate_scene(const Bytes& input, Random& random);
Bytes mutate_replay(const Bytes& input, Random& random);
Bytes mutate_snapshot(const Bytes& input, Random& random);
Bytes mutate_state(const Bytes& input, Random& random);
Bytes mutate_network(const Bytes& input, Random& random);
Bytes mutate_connection(const Bytes& input, Random& random);
Bytes mutate_tiled(const Bytes& input, Random& random);
Bytes mutate_surface_file(const Bytes& input, Random& random);
void mutate_value(detail::Ref value, Random& random);
/// A replay's text as the recorder would compress it.
Bytes compressed(std::string_view text);
/// One of libFuzzer's own changes.
Bytes mutate_bytes(Bytes bytes);

/// Replaces `folder/TARGET/` for each target, and `folder/dictionary`. Run it in the root of the repository.
void write_seeds(const std::filesystem::path& folder);
/// What a player and, for the fuzzer's own world, the host receive in some short matches.
std::vector<Bytes> record_matches(const World* world);
std::vector<Bytes> connection_seeds();
std::vector<Bytes> tiled_seeds();
std::vector<Bytes> surface_seeds();
Bytes state_seed();

/// Ends the process as a crash does.
void require(bool holds, const std::string& promise);
/// False for a world that is valid, but so large that a step would take the time of many inputs.
bool affordable(const World& world);
/// Saves, loads, queries, edits and steps a world that a reader has accepted.
void exercise(World& world);

/// False if `read` refused its input.
template <class Read>
bool accepts(Read read) {
  try {
    read();
    return true;
  } catch (const Error& error) {
    require(!error.cause().empty(), "an error names its cause");
    return false;
  }
}

inline size_t pick(Random& random, size_t count) { return static_cast<size_t>(random.next_bits() % count); }
inline bool one_in(Random& random, size_t count) { return pick(random, count) == 0; }
inline std::string text_of(const Bytes& bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
inline Bytes bytes_of(std::string_view text) {
  const auto* start = reinterpret_cast<const uint8_t*>(text.data());
  return {start, start + text.size()};
}

}  // namespace fixstep::fuzz
