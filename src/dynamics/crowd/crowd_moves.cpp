#include "dynamics/crowd/crowd_stage.hpp"

namespace fixstep::detail {

/// Adds the speed that the last substep's overlaps give, and returns how far all such speed takes the body in the next.
Vec PushStage::rebound_step(const Tick& tick, uint32_t number, bool drifts) {
  const Archetype& kind = *tick.broadphase[number].child->body;
  Rebound& rebound = pushers_.rebounds[number];
  if (!is_zero(rebound.overlaps)) {
    const Vec gain =
        scale<31>(capped(std::exchange(rebound.overlaps, {}) / 4, kind.size), tick.settings.push_strength.raw());
    rebound.velocity = capped(rebound.velocity + gain, 2 * tick.settings.max_speed.raw());
  }
  if (!drifts || is_zero(rebound.velocity)) return {};
  rebound.velocity = portion(rebound.velocity, kind.substep_decay);
  const Vec step = pushers_.steps[number];
  return capped(step + portion(rebound.velocity, substep_seconds_), longest_step_) - step;
}

/// Widens the body's proxies to hold it at `center`.
void PushStage::cover(Tick& tick, uint32_t slot, Vec center) {
  const Motion turning{{}, tick.motions[slot].rotation, tick.motions[slot].local_time};
  for (uint32_t proxy = tick.broadphase.first_of(slot); proxy != none; proxy = tick.broadphase[proxy].next) {
    const ConvexChild& child = *tick.broadphase[proxy].child;
    const Pose pose{center, child.disc ? Unit{} : tick.bodies.rotation[slot]};
    if (!tick.broadphase.covers(proxy, swept_box(child, pose, turning, 16)))
      tick.pair_lists.widen(proxy, swept_box(child, pose, turning, child.pad));
  }
}

/// What the kernel does, and all that it leaves out. A correction within a pusher's room is never capped.
void PushStage::move_one(const Tick& tick, uint32_t number, bool drifts, Chunk& chunk) {
  if (pushers_.active[number] == 0) return;
  Vec stray =
      capped(correction_of(std::exchange(pushers_.sums[number], {})), tick.broadphase[number].child->body->size);
  if (!pushers_.rebounds.empty()) stray += rebound_step(tick, number, drifts);
  const Vec move = drifts ? stray + pushers_.steps[number] : stray;
  Vec& room = pushers_.rooms[number];
  room -= Vec{abs64(stray.x), abs64(stray.y)};
  if ((room.x | room.y) >= 0) {
    pushers_.centers[number] += move;
  } else {
    room = Pushers::no_room;
    append(chunk.moves, {number, move});
  }
}

/// Applies the last substep's corrections and, unless the tick is over, the next substep's drift.
void PushStage::move_all(Tick& tick, bool drifts) {
  const uint32_t blocks = (pushers_.count + push_block - 1) / push_block;
  tick.workers.split(blocks, chunk_count_of(tick), [&](uint32_t begin, uint32_t end, uint32_t chunk) {
    for (uint32_t first = begin * push_block; first < end * push_block; first += push_block) {
      const uint64_t left =
          pushers_.rebounds.empty() ? kernels_.move(pushers_.columns_from(first), drifts) : UINT64_MAX;
      for_each_bit(left, [&](uint32_t i) {
        if (first + i < pushers_.count) move_one(tick, first + i, drifts, chunks_[chunk]);
      });
    }
  });
  for (Chunk& chunk : chunks_) {
    guard_.moves().insert(guard_.moves().end(), chunk.moves.begin(), chunk.moves.end());
    chunk.moves.clear();
  }
  // What is left of a blocked move slides along the obstacle once.
  for (int round = 0; round < 2 && !guard_.moves().empty(); ++round) {
    for (const PushGuard::Move& move : guard_.moves())
      cover(tick, tick.broadphase[move.pusher].slot, pushers_.centers[move.pusher] + move.rest);
    add_pairs(tick);
    guard_.advance(tick, pushers_);
  }
  guard_.moves().clear();
}

}  // namespace fixstep::detail
