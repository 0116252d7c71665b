// The kernels of integration, compiled for each instruction set. Each works on copies of its arguments, because after a
// vector store the compiler must read again whatever is behind a reference.

#include "dynamics/integrate/kernels.hpp"

#include "base/simd/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/integrate/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fixstep::detail::HWY_NAMESPACE {
namespace {

#if FIXSTEP_SIMD_HAS_WORDS

#define FIXSTEP_LANE_INLINE HWY_INLINE
#include "base/simd/words.inl"
// This uses the words.
#include "math/lane_roots.inl"

#undef FIXSTEP_LANE_INLINE

using Slots = IntegrationKernels::Slots;

/// Calls `visit(group, count)` for `Width` slots at a time. The last group is filled up with its last slot.
template <size_t Width, class Visit>
HWY_INLINE void for_each_group(Slots slots, Visit visit) {
  std::array<uint32_t, Width> last_group;
  const uint32_t* next = slots.data();
  for (size_t left = slots.size(), count = Width; left != 0; left -= count, next += Width) {
    if (HWY_UNLIKELY(left < Width)) {
      for (size_t i = 0; i < Width; ++i) last_group[i] = next[std::min(i, left - 1)];
      next = last_group.data();
      count = left;
    }
    std::array<size_t, Width> group;
    for (size_t i = 0; i < Width; ++i) group[i] = next[i];
    visit(group, count);
  }
}

/// `odd_portion`, for lengths below 2^60.
HWY_INLINE Word portion_of(Word length, Word ratio) {
  const Word middle = low_product(length, down<32>(ratio)) + low_product(down<32>(length), ratio) +
                      down<32>(low_product(length, ratio)) + word(uint64_t{1} << 29);
  return hn::ShiftLeft<2>(low_product(down<32>(length), down<32>(ratio))) + down<30>(middle);
}

HWY_FLATTEN inline void integrate_velocities(const BodyPointers& bodies, Motion* motions, Slots slots,
                                             int64_t tick_seconds, int64_t max_speed, ShortList& others,
                                             ShortList& spinning) {
  const BodyPointers own = bodies;
  for_each_group<word_count>(slots, [&](const std::array<size_t, word_count>& group, size_t count) HWY_ATTR {
    const auto velocity_at = [&](size_t i) { return own.velocities + group[i]; };
    const Vecs velocity = load_vecs(velocity_at);
    // The value after `disc_reach` is `speed_loss`.
    const Word loss = load_vecs([&](size_t i) { return &own.hot_data[group[i]].disc_reach; }).y;
    const Vecs sign{sign_of(velocity.x), sign_of(velocity.y)};
    Lengths mean{with_sign(velocity.x, sign.x), with_sign(velocity.y, sign.y)};
    const Word sum = mean.x + mean.y;
    Word unusual = (word(static_cast<uint64_t>(max_speed)) - sum) | loss;
    if (top_bits(word(0) - loss) != 0) {
      const Word stopping = hn::AndNot(loss + loss - sum, word(0) - sum);
      unusual = unusual | stopping;
      const Lengths lost = resized(mean, hn::AndNot(sign_of(unusual), loss));
      store_vecs({with_sign(mean.x - lost.x, sign.x), with_sign(mean.y - lost.y, sign.y)}, velocity_at);
      mean = {mean.x - down<1>(lost.x), mean.y - down<1>(lost.y)};
    }
    const Word seconds = word(static_cast<uint64_t>(tick_seconds));
    store_vecs({with_sign(portion_of(mean.x, seconds), sign.x), with_sign(portion_of(mean.y, seconds), sign.y)},
               [&](size_t i) { return &motions[group[i]].displacement; });
    int64_t spins = 0;
    for (const size_t slot : group) {
      motions[slot].rotation = motions[slot].local_time = 0;
      motions[slot].flags = 0;
      spins |= own.spins[slot].raw();
    }
    const uint64_t left = top_bits(unusual);
    if (HWY_LIKELY(left == 0 && spins == 0)) return;
    for (size_t i = 0; i < count; ++i) {
      others.add_if((left >> i & 1) != 0, group[i]);
      spinning.add_if((~left >> i & uint64_t{own.spins[group[i]].raw() != 0}) != 0, group[i]);
    }
  });
}

/// Each 128 bits hold one body's x and y, and then its coarse box.
HWY_FLATTEN inline void add_disc_boxes(const BodyPointers& bodies, const Motion* motions, Slots slots, Lattice lattice,
                                       ProxyBuffer& buffer, ShortList& others) {
  constexpr size_t width = word_count / 2;
  const hn::Repartition<int32_t, Words> coarse;
  alignas(16) static constexpr std::array<uint8_t, 16> low_corner_first{0, 1, 2, 3, 8,  9,  10, 11,
                                                                        4, 5, 6, 7, 12, 13, 14, 15};
  const auto order = hn::BitCast(coarse, hn::LoadDup128(hn::Repartition<uint8_t, Words>{}, low_corner_first.data()));
  const BodyPointers own = bodies;
  const ShortList before = others;
  const Word edge = word(uint64_t{CoarseBox::edge} << lattice.shift);
  Word beyond = word(0);
  auto lowest = hn::Set(coarse, CoarseBox::edge);
  auto highest = hn::Set(coarse, -CoarseBox::edge);
  auto least = hn::Set(coarse, INT32_MAX);
  auto most = hn::Zero(coarse);
  UnsortedProxy* next = buffer.unsorted_proxies.data() + buffer.count;
  for_each_group<width>(slots, [&](const std::array<size_t, width>& group, size_t count) HWY_ATTR {
    std::array<const HotData*, width> hot_data;
    for (size_t i = 0; i < width; ++i) hot_data[i] = &own.hot_data[group[i]];
    const Word reach = hn::DupEven(load_twos<1>(Words{}, [&](size_t i) { return &hot_data[i]->disc_reach; }));
    const Word center = load_twos<1>(Words{}, [&](size_t i) { return own.centers + group[i]; });
    const Word displacement = load_twos<1>(Words{}, [&](size_t i) { return &motions[group[i]].displacement; });
    const Word back = (displacement & sign_of(displacement)) - reach;
    const Word low = center + back;
    const Word high = center + displacement - back;
    beyond = beyond | (low + edge) | (edge - high);
    const auto box = hn::TableLookupBytes(hn::OddEven(hn::BitCast(coarse, hn::ShiftLeftSame(high, 32 - lattice.shift)),
                                                      hn::BitCast(coarse, hn::ShiftRightSame(low, lattice.shift))),
                                          order);
    auto sides = hn::Shuffle1032(box) - box;
    lowest = hn::Min(lowest, box);
    highest = hn::Max(highest, box);
    most = hn::Max(most, sides);
    store_twos<1>(Words{}, hn::BitCast(Words{}, box), [&](size_t i) { return &next[i].box; });
    const Word no_disc = sign_of(reach - word(1));
    if (HWY_LIKELY(count == width && top_bits(no_disc) == 0)) {
      for (size_t i = 0; i < width; ++i) (next++)->proxy = {hot_data[i]->children, static_cast<uint32_t>(group[i]), 0};
    } else {
      sides = hn::IfThenElse(hn::MaskFromVec(hn::BitCast(coarse, no_disc)), least, sides);
      const UnsortedProxy* const written = next;
      for (size_t i = 0; i < count; ++i) {
        *next = {written[i].box, {hot_data[i]->children, static_cast<uint32_t>(group[i]), 0}};
        next += hot_data[i]->disc_reach != 0 ? 1 : 0;
        others.add_if(hot_data[i]->disc_reach == 0, group[i]);
      }
    }
    least = hn::Min(least, sides);
  });
  if (top_bits(beyond) != 0) {
    others = before;
    for (const uint32_t slot : slots) others.add(slot);
    return;
  }
  std::array<std::array<int32_t, 4 * width>, 4> ends;
  hn::StoreU(lowest, coarse, ends[0].data());
  hn::StoreU(highest, coarse, ends[1].data());
  hn::StoreU(least, coarse, ends[2].data());
  hn::StoreU(most, coarse, ends[3].data());
  for (size_t x = 0; x < 4 * width; x += 4) {
    buffer.stats.join({{ends[0][x], ends[0][x + 1], ends[1][x], ends[1][x + 1]},
                       std::max(ends[2][x], ends[2][x + 1]),
                       std::max(ends[3][x], ends[3][x + 1])});
  }
  buffer.count = static_cast<size_t>(next - buffer.unsorted_proxies.data());
}

template <bool scaled>
void integrate_positions(const BodyPointers& bodies, const Motion* motions, Slots slots, const Bounds& bounds,
                         int64_t settle_displacement, ShortList& others, ShortList& rotating) {
  const hn::Full128<int64_t> one;
  const auto at = [one](const void* from) HWY_ATTR { return hn::LoadU(one, static_cast<const int64_t*>(from)); };
  const auto is_negative = [one](hn::Vec<decltype(one)> a) HWY_ATTR { return !hn::AllFalse(one, a < hn::Zero(one)); };
  const BodyPointers own = bodies;
  ShortList own_rotating = rotating;
  const auto low = at(&bounds.min);
  const auto high = at(&bounds.max);
  for (const size_t slot : slots) {
    // Never below the body's own threshold, whichever way that was rounded.
    const auto settle =
        hn::Set(one, scaled ? (settle_displacement + 1) << own.hot_data[slot].settle_shift : settle_displacement);
    const Motion& motion = motions[slot];
    const uint32_t flags = motion.flags;
    const auto displacement = at(&motion.displacement);
    const auto end = at(own.centers + slot) + displacement;
    if (HWY_UNLIKELY((motion.local_time | own.vertical_velocities[slot].raw() | (flags & motion_flag::out_of_play)) !=
                         0 ||
                     is_negative((end - low) | (high - end)) ||
                     !is_negative((settle + displacement) | (settle - displacement)))) {
      others.add(slot);
      continue;
    }
    own_rotating.add_if(motion.rotation != 0, slot);
    hn::StoreU(end, one, reinterpret_cast<int64_t*>(own.centers + slot));
    own.calm_ticks[slot] = 0;
    own.flags[slot] = flags_after_tick(own.flags[slot], flags);
  }
  rotating = own_rotating;
}

inline const IntegrationKernels* integration_kernels() {
  static constexpr IntegrationKernels kernels{integrate_velocities, add_disc_boxes, integrate_positions<false>,
                                              integrate_positions<true>};
  return &kernels;
}

#else

inline const IntegrationKernels* integration_kernels() { return nullptr; }

#endif

}  // namespace
}  // namespace fixstep::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fixstep::detail {

const IntegrationKernels* choose_integration_kernels(bool simd) {
  return simd ? FIXSTEP_SIMD_DISPATCH(integration_kernels)() : nullptr;
}

}  // namespace fixstep::detail
#endif
