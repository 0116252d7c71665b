#include "bench/trial.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace fixstep::bench {
namespace {

// Overlaps and joints are sampled on every tick of a small world, and at this stride in a large one.
constexpr size_t small_world = 200;
constexpr uint64_t sample_stride = 15;

// Asking the allocator counts every engine alike, whether it calls new, malloc or aligned_alloc.
std::optional<double> heap_in_use() {
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
#else
  return {};
#endif
}

std::vector<Motion> motions(const Simulation& simulation, const Model& model) {
  std::vector<Motion> all(model.bodies.size());
  for (uint32_t i = 0; i < all.size(); ++i) all[i] = simulation.motion(i);
  return all;
}

// A peer is at rest as soon as it is slow enough: it does not have to wait for its sleep timer.
bool at_rest(const Simulation& simulation, const Model& model) {
  if (const auto settled = simulation.settled()) return *settled;
  for (uint32_t i = 0; i < model.bodies.size(); ++i) {
    const Motion motion = simulation.motion(i);
    const double rim_speed = std::abs(motion.spin) * model.bodies[i].reach();
    if (length(motion.velocity) + rim_speed > model.settle_speed) return false;
  }
  return true;
}

void keep_shorter(std::vector<double>& best, const std::vector<double>& other) {
  for (size_t i = 0; i < std::min(best.size(), other.size()); ++i) best[i] = std::min(best[i], other[i]);
}

}  // namespace

void Trial::keep_best(const Trial& other) {
  keep_shorter(tick_seconds, other.tick_seconds);
  keep_shorter(hash_seconds, other.hash_seconds);
}

void play_tick(Simulation& simulation, std::span<const Order> orders) {
  for (const Order& order : orders) simulation.set_velocity(order.body, order.velocity);
  simulation.step();
}

Trial run_trial(std::unique_ptr<Simulation> simulation, const Model& model, const Stopwatch& watch, TrialPlan plan) {
  Trial trial;
  Judge judge(model);
  const bool hashes = simulation->hash().has_value();
  const uint64_t last_order = model.orders.empty() ? 0 : model.orders.back().tick;
  for (uint64_t tick = 0; tick < model.ticks; ++tick) {
    const auto orders = model.orders_at(tick);
    const double tick_seconds = watch.seconds([&] { play_tick(*simulation, orders); });
    const double hash_seconds = hashes ? watch.seconds([&] { (void)simulation->hash(); }) : 0;
    if (tick >= plan.warm_up) {
      trial.tick_seconds.push_back(tick_seconds);
      if (hashes) trial.hash_seconds.push_back(hash_seconds);
      const bool sampled = model.bodies.size() <= small_world || (tick + 1) % sample_stride == 0;
      if (plan.judged && sampled) judge.sample(motions(*simulation, model));
    }
    if (model.until_settled && tick >= last_order && at_rest(*simulation, model)) break;
  }
  if (plan.judged) trial.quality = judge.verdict(motions(*simulation, model));

  const auto heap_with_engine = heap_in_use();
  simulation.reset();
  if (heap_with_engine) trial.heap_bytes = *heap_with_engine - *heap_in_use();
  return trial;
}

}  // namespace fixstep::bench
