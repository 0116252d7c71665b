#include "dynamics/crowd/crowd_stage.hpp"

namespace fixstep::detail {

/// Adds the last substep's overlaps to a body's rebound velocity. Returns how far that moves it in the next substep.
Vec CrowdStage::rebound_step(const CrowdData& data, uint32_t number, bool drifts) {
  const Archetype& archetype = *data.broadphase[number].child->body;
  Rebound& rebound = crowd_.rebounds[number];
  if (!is_zero(rebound.overlaps)) {
    const Vec gain =
        scale<31>(capped(std::exchange(rebound.overlaps, {}) / 4, archetype.size), data.settings.push_strength.raw());
    rebound.velocity = capped(rebound.velocity + gain, 2 * data.settings.max_speed.raw());
  }
  if (!drifts || is_zero(rebound.velocity)) return {};
  rebound.velocity = portion(rebound.velocity, archetype.substep_decay);
  const Vec step = crowd_.steps[number];
  return capped(step + portion(rebound.velocity, substep_seconds_), longest_step_) - step;
}

/// Widens the body's proxies to hold it at `center`.
void CrowdStage::cover(const CrowdData& data, uint32_t slot, Vec center) {
  const Motion rotation_only{{}, data.motions[slot].rotation, data.motions[slot].local_time};
  for (uint32_t proxy = data.broadphase.first_of(slot); proxy != none; proxy = data.broadphase[proxy].next) {
    data.pair_lists.leave_path(proxy);
    const ConvexChild& child = *data.broadphase[proxy].child;
    const Pose pose{center, child.disc ? Unit{} : data.bodies.rotation[slot]};
    if (!data.broadphase.covers(proxy, swept_box(child, pose, rotation_only, 16)))
      data.pair_lists.widen(proxy, swept_box(child, pose, rotation_only, child.pad));
  }
}

/// The general form of the `move` kernel. A correction within a body's leeway is never capped.
void CrowdStage::move_one(const CrowdData& data, uint32_t number, bool drifts, Chunk& chunk) {
  if (crowd_.active[number] == 0) return;
  Vec offset = capped(correction_of(std::exchange(crowd_.sums[number], {})), data.broadphase[number].child->body->size);
  if (!crowd_.rebounds.empty()) offset += rebound_step(data, number, drifts);
  const Vec move = drifts ? offset + crowd_.steps[number] : offset;
  Vec& leeway = crowd_.leeways[number];
  leeway -= Vec{abs64(offset.x), abs64(offset.y)};
  if ((leeway.x | leeway.y) >= 0) {
    crowd_.centers[number] += move;
  } else {
    leeway = CrowdBodies::no_leeway;
    append(chunk.moves, {number, move});
  }
}

/// Applies the last substep's corrections and, unless the tick is over, the next substep's drift.
void CrowdStage::move_all(const CrowdData& data, bool drifts) {
  const uint32_t blocks = (crowd_.count + crowd_block - 1) / crowd_block;
  data.workers.split(blocks, chunk_count_of(data), [&](uint32_t begin, uint32_t end, uint32_t chunk) {
    for (uint32_t first = begin * crowd_block; first < end * crowd_block; first += crowd_block) {
      const uint64_t left = crowd_.rebounds.empty() ? kernels_.move(crowd_.columns_from(first), drifts) : UINT64_MAX;
      for_each_bit(left, [&](uint32_t i) {
        if (first + i < crowd_.count) move_one(data, first + i, drifts, chunks_[chunk]);
      });
    }
  });
  for (Chunk& chunk : chunks_) {
    guard_.moves().insert(guard_.moves().end(), chunk.moves.begin(), chunk.moves.end());
    chunk.moves.clear();
  }
  // What is left of a blocked move slides along the obstacle once.
  for (int round = 0; round < 2 && !guard_.moves().empty(); ++round) {
    for (const WallGuard::Move& move : guard_.moves())
      cover(data, data.broadphase[move.body].slot, crowd_.centers[move.body] + move.rest);
    add_pairs(data);
    guard_.advance(data, crowd_);
  }
  guard_.moves().clear();
}

}  // namespace fixstep::detail
