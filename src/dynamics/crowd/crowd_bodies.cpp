#include "dynamics/crowd/crowd_bodies.hpp"

#include <hwy/cache_control.h>

#include <atomic>

namespace fixstep::detail {
namespace {

/// A pass in the order of the grid asks this far ahead for the bodies' columns, unless they are few and in the cache.
constexpr size_t lookahead = 16;
constexpr uint32_t worth_prefetching = 4096;
/// More than the rounding of a tick's steps.
constexpr int64_t spare_room = 128;

}  // namespace

void Pushers::clear() {
  count = 0;
  rebounds.clear();
}

Pushers::Variety Pushers::take_in(Tick& tick, Run run) {
  const int64_t substep = (unit_one / tick.timing.substeps) | 1;
  const Proxy* const proxies = &tick.broadphase[0];
  const PusherColumns own = columns_from(0);
  const ConvexChild** const own_discs = discs.data();
  const Motion* const motions = tick.motions.data();
  const Vec2* const starts = tick.bodies.center.data();
  for (size_t number = run.begin; number < run.end;) {
    const size_t next = run.end < worth_prefetching ? run.end : std::min<size_t>(number + lookahead, run.end);
    for (size_t coming = next; coming < std::min<size_t>(next + lookahead, run.end); ++coming) {
      hwy::Prefetch(&motions[proxies[coming].slot].displacement);
      hwy::Prefetch(&motions[proxies[coming].slot].flags);
      hwy::Prefetch(&starts[proxies[coming].slot]);
    }
    for (; number < next; ++number) {
      const Proxy proxy = proxies[number];
      // A flight that an earlier stage changed may have used up the box's padding.
      const int64_t room = motions[proxy.slot].has(motion_flag::steered) ? -1 : proxy.child->pad - spare_room;
      own.steps[number] = odd_portion(motions[proxy.slot].displacement, substep);
      own.centers[number] = raw(starts[proxy.slot]);
      own.rooms[number] = {room, room};
    }
  }
  std::fill(own.sums + run.begin, own.sums + run.end, Vec{});
  std::fill(active.data() + run.begin, active.data() + run.end, 1);

  Variety variety{false, proxies[0].child->restitution != 0};
  const ConvexChild* const first = proxies[0].child->pushing_disc ? proxies[0].child : nullptr;
  const uint32_t sorted_count = tick.broadphase.sorted_count();
  for (uint32_t number = run.begin; number < run.end; ++number) {
    const ConvexChild* const child = own_discs[number] = proxies[number].child;
    if (child == first && number < sorted_count) continue;
    variety = {variety.unlike || number < sorted_count, variety.springy || child->restitution != 0};
    if (!child->alone || number >= sorted_count) {
      own.rooms[number] = no_room;
      active[number] = tick.broadphase.is_awake(number) && number_of(tick, number) == number ? 1 : 0;
    }
    if (!child->pushing_disc || active[number] == 0) own_discs[number] = nullptr;
  }
  return variety;
}

void Pushers::add_new(Tick& tick) {
  const uint32_t first = std::exchange(count, tick.broadphase.size());
  if (first == count) return;
  const size_t padded = (size_t{count} + push_block - 1) / push_block * push_block;
  if (centers.size() < padded) {
    for (std::vector<Vec>* column : {&centers, &sums, &steps, &rooms}) fit(*column, padded);
    fit(discs, padded);
    fit(active, padded);
  }
  for (size_t spare = count; spare < padded; ++spare) centers[spare] = sums[spare] = steps[spare] = rooms[spare] = {};

  std::atomic<bool> springy = !rebounds.empty() || tick.settings.restitution_override.value_or(0) != 0;
  std::atomic<bool> unlike = false;
  const uint32_t chunks = tick.workers.chunks(count - first, bodies_per_thread);
  tick.workers.split(count - first, chunks, [&](uint32_t begin, uint32_t end, uint32_t /*chunk*/) {
    const Variety variety = take_in(tick, {first + begin, first + end});
    if (variety.unlike) unlike.store(true, std::memory_order_relaxed);
    if (variety.springy) springy.store(true, std::memory_order_relaxed);
  });
  if (first == 0) alike = unlike.load(std::memory_order_relaxed) ? 0 : tick.broadphase.sorted_count();
  if (springy.load(std::memory_order_relaxed)) fit(rebounds, count);
}

void Pushers::activate(Tick& tick, uint32_t slot) {
  add_new(tick);
  const uint32_t number = tick.broadphase.first_of(slot);
  const ConvexChild& child = *tick.broadphase[number].child;
  active[number] = 1;
  discs[number] = child.pushing_disc ? &child : nullptr;
}

// In the order of the bodies: the pushers' centers are still in the cache, and the bodies' columns are not.
void Pushers::finish(Tick& tick) const {
  const std::span<const uint32_t> awake = tick.bodies.awake;
  const uint32_t chunks = tick.workers.chunks(awake.size(), bodies_per_thread);
  tick.workers.split(awake.size(), chunks, [&](uint32_t begin, uint32_t end, uint32_t /*chunk*/) {
    const int64_t substeps = tick.timing.substeps;
    const int64_t substep = (unit_one / substeps) | 1;
    const Vec* const ends = centers.data();
    const Vec2* const starts = tick.bodies.center.data();
    Motion* const motions = tick.motions.data();
    for (const uint32_t slot : awake.subspan(begin, end - begin)) {
      const uint32_t number = tick.broadphase.first_of(slot);
      if (number == none) continue;
      Motion& motion = motions[slot];
      const Vec displacement = ends[number] - raw(starts[slot]);
      // Capping twice can round twice, so it must not matter whether some other pair has restitution.
      if (!rebounds.empty() && !is_zero(rebounds[number].velocity)) {
        Vec2& velocity = tick.bodies.velocity[slot];
        velocity = fixed(capped(raw(velocity) + rebounds[number].velocity, tick.settings.max_speed.raw()));
      } else if (sum_norm(displacement - motion.displacement) <= 2 * substeps &&
                 displacement == odd_portion(motion.displacement, substep) * substeps) {
        continue;
      }
      motion.displacement = displacement;
      motion.flags |= motion_flag::steered | motion_flag::disturbed;
    }
  });
}

}  // namespace fixstep::detail
