#include "dynamics/pushers.hpp"

#include <hwy/cache_control.h>

#include <atomic>

namespace fixstep::detail {
namespace {

/// How far ahead a pass in the order of the grid asks for a body's columns, which are in another order.
constexpr uint32_t lookahead = 16;
/// More than the rounding of a tick's steps.
constexpr int64_t spare_room = 128;

/// Calls `visit(proxy number, flight, center)` for some proxies.
template <class Visit>
FIXSTEP_HOT void visit_bodies(const Proxy* proxies, Flight* flights, const Vec2* centers, Run run, Visit visit) {
  for (uint32_t number = run.begin; number < run.end; ++number) {
    if (number + lookahead < run.end) {
      const uint32_t coming = proxies[number + lookahead].slot;
      hwy::Prefetch(&flights[coming].travel);
      hwy::Prefetch(&flights[coming].flags);
      hwy::Prefetch(&centers[coming]);
    }
    const uint32_t slot = proxies[number].slot;
    visit(number, flights[slot], raw(centers[slot]));
  }
}

bool is_lone_pushing_disc(const Part& part) {
  return part.alone && part.disc && part.shape == 0 && yields(part.motion);
}

}  // namespace

void Pushers::clear() {
  count = 0;
  rebounds.clear();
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
  const uint32_t shares = tick.workers.shares(count - first, bodies_per_thread);
  tick.workers.split(count - first, shares, [&](uint32_t begin, uint32_t end, uint32_t /*share*/) {
    const int64_t substep = (unit_one / tick.timing.substeps) | 1;
    const uint32_t sorted_count = tick.broadphase.sorted_count();
    const Proxy* const proxies = &tick.broadphase[0];
    const PusherColumns own = columns_from(0);
    const Part** const own_discs = discs.data();
    uint8_t* const own_active = active.data();
    int64_t restitutions = 0;
    visit_bodies(proxies, tick.flights.data(), tick.bodies.center.data(), {first + begin, first + end},
                 [&](uint32_t number, const Flight& flight, Vec center) {
                   const Part& part = *proxies[number].part;
                   const bool usual = part.alone && number < sorted_count;
                   const bool moves = usual || (tick.broadphase.is_awake(number) && number_of(tick, number) == number);
                   // A flight that an earlier stage changed may have used up the box's padding.
                   const int64_t room = usual && !flight.has(flight_flag::steered) ? part.pad - spare_room : -1;
                   restitutions |= part.restitution;
                   own_discs[number] = moves && is_lone_pushing_disc(part) ? &part : nullptr;
                   own.steps[number] = odd_portion(flight.travel, substep);
                   own.centers[number] = center;
                   own.sums[number] = {};
                   own.rooms[number] = {room, room};
                   own_active[number] = moves ? 1 : 0;
                 });
    if (restitutions != 0) springy.store(true, std::memory_order_relaxed);
  });
  if (springy.load(std::memory_order_relaxed)) fit(rebounds, count);
}

void Pushers::activate(Tick& tick, uint32_t slot) {
  add_new(tick);
  const uint32_t number = tick.broadphase.first_of(slot);
  const Part& part = *tick.broadphase[number].part;
  active[number] = 1;
  discs[number] = is_lone_pushing_disc(part) ? &part : nullptr;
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
                 [&](uint32_t number, Flight& flight, Vec start) {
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
