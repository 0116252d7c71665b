#pragma once

#include <span>
#include <vector>

#include "dynamics/crowd/crowd_bodies.hpp"

namespace fixstep::detail {

/// Whether both proxies of every pair are in the run.
inline bool all_within(Run proxies, std::span<const ProxyPair> pairs) {
  uint32_t outside = 0;
  for (const ProxyPair& pair : pairs) {
    outside |=
        (pair.a - proxies.begin) | (proxies.end - 1 - pair.a) | (pair.b - proxies.begin) | (proxies.end - 1 - pair.b);
  }
  return outside >> 31 == 0;
}

/// What the crowd stage keeps beside the list of `push` pairs. A pair of two awake discs that share their pushes is
/// vectorized: a SIMD kernel solves it. Any other is a scalar pair, and is solved alone.
struct CrowdPairs {
  struct Block {
    uint64_t in_lanes = 0;  ///< A bit for each pair that is vectorized.
    uint64_t touched = 0;   ///< In any substep so far.
    bool uneven = false;    ///< Whether any masses differ.
  };

  std::vector<Block> blocks;
  /// These are padded to a whole block.
  std::vector<uint64_t> reaches;
  std::vector<uint32_t> shares;
  std::vector<uint8_t> first_substeps;  ///< In which a touched pair first overlapped.
  uint32_t count = 0;

  void clear() {
    blocks.clear();
    count = 0;
  }
  /// Loads the pairs that are new since the last call. It appends the scalar ones to `scalar_pairs`.
  void add_new(const CrowdData& data, const CrowdBodies& crowd, std::vector<uint32_t>& scalar_pairs);
  void put_in_lanes(uint32_t number, const ConvexChild& a, const ConvexChild& b);

  /// Notes the overlaps of one block in one substep.
  FIXSTEP_HOT void touch(size_t block, uint64_t bits, uint32_t substep) {
    static_assert(limits::substeps <= UINT8_MAX + 1);
    const uint64_t fresh = bits & ~blocks[block].touched;
    blocks[block].touched |= bits;
    if (substep == 0) return;
    for_each_bit(fresh, [&](uint32_t i) { first_substeps[block * crowd_block + i] = static_cast<uint8_t>(substep); });
  }
  void touch_one(uint32_t number, uint32_t substep) {
    touch(number / crowd_block, uint64_t{1} << number % crowd_block, substep);
  }
};

}  // namespace fixstep::detail
