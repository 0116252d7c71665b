#include "dynamics/pushers.hpp"

#include <hwy/cache_control.h>

#include <atomic>

namespace fixstep::detail {
namespace {

/// Fewer bodies than this are in the cache already.
constexpr uint32_t worth_prefetching = 4096;
/// More than the rounding of a tick's steps.
constexpr int64_t spare_room = 128;

/// Calls `visit(proxy number, flight, center)` for some proxies. The bodies' columns are in another order, so it asks
/// for them a few ahead.
template <class Visit>
FIXSTEP_HOT void visit_bodies(const Proxy* proxies, Flight* flights, const Vec2* centers, Run run, Visit visit) {
  constexpr size_t stride = 16;
  const size_t step = run.end < worth_prefetching ? worth_prefetching : stride;
  for (size_t number = run.begin; number < run.end;) {
    const size_t next = std::min<size_t>(number + step, run.end);
    for (size_t coming = next; coming < std::min<size_t>(next + stride, run.end); ++coming) {
      const size_t slot = proxies[coming].slot;
      hwy::Prefetch(&flights[slot].travel);
      hwy::Prefetch(&flights[slot].flags);
      hwy::Prefetch(&centers[slot]);
    }
    for (; number < next; ++number) visit(number, flights[proxies[number].slot], raw(centers[proxies[number].slot]));
  }
}

}  // namespace

void Pushers::clear() {
  count = 0;
  rebounds.clear();
}

Pushers::Variety Pushers::take_in(Tick& tick, Run run) {
  const int64_t substep = (unit_one / tick.timing.substeps) | 1;
  const Proxy* const proxies = &tick.broadphase[0];
  const PusherColumns own = columns_from(0);
  const Part** const own_discs = discs.data();
  visit_bodies(proxies, tick.flights.data(), tick.bodies.center.data(), run,
               [&](size_t number, const Flight& flight, Vec center) {
                 // A flight that an earlier stage changed may have used up the box's padding.
                 const int64_t room = flight.has(flight_flag::steered) ? -1 : proxies[number].part->pad - spare_room;
                 own.rooms[number] = {room, room};
                 own.centers[number] = center;
                 own.steps[number] = odd_portion(flight.travel, substep);
               });
  std::fill(own.sums + run.begin, own.sums + run.end, Vec{});
  std::fill(active.data() + run.begin, active.data() + run.end, 1);

  Variety variety{false, proxies[0].part->restitution != 0};
  const Part* const first = proxies[0].part->pushing_disc ? proxies[0].part : nullptr;
  const uint32_t sorted_count = tick.broadphase.sorted_count();
  for (uint32_t number = run.begin; number < run.end; ++number) {
    const Part* const part = own_discs[number] = proxies[number].part;
    if (part == first && number < sorted_count) continue;
    variety = {variety.unlike || number < sorted_count, variety.springy || part->restitution != 0};
    if (!part->alone || number >= sorted_count) {
      own.rooms[number] = no_room;
      active[number] = tick.broadphase.is_awake(number) && number_of(tick, number) == number ? 1 : 0;
    }
    if (!part->pushing_disc || active[number] == 0) own_discs[number] = nullptr;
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
  const uint32_t shares = tick.workers.shares(count - first, bodies_per_thread);
  tick.workers.split(count - first, shares, [&](uint32_t begin, uint32_t end, uint32_t /*share*/) {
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
  const Part& part = *tick.broadphase[number].part;
  active[number] = 1;
  discs[number] = part.pushing_disc ? &part : nullptr;
}

void Pushers::finish(Tick& tick) const {
  const uint32_t shares = tick.workers.shares(count, bodies_per_thread);
  tick.workers.split(count, shares, [&](uint32_t begin, uint32_t end, uint32_t /*share*/) {
    const int64_t substeps = tick.timing.substeps;
    const Proxy* const proxies = &tick.broadphase[0];
    const Vec* const ends = centers.data();
    const Vec* const own_steps = steps.data();
    const uint8_t* const own_active = active.data();
    const Rebound* const springs = rebounds.empty() ? nullptr : rebounds.data();
    visit_bodies(proxies, tick.flights.data(), tick.bodies.center.data(), {begin, end},
                 [&](size_t number, Flight& flight, Vec start) {
                   if (own_active[number] == 0) return;
                   const Vec travel = ends[number] - start;
                   // Capping twice can round twice, so it must not matter whether some other pair has restitution.
                   if (springs != nullptr && !is_zero(springs[number].velocity)) {
                     Vec2& velocity = tick.bodies.velocity[proxies[number].slot];
                     velocity = fixed(capped(raw(velocity) + springs[number].velocity, tick.settings.max_speed.raw()));
                   } else if (is_zero(travel - own_steps[number] * substeps)) {
                     return;
                   }
                   flight.travel = travel;
                   flight.flags |= flight_flag::steered | flight_flag::disturbed;
                 });
  });
}

}  // namespace fixstep::detail
