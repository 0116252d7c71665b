#include "dynamics/movers/mover_stage.hpp"

#include <tuple>

#include "dynamics/integrate/bounds.hpp"
#include "dynamics/integrate/velocities.hpp"
#include "dynamics/islands/waking.hpp"
#include "dynamics/movers/mover_surface.hpp"

namespace fixstep::detail {
namespace {

/// A deflected mover looks this often in a tick, at most, for the end of what deflects it.
constexpr int64_t most_looks = 16;

/// The candidates are a superset that depends on the grid. This test does not.
bool may_meet(const Tick& tick, const Proxy& a, const Proxy& b, int64_t reach) {
  return swept_box(*a.child, tick.bodies.pose(a.slot), tick.motions[a.slot], reach)
      .overlaps(swept_box(*b.child, tick.bodies.pose(b.slot), tick.motions[b.slot], 0));
}

int64_t lasting_gap(const Proxy& a, const Proxy& b) { return Tolerances{a.child->hull, b.child->hull}.slop() / 2; }

}  // namespace

uint32_t MoverStage::mover_of(Tick& tick, uint32_t proxy) {
  if (tick.broadphase[proxy].child->motion_type != MotionType::Mover) return none;
  const uint32_t slot = tick.broadphase[proxy].slot;
  uint32_t& number = mover_of_slot_[slot];
  if (number != none) return number;
  number = static_cast<uint32_t>(movers_.size());
  const Motion& motion = tick.motions[slot];
  append(movers_, {.slot = slot,
                   .start = tick.bodies.pose(slot),
                   .start_angle = tick.bodies.angle[slot],
                   .wish = motion.displacement,
                   .course = {motion.displacement, motion.rotation}});
  return number;
}

void MoverStage::link_new_pairs(Tick& tick) {
  const std::vector<ProxyPair>& pairs = tick.pair_lists.of(PairKind::Mover);
  for (auto number = static_cast<uint32_t>(links_.size()); number < pairs.size(); ++number) {
    const ProxyPair pair = tick.by_age(pairs[number]);
    Link link{{pair.a, pair.b}};
    for (size_t side = 0; side < 2; ++side) {
      link.mover[side] = mover_of(tick, link.proxy[side]);
      if (link.mover[side] != none) link.next[side] = std::exchange(movers_[link.mover[side]].first_link, number);
    }
    append(links_, link);
  }
}

/// What rests on the mover wakes with it.
void MoverStage::wake(Tick& tick, uint32_t slot, bool with_forces) {
  woken_.clear();
  wake_island(tick, slot, woken_);
  for (const uint32_t each : woken_) {
    if (with_forces || each != slot) launch(tick, each);
    tick.pair_lists.awaken(each);
    tick.cover_flight(each);
  }
}

/// A kinematic body that moves near a sleeping mover may push it, carry it or leave it in the air.
void MoverStage::wake_the_approached(Tick& tick) {
  for (size_t number = 0, count = links_.size(); number < count; ++number) {
    const size_t side = links_[number].mover[0] == none ? 1 : 0;
    const Proxy own = tick.broadphase[links_[number].proxy[side]];
    const Proxy other = tick.broadphase[links_[number].proxy[1 - side]];
    if (other.child->motion_type != MotionType::Kinematic || !tick.bodies.is_static_or_sleeping(own.slot)) continue;
    if (!tick.motions[other.slot].moves() || !may_meet(tick, own, other, own.child->pad)) continue;
    wake(tick, own.slot, true);
    Mover& mover = movers_[links_[number].mover[side]];
    mover.course.displacement = mover.wish = tick.motions[own.slot].displacement;
  }
  link_new_pairs(tick);
}

/// A mover rides on the moving kinematic body that forces press it onto most squarely.
void MoverStage::board_platform(Tick& tick, Mover& mover) {
  const Vec kick = tick.kick_of(mover.slot, tick.bodies.archetype_of(mover.slot));
  if (is_zero(kick)) return;
  std::tuple<int64_t, uint64_t, uint64_t> best{-unit_one / 4, 0, 0};
  for_each_link(mover_of_slot_[mover.slot], [&](uint32_t link, size_t side) {
    const Proxy& own = tick.broadphase[links_[link].proxy[side]];
    const Proxy& other = tick.broadphase[links_[link].proxy[1 - side]];
    const Motion& motion = tick.motions[other.slot];
    if (other.child->motion_type != MotionType::Kinematic || !motion.moves() ||
        !tick.bodies.has(own.slot, body_flag::awake))
      return;
    const Manifold manifold = MoverSurface{tick.bodies, tick.non_moving, other, own}.within(
        tick.bodies.pose(other.slot), mover.start, 2 * lasting_gap(own, other));
    const std::tuple rank{dot(polar(kick).direction, manifold.normal), tick.bodies.serial[other.slot],
                          children_of(own, other).items()};
    if (manifold.count == 0 || rank >= best) return;
    best = rank;
    const Vec arm = (manifold.points[0].point + manifold.points[manifold.count - 1].point) / 2;
    mover.platform = other.slot;
    mover.carry = motion.displacement +
                  (motion.rotation == 0 ? Vec{} : rotate(rotation_of(wrap_angle(motion.rotation)), arm) - arm);
  });
  if (mover.platform == none) return;
  tick.motions[mover.slot].displacement = mover.course.displacement = mover.wish + mover.carry;
  tick.motions[mover.slot].flags |= motion_flag::sleepless;
  tick.cover_flight(mover.slot);
}

void MoverStage::predict(Tick& tick, uint32_t number) {
  Link& link = links_[number];
  if (std::exchange(link.wave, wave_) == wave_) return;
  link.time = never;
  const auto is_free = [&](uint32_t mover) { return mover != none && !movers_[mover].halted; };
  if (link.crushing || link.leaving || (!is_free(link.mover[0]) && !is_free(link.mover[1]))) return;
  const Proxy& a = tick.broadphase[link.proxy[0]];
  const Proxy& b = tick.broadphase[link.proxy[1]];
  if (!tick.motions[a.slot].moves() && !tick.motions[b.slot].moves()) return;
  if (!may_meet(tick, a, b, Tolerances{a.child->hull, b.child->hull}.touch())) return;
  const MoverSurface surface{tick.bodies, tick.non_moving, a, b};
  uint32_t looks = 0;
  const int64_t wait =
      time_of_touch(tick.sweep(a, now_.time), tick.sweep(b, now_.time), whole_tick - now_.time, 0, &surface, &looks);
  for (const uint32_t mover : link.mover) {
    if (mover != none && movers_[mover].wave == wave_) movers_[mover].fatigue += looks / looks_of_a_bounce;
  }
  if (wait == never || is_gone_at(tick, a.slot, now_.time + wait) || is_gone_at(tick, b.slot, now_.time + wait)) return;
  link.time = now_.time + wait;
  heap_.push_back({link.time, number, none});
  std::push_heap(heap_.begin(), heap_.end());
}

/// Starts the next wave, with the movers that are due first. Returns false if there are none.
bool MoverStage::take_due() {
  due_.clear();
  ++wave_;
  int64_t time = never;
  while (!heap_.empty() && heap_.front().time <= time) {
    const Due first = heap_.front();
    std::pop_heap(heap_.begin(), heap_.end());
    heap_.pop_back();
    if (first.time != (first.link == none ? movers_[first.mover].next_look : links_[first.link].time)) continue;
    time = first.time;
    for (const uint32_t mover : first.link == none ? std::array{first.mover, none} : links_[first.link].mover) {
      if (mover == none || movers_[mover].halted || std::exchange(movers_[mover].wave, wave_) == wave_) continue;
      due_.push_back(mover);
    }
  }
  if (time != never) now_ = {time, time == now_.time ? now_.wave + 1 : 0};
  return time != never;
}

/// Puts a mover on the course that it chose.
void MoverStage::set_out(Tick& tick, uint32_t number) {
  Mover& mover = movers_[number];
  const Course course = mover.course = mover.next;
  mover.next_look = never;
  if (!is_zero(course.displacement) && course.displacement != mover.wish + mover.carry) {
    const int64_t stride =
        quotient(tick.bodies.archetype_of(mover.slot).extent / 4, sum_norm(course.displacement), time_bits);
    if (const int64_t wait = std::max(stride, whole_tick / most_looks); wait < whole_tick - now_.time) {
      mover.next_look = now_.time + wait;
      heap_.push_back({mover.next_look, none, number});
      std::push_heap(heap_.begin(), heap_.end());
    }
  }
  Motion& motion = tick.motions[mover.slot];
  if (course.displacement == motion.displacement && course.rotation == motion.rotation) return;
  if (!tick.bodies.has(mover.slot, body_flag::awake)) wake(tick, mover.slot, false);
  mover.turned += after(motion.rotation, now_.time - motion.local_time);
  tick.advance(mover.slot, now_.time);
  motion.displacement = course.displacement;
  motion.rotation = course.rotation;
  tick.cover_flight(mover.slot);
}

void MoverStage::play_wave(Tick& tick) {
  meetings_.clear();
  for (const uint32_t mover : due_) choose(tick, mover);
  for (const uint32_t mover : due_) set_out(tick, mover);
  report(tick);
  link_new_pairs(tick);
  for (const uint32_t mover : due_) for_each_link(mover, [&](uint32_t link, size_t /*side*/) { predict(tick, link); });
}

void MoverStage::straighten(Tick& tick, const Mover& mover) {
  Motion& motion = tick.motions[mover.slot];
  if (motion.local_time != 0) {
    const int64_t turned = mover.turned + after(motion.rotation, whole_tick - motion.local_time);
    tick.advance(mover.slot, whole_tick);
    motion = {raw(tick.bodies.center[mover.slot]) - mover.start.position, turned, 0, none,
              static_cast<uint16_t>(motion.flags & ~motion_flag::moved)};
    tick.bodies.center[mover.slot] = fixed(mover.start.position);
    tick.bodies.angle[mover.slot] = mover.start_angle;
    tick.bodies.rotation[mover.slot] = mover.start.rotation;
    tick.cover_flight(mover.slot);
  }
  if (mover.braced && !motion.moves()) motion.flags &= static_cast<uint16_t>(~motion_flag::speeding_up);
}

/// A touch lasts while the pair stays together. A sleeper wakes when the mover that it touches moves.
void MoverStage::keep_touches(Tick& tick) {
  due_.clear();
  for (const Link& link : links_) {
    const Proxy& a = tick.broadphase[link.proxy[0]];
    const Proxy& b = tick.broadphase[link.proxy[1]];
    const uint32_t row = tick.pairs.touches.find(shapes_of(a, b));
    if (row == none) continue;
    for (size_t side = 0; side < 2; ++side) {
      const uint32_t mover = link.mover[side];
      const bool left = mover != none && tick.motions[side == 0 ? b.slot : a.slot].moves();
      if (left && tick.bodies.is_static_or_sleeping(movers_[mover].slot)) due_.push_back(movers_[mover].slot);
    }
    if (tick.pairs.touches[row].seen || !may_meet(tick, a, b, lasting_gap(a, b))) continue;
    const Manifold manifold = MoverSurface{tick.bodies, tick.non_moving, a, b}.within(
        tick.sweep(a, whole_tick).start, tick.sweep(b, whole_tick).start, lasting_gap(a, b));
    if (manifold.count != 0) keep_touch(tick.pairs.touches, shapes_of(a, b));
  }
}

void MoverStage::sweep(Tick& tick) {
  if (mover_of_slot_.size() < tick.bodies.slots()) mover_of_slot_.resize(tick.motions.size(), none);
  now_ = {};
  wave_ = 1;
  link_new_pairs(tick);
  wake_the_approached(tick);
  for (Mover& mover : movers_) board_platform(tick, mover);
  link_new_pairs(tick);
  for (uint32_t link = 0; link < links_.size(); ++link) predict(tick, link);
  while (take_due()) play_wave(tick);
  for (const Mover& mover : movers_) straighten(tick, mover);
  link_new_pairs(tick);
  keep_touches(tick);
  if (!due_.empty()) {
    for (const uint32_t slot : due_) wake(tick, slot, false);
    // Their other touches are active now. Those that wake from here on wait for the next tick.
    link_new_pairs(tick);
    keep_touches(tick);
  }
  for (const Mover& mover : movers_) mover_of_slot_[mover.slot] = none;
  movers_.clear();
  links_.clear();
}

}  // namespace fixstep::detail
