#include "dynamics/solver/solver_bodies.hpp"

#include "dynamics/integrate/bounds.hpp"

namespace fixstep::detail {
namespace {

int32_t wrapping_sum(int32_t a, int32_t b) {
  return static_cast<int32_t>(static_cast<uint32_t>(a) + static_cast<uint32_t>(b));
}
int32_t wrapping_difference(int32_t a, int32_t b) {
  return static_cast<int32_t>(static_cast<uint32_t>(a) - static_cast<uint32_t>(b));
}

constexpr int headroom_bits = 4;

}  // namespace

FIXSTEP_HOT void SolverBodies::describe(const Tick& tick, uint32_t body, uint32_t slot) {
  const Archetype& kind = tick.bodies.archetype_of(slot);
  // The free flight is undone into a start and an even acceleration, which holds drag as well as forces.
  const Twist mean = mean_velocity(tick, slot);
  const Twist end{raw(tick.bodies.velocity[slot]), tick.bodies.angular_velocity[slot].raw()};
  const bool at_cap = square(end.linear) >= square(tick.settings.max_speed.raw() - 16);
  const Vec kick = kind.dragged || at_cap ? (end.linear - mean.linear) * 2 : tick.kick_of(slot, kind);
  const bool spin_changes =
      (!tick.kicks.empty() && tick.kicks[slot].spin != 0) || kind.spin_loss != 0 || kind.angular_decay != unit_one;
  const int64_t spin_kick =
      spin_changes && abs64(end.angular - mean.angular) > tick.timing.rate ? 2 * (end.angular - mean.angular) : 0;
  const Twist start{end.linear - kick, end.angular - spin_kick};
  members_[body] = {&kind, start, {kick, spin_kick}, slot};
  speed_bits_[body] = static_cast<uint8_t>(bits_of(speed_of(start, kind) | speed_of(end, kind)));
}

void SolverBodies::begin(const Tick& tick, std::span<const uint32_t> slots) {
  workers_ = tick.workers;
  substeps_ = tick.timing.substeps;
  substep_seconds_ = (tick.timing.tick_seconds / substeps_) | 1;
  // A tick's sum of velocities, and the difference of two such sums, must fit a lane.
  speed_limit_ = (1 << (29 - bits_of(std::max(substeps_, 2U) - 1))) - 1;
  fit(members_, slots.size());
  for (std::vector<uint8_t>* column : {&speed_bits_, &shifts_, &strayed_}) fit(*column, slots.size());
  islands_.reset(slots.size());
  drivers_.clear();
  for_each_body([&](uint32_t body) { describe(tick, body, slots[body]); });
}

FIXSTEP_HOT Quad SolverBodies::to_lanes(const Twist& twist, const Archetype& kind, int shift) const {
  return {to_lane(twist.linear.x, shift, speed_limit_), to_lane(twist.linear.y, shift, speed_limit_),
          twist.angular == 0 ? 0 : to_lane(mul(twist.angular, kind.spin_radius), shift, speed_limit_), 0};
}

FIXSTEP_HOT Twist SolverBodies::from_lanes(const Quad& lanes, uint32_t body) const {
  const Member& member = members_[body];
  const int64_t most = member.kind->spin_radius << std::min(24, 62 - bits_of(member.kind->spin_radius));
  const int64_t spin =
      lanes[2] == 0 ? 0
                    : scale<48>(clamp_abs(from_lane(lanes[2], shift_of(body)), most), member.kind->inverse_spin_radius);
  return {{from_lane(lanes[0], shift_of(body)), from_lane(lanes[1], shift_of(body))}, spin};
}

void SolverBodies::choose_scales() {
  islands_.flatten();
  for (uint32_t body = 0; body < count(); ++body) expect_speed_bits(island_of(body), speed_bits_[body]);
  fit(lanes_, count());
  fit(gains_, count());
  const int64_t substep = (unit_one / substeps_) | 1;
  for_each_body([&](uint32_t body) {
    const Member& member = members_[body];
    const int shift = std::clamp(speed_bits_[island_of(body)] + headroom_bits - bits_of(speed_limit_), 1, 30);
    shifts_[body] = static_cast<uint8_t>(shift);
    lanes_[body] = {to_lanes(member.start, *member.kind, shift)};
    const Twist gain{odd_portion(member.kick.linear, substep),
                     member.kick.angular == 0 ? 0 : portion(member.kick.angular, substep)};
    gains_[body] = to_lanes(gain, *member.kind, shift);
  });
}

uint32_t SolverBodies::add_fixture() {
  append(lanes_, {});
  return static_cast<uint32_t>(lanes_.size() - 1);
}

uint32_t SolverBodies::add_driver(const Tick& tick, uint32_t slot, int shift) {
  const uint32_t body = add_fixture();
  if (!tick.motions[slot].moves()) return body;
  lanes_[body].velocity = to_lanes(mean_velocity(tick, slot), tick.bodies.archetype_of(slot), shift);
  drivers_.push_back(body);
  return body;
}

Twist SolverBodies::velocity(uint32_t body) const { return from_lanes(lanes_[body].velocity, body); }

Twist SolverBodies::motion(uint32_t body) const {
  const Twist sum = from_lanes(lanes_[body].moved, body);
  return {odd_portion(sum.linear, substep_seconds_), odd_portion(sum.angular, substep_seconds_)};
}

void SolverBodies::change_velocity(uint32_t body, const Twist& change) {
  const Quad lanes = to_lanes(change, *members_[body].kind, shift_of(body));
  for (size_t axis = 0; axis < 3; ++axis) {
    lanes_[body].velocity[axis] = wrapping_sum(lanes_[body].velocity[axis], lanes[axis]);
    // A joint's direction turns, so it does its own warm start and is kept out of the contacts'.
    gains_[body][axis] = wrapping_sum(gains_[body][axis], lanes[axis]);
  }
}

// Over a substep a body gains its forces and its contacts' whole impulses, which is just what the next substep starts
// by adding. So the warm start needs no pass over the contacts: it repeats the last change of velocity.
void SolverBodies::accelerate(const LaneKernels& kernels, bool first) {
  for_each_chunk(
      [&](uint32_t begin, uint32_t end) { kernels.accelerate(&lanes_[begin], &gains_[begin], end - begin, first); });
}

void SolverBodies::move(const LaneKernels& kernels) {
  for_each_chunk([&](uint32_t begin, uint32_t end) { kernels.move(&lanes_[begin], end - begin, speed_limit_); });
  for (const uint32_t body : drivers_) kernels.move(&lanes_[body], 1, speed_limit_);
}

void SolverBodies::find_room(const Tick& tick) {
  rooms_.clear();
  if (!clamps(tick.settings)) return;
  const Bounds bounds = bounds_of(tick.settings);
  const int64_t per_second = int64_t{tick.timing.rate} * substeps_;
  for (uint32_t body = 0; body < count(); ++body) {
    const auto way = [&](Fixed gap) {
      const int64_t speed = std::clamp<int64_t>(gap.raw(), 0, (int64_t{1} << 61) / per_second) * per_second;
      return to_lane(speed, shift_of(body));
    };
    const Vec2 center = tick.bodies.center[members_[body].slot];
    const Vec2 below = center - bounds.min;
    const Vec2 above = bounds.max - center;
    append(rooms_, {{-way(below.x), -way(below.y)}, {way(above.x), way(above.y)}});
  }
}

void SolverBodies::hold_within_bounds() {
  for (size_t body = 0; body < rooms_.size(); ++body) {
    const Room& room = rooms_[body];
    LaneBody& lane = lanes_[body];
    for (size_t axis = 0; axis < 2; ++axis) {
      const int32_t held =
          std::clamp(lane.velocity[axis], room.low[axis] - lane.moved[axis], room.high[axis] - lane.moved[axis]);
      // Like a joint's, this change is kept out of the warm start.
      int32_t& gain = gains_[body][axis];
      gain = wrapping_sum(gain, wrapping_difference(held, std::exchange(lane.velocity[axis], held)));
    }
  }
}

FIXSTEP_HOT void SolverBodies::write_back(Tick& tick, uint32_t body, const Thresholds& thresholds) {
  const Member& member = members_[body];
  const Twist end = velocity(body);
  const Twist path = motion(body);
  Motion& motion = tick.motions[member.slot];
  motion.record = none;
  const Vec planned = std::exchange(motion.displacement, capped(path.linear, thresholds.displacement));
  tick.bodies.velocity[member.slot] = fixed(capped(end.linear, thresholds.speed));
  if (member.kind->gyration != 0) {
    motion.rotation = clamp_abs(path.angular, tick.timing.per_tick(member.kind->max_spin));
    tick.bodies.angular_velocity[member.slot] = fixed(clamp_abs(end.angular, member.kind->max_spin));
  }
  const std::vector<ConvexChild>& children = member.kind->children;
  const bool stays = children.size() == 1 &&
                     max_norm(motion.displacement - planned) + mul_magnitude(motion.rotation, children[0].hull.swing) <
                         children[0].pad / 2;
  strayed_[body] = stays ? 0 : 1;
  const bool changed = max_norm(end.linear - member.start.linear) > thresholds.tremor;
  motion.flags =
      static_cast<uint16_t>((motion.flags & ~motion_flag::speeding_up) | (changed ? motion_flag::speeding_up : 0));
}

void SolverBodies::finish(Tick& tick) {
  const int64_t max_speed = tick.settings.max_speed.raw();
  const Thresholds thresholds{max_speed, tick.timing.per_tick(max_speed),
                              4 * tick.timing.per_tick(tick.settings.settle_speed.raw())};
  for_each_body([&](uint32_t body) { write_back(tick, body, thresholds); });
  strays_.clear();
  for (uint32_t body = 0; body < count(); ++body) {
    if (strayed_[body] != 0) append(strays_, members_[body].slot);
  }
}

}  // namespace fixstep::detail
