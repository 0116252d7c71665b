#pragma once

#include <span>
#include <vector>

#include "dynamics/crowd/crowd_bodies.hpp"

namespace fixstep::detail {

inline bool all_within(Run proxies, std::span<const ProxyPair> pairs) {
  uint32_t outside = 0;
  for (const ProxyPair& pair : pairs) {
    outside |=
        (pair.a - proxies.begin) | (proxies.end - 1 - pair.a) | (pair.b - proxies.begin) | (proxies.end - 1 - pair.b);
  }
  return outside >> 31 == 0;
}

/// What the push stage keeps beside its candidates. A pair is **usual** if the lanes take it: two awake discs that
/// yield.
struct PushPairs {
  struct Block {
    uint64_t usual = 0;
    uint64_t touched = 0;  ///< In any substep so far.
    bool uneven = false;   ///< Whether any masses differ.
  };

  std::vector<Block> blocks;
  /// These run on to a whole block.
  std::vector<uint64_t> reaches;
  std::vector<uint32_t> shares;
  std::vector<uint8_t> first_substeps;  ///< In which a touched pair first overlapped.
  uint32_t count = 0;

  void clear() {
    blocks.clear();
    count = 0;
  }
  /// Takes in the candidates that are new since the last call, and appends those that are not usual to `unusual`.
  void add_new(const Tick& tick, const Pushers& pushers, std::vector<uint32_t>& unusual);
  void make_usual(uint32_t number, const ConvexChild& a, const ConvexChild& b);

  /// Notes the overlaps of one block in one substep.
  FIXSTEP_HOT void touch(size_t block, uint64_t bits, uint32_t substep) {
    const uint64_t fresh = bits & ~blocks[block].touched;
    blocks[block].touched |= bits;
    if (substep == 0) return;
    for_each_bit(fresh, [&](uint32_t i) { first_substeps[block * push_block + i] = static_cast<uint8_t>(substep); });
  }
};

}  // namespace fixstep::detail
