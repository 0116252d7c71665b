#include "dynamics/push_pairs.hpp"

#include "dynamics/material.hpp"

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

/// Takes in the candidates of `run`, which lie in one block.
void describe(PushPairs& own, const ProxyPair* pairs, const Part* const* discs, Run run) {
  uint64_t* const reaches = own.reaches.data();
  uint32_t* const shares = own.shares.data();
  // Most pairs are of the same two parts as the pair before.
  const Part* last_a = nullptr;
  const Part* last_b = nullptr;
  uint64_t reach = lane_reach(Fixed::raw_one);
  uint32_t share = even_share;
  uint64_t unusual = 0;
  PushPairs::Block& block = own.blocks[run.begin / push_block];
  for (size_t number = run.begin; number < run.end; ++number) {
    const Part* a = discs[pairs[number].a];
    const Part* b = discs[pairs[number].b];
    if (a != last_a || b != last_b || a == nullptr) [[unlikely]] {
      if (a == nullptr || b == nullptr) {
        unusual |= uint64_t{1} << number % push_block;
      } else {
        last_a = a;
        last_b = b;
        reach = lane_reach(a->hull.radius + b->hull.radius);
        share = lane_share(*a->body, *b->body);
        block.uneven = block.uneven || share != even_share;
      }
    }
    reaches[number] = reach;
    shares[number] = share;
  }
  block.usual |= (UINT64_MAX >> (push_block - (run.end - run.begin)) << run.begin % push_block) & ~unusual;
}

}  // namespace

void PushPairs::add_new(const Tick& tick, const Pushers& pushers, std::vector<uint32_t>& unusual) {
  const std::vector<ProxyPair>& pairs = tick.candidates.of(PairKind::Push);
  const uint32_t first = std::exchange(count, static_cast<uint32_t>(pairs.size()));
  if (first == count) return;
  fit(blocks, (count + push_block - 1) / push_block);
  const size_t padded = blocks.size() * push_block;
  if (reaches.size() < padded) {
    fit(reaches, padded);
    fit(shares, padded);
    fit(first_substeps, padded);
  }
  std::fill(reaches.data() + count, reaches.data() + padded, lane_reach(Fixed::raw_one));
  std::fill(first_substeps.data() + first, first_substeps.data() + count, 0);
  const uint32_t first_block = first / push_block;
  const auto run_of = [&](uint32_t block) {
    return Run{std::max(first, block * push_block), std::min(count, (block + 1) * push_block)};
  };
  tick.workers.each(blocks.size() - first_block, blocks_per_thread, [&](uint32_t offset) {
    describe(*this, pairs.data(), pushers.discs.data(), run_of(first_block + offset));
  });
  for (uint32_t block = first_block; block < blocks.size(); ++block) {
    const Run run = run_of(block);
    for_each_bit(~blocks[block].usual, [&](uint32_t i) {
      const uint32_t number = block * push_block + i;
      if (number >= run.begin && number < run.end) append(unusual, number);
    });
  }
}

void PushPairs::make_usual(uint32_t number, const Part& a, const Part& b) {
  Block& block = blocks[number / push_block];
  reaches[number] = lane_reach(a.hull.radius + b.hull.radius);
  shares[number] = lane_share(*a.body, *b.body);
  block.uneven = block.uneven || shares[number] != even_share;
  block.usual |= uint64_t{1} << number % push_block;
}

}  // namespace fixstep::detail
