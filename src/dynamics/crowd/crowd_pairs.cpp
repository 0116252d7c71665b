#include "dynamics/crowd/crowd_pairs.hpp"

#include "dynamics/collide/material.hpp"
#include "dynamics/crowd/blocking.hpp"

namespace fixstep::detail {
namespace {

constexpr size_t blocks_per_thread = 32;

/// The heavier one's share is the one that is rounded, so the order of the two changes nothing.
FIXSTEP_HOT uint32_t lane_share(const Archetype& self, const Archetype& other) {
  if (self.mass == other.mass) return even_share;
  const bool heavier = self.mass > other.mass;
  const auto less = static_cast<uint32_t>(share_of(heavier ? self : other, heavier ? other : self) >> (unit_bits - 31));
  return heavier ? less : 2 * even_share - less;
}

/// A cache of the reaches and shares of pairs of convex children. A crowd has few kinds of unit, so it seldom misses.
class PairTerms {
 public:
  struct Entry {
    const ConvexChild* a = nullptr;
    const ConvexChild* b = nullptr;
    uint64_t reach = 0;
    uint32_t share = 0;
    bool shared = false;  ///< Whether neither blocks the other.
  };

  FIXSTEP_HOT const Entry& of(const ConvexChild* a, const ConvexChild* b) {
    const uint64_t key = 3 * uint64_t{reinterpret_cast<uintptr_t>(a)} + reinterpret_cast<uintptr_t>(b);
    Entry& entry = entries_[static_cast<size_t>(key * 0x9E3779B97F4A7C15ULL >> 58)];
    if (entry.a != a || entry.b != b)
      entry = {a, b, lane_reach(a->hull.radius + b->hull.radius), lane_share(*a->body, *b->body),
               !blocks(*a, *b) && !blocks(*b, *a)};
    return entry;
  }

 private:
  std::array<Entry, 64> entries_;
};

/// Loads the pairs of `run`, which lie in one block.
void load_block(CrowdPairs& own, const ProxyPair* pairs, const CrowdBodies& crowd, Run run, PairTerms& terms) {
  uint64_t* const reaches = own.reaches.data();
  uint32_t* const shares = own.shares.data();
  const ConvexChild* const* const discs = crowd.discs.data();
  CrowdPairs::Block& block = own.blocks[run.begin / crowd_block];
  block.in_lanes |= UINT64_MAX >> (crowd_block - (run.end - run.begin)) << run.begin % crowd_block;
  if (crowd.alike != 0 && all_within({0, crowd.alike}, {pairs + run.begin, pairs + run.end})) {
    std::fill(reaches + run.begin, reaches + run.end, terms.of(discs[0], discs[0]).reach);
    return std::fill(shares + run.begin, shares + run.end, even_share);
  }
  uint32_t uneven = 0;
  for (size_t number = run.begin; number < run.end; ++number) {
    const ConvexChild* a = discs[pairs[number].a];
    const ConvexChild* b = discs[pairs[number].b];
    const PairTerms::Entry* entry = a == nullptr || b == nullptr ? nullptr : &terms.of(a, b);
    if (entry == nullptr || !entry->shared) [[unlikely]] {
      block.in_lanes &= ~(uint64_t{1} << number % crowd_block);
      reaches[number] = lane_reach(Fixed::raw_one);
      continue;
    }
    reaches[number] = entry->reach;
    shares[number] = entry->share;
    uneven |= entry->share ^ even_share;
  }
  block.uneven = block.uneven || uneven != 0;
}

}  // namespace

void CrowdPairs::add_new(const CrowdData& data, const CrowdBodies& crowd, std::vector<uint32_t>& scalar_pairs) {
  const std::vector<ProxyPair>& pairs = data.pair_lists.of(PairKind::Push);
  const uint32_t first = std::exchange(count, static_cast<uint32_t>(pairs.size()));
  if (first == count) return;
  fit(blocks, (count + crowd_block - 1) / crowd_block);
  const size_t padded = blocks.size() * crowd_block;
  if (reaches.size() < padded) {
    fit(reaches, padded);
    fit(shares, padded);
    fit(first_substeps, padded);
  }
  std::fill(reaches.data() + count, reaches.data() + padded, lane_reach(Fixed::raw_one));
  std::fill(first_substeps.data() + first, first_substeps.data() + count, 0);
  const uint32_t first_block = first / crowd_block;
  const auto run_of = [&](uint32_t block) {
    return Run{std::max(first, block * crowd_block), std::min(count, (block + 1) * crowd_block)};
  };
  const size_t new_blocks = blocks.size() - first_block;
  data.workers.split(new_blocks, data.workers.chunks(new_blocks, blocks_per_thread),
                     [&](uint32_t begin, uint32_t end, uint32_t /*chunk*/) {
                       PairTerms terms;
                       for (uint32_t block = first_block + begin; block < first_block + end; ++block)
                         load_block(*this, pairs.data(), crowd, run_of(block), terms);
                     });
  for (uint32_t block = first_block; block < blocks.size(); ++block) {
    const Run run = run_of(block);
    for_each_bit(~blocks[block].in_lanes, [&](uint32_t i) {
      const uint32_t number = block * crowd_block + i;
      if (number >= run.begin && number < run.end) append(scalar_pairs, number);
    });
  }
}

void CrowdPairs::put_in_lanes(uint32_t number, const ConvexChild& a, const ConvexChild& b) {
  Block& block = blocks[number / crowd_block];
  reaches[number] = lane_reach(a.hull.radius + b.hull.radius);
  shares[number] = lane_share(*a.body, *b.body);
  block.uneven = block.uneven || shares[number] != even_share;
  block.in_lanes |= uint64_t{1} << number % crowd_block;
}

}  // namespace fixstep::detail
