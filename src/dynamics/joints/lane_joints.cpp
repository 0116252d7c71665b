#include "dynamics/joints/lane_joints.hpp"

#include <hwy/cache_control.h>

namespace fixstep::detail {
namespace {

constexpr size_t joints_per_thread = 256;
constexpr size_t joint_batches_per_thread = 32;

/// Within a color, pins without a row come first, so that whole batches can skip it. Lines get batches of their own.
enum JointClass : uint32_t { BarePins, PinsWithRows, Lines, joint_classes };

/// A large world's joints do not stay in the cache from tick to tick, and the processor does not fetch ahead for loops
/// this long.
constexpr uint32_t joint_lookahead = 6;

void prefetch_bytes(const void* begin, const void* end) {
  const auto* const first = static_cast<const char*>(begin);
  const std::ptrdiff_t size = static_cast<const char*>(end) - first;
  for (std::ptrdiff_t offset = 0; offset < size; offset += 64) hwy::Prefetch(first + offset);
  hwy::Prefetch(first + size - 1);
}

JointClass class_of(const LaneJointSummary& joint) {
  if (joint.line) return Lines;
  return joint.rows != 0 ? PinsWithRows : BarePins;
}

}  // namespace

template <class Work>
void LaneJoints::split(size_t count, size_t grain, Work work) const {
  workers_.split(count, workers_.chunks(count, grain),
                 [&](uint32_t begin, uint32_t end, uint32_t /*chunk*/) { work(begin, end); });
}

void LaneJoints::begin(const SolverData& data, SolverBodies& bodies, WideJoints& wide) {
  const std::vector<uint32_t>& slots = data.solver_set.joints;
  const SlotNumbers& numbers = data.solver_set.bodies;
  workers_ = data.workers;
  kernels_ = choose_solver_kernels(workers_.simd).joints;
  fit(joints_, slots.size());
  fit(places_, slots.size());
  fit(rotations_, numbers.size());
  split(numbers.size(), bodies_per_thread / 2, [&](uint32_t begin, uint32_t end) {
    for (uint32_t body = begin; body < end; ++body) {
      const uint32_t slot = numbers.slots()[body];
      if (!data.joints.any_on(slot)) continue;
      const bool known =
          data.bodies.archetype_of(slot).oriented && data.motions[slot].local_time == data.interval.start;
      rotations_[body] =
          known ? data.bodies.rotation[slot] : rotation_of(data.motions.angle_at(slot, data.interval.start));
    }
  });
  split(slots.size(), joints_per_thread, [&](uint32_t begin, uint32_t end) {
    JointMassCache masses;
    for (uint32_t joint = begin; joint < end; ++joint) {
      if (joint + joint_lookahead < end) {
        const Joint& coming = data.joints.slots[slots[joint + joint_lookahead]];
        prefetch_bytes(&coming.def.type, &coming.force);
      }
      const JointLink& link = data.joints.links[slots[joint]];
      const bool fits = joints_[joint].describe(data, slots[joint], rotations_.data(), masses);
      places_[joint] = fits ? Place{numbers[link.a], numbers[link.b], 0, joints_[joint].summary()} : Place{};
    }
  });
  inertia_.begin(numbers.size());
  bool all_fit = true;
  for (uint32_t joint = 0; joint < slots.size(); ++joint) {
    const Place& place = places_[joint];
    if (place.lane == none) {
      all_fit = false;
      inertia_.add_joint(data, slots[joint]);
      continue;
    }
    bodies.expect_speed_bits(place.any_body(), place.summary.speed_bits);
    inertia_.add(place.a, place.summary.stiffness[0]);
    inertia_.add(place.b, place.summary.stiffness[1]);
  }
  inertia_.finish(data);
  for (uint32_t joint = 0; !all_fit && joint < slots.size(); ++joint) {
    if (places_[joint].lane == none) wide.add(data, slots[joint], inertia_, bodies);
  }
}

void LaneJoints::color(const SolverData& data, SolverBodies& bodies, WideJoints& wide) {
  const uint32_t spare = bodies.count();
  used_colors_.assign(spare + 1, 0);
  group_lanes_.clear();
  for (uint32_t joint = 0; joint < places_.size(); ++joint) {
    Place& place = places_[joint];
    if (place.lane == none) continue;
    place.shift = static_cast<uint8_t>(bodies.shift_of(place.any_body()));
    uint32_t& used_by_a = used_colors_[std::min(place.a, spare)];
    uint32_t& used_by_b = used_colors_[std::min(place.b, spare)];
    const auto color = static_cast<uint32_t>(std::countr_one(used_by_a | used_by_b));
    if (color == 32 || !place.summary.fits_scale(place.shift)) {
      place.lane = none;
      wide.add(data, data.solver_set.joints[joint], inertia_, bodies);
      continue;
    }
    used_by_a |= 1U << color;
    used_by_b |= 1U << color;
    used_colors_[spare] = 0;
    place.lane = color * joint_classes + class_of(place.summary);
    if (place.lane >= group_lanes_.size()) fit(group_lanes_, size_t{color + 1} * joint_classes);
    ++group_lanes_[place.lane];
  }
}

void LaneJoints::assign_lanes(const SolverData& data, SolverBodies& bodies) {
  colors_.clear();
  shapes_.clear();
  const auto batch_count = [&] { return static_cast<uint32_t>(shapes_.size()); };
  const auto add_batches = [&](uint32_t lanes, bool lines) {
    for (; lanes != 0; lanes -= shapes_.back().count)
      append(shapes_, {static_cast<uint8_t>(std::min(lanes, batch_width)), 0, lines});
  };
  for (size_t group = 0; group < group_lanes_.size(); group += joint_classes) {
    uint32_t* const next = &group_lanes_[group];
    const uint32_t first = batch_count();
    const uint32_t bare = std::exchange(next[BarePins], first * batch_width);
    add_batches(bare + std::exchange(next[PinsWithRows], first * batch_width + bare), false);
    add_batches(std::exchange(next[Lines], batch_count() * batch_width), true);
    append(colors_, {first, batch_count()});
  }
  if (batches_.size() < shapes_.size()) fit(batches_, shapes_.size());
  for (size_t batch = 0; batch < shapes_.size(); ++batch) {
    if (shapes_[batch].count == batch_width) continue;
    // What is left in an unused lane acts only on a body of the batch's own.
    batches_[batch].a.fill(bodies.add_static());
    batches_[batch].b = batches_[batch].a;
  }
  for (uint32_t joint = 0; joint < places_.size(); ++joint) {
    Place& place = places_[joint];
    if (place.lane == none) continue;
    place.lane = group_lanes_[place.lane]++;
    shapes_[place.lane / batch_width].rows |= place.summary.rows;
    if (place.a != none && place.b != none) continue;
    const JointLink& link = data.joints.links[data.solver_set.joints[joint]];
    const uint32_t stand_in = bodies.add_kinematic(data, place.a == none ? link.a : link.b, place.shift);
    (place.a == none ? place.a : place.b) = stand_in;
  }
}

void LaneJoints::pack(const SolverData& data, SolverBodies& bodies, WideJoints& wide) {
  color(data, bodies, wide);
  assign_lanes(data, bodies);
  split(places_.size(), joints_per_thread, [&](uint32_t begin, uint32_t end) {
    for (uint32_t joint = begin; joint < end; ++joint) {
      const Place& place = places_[joint];
      if (place.lane == none) continue;
      const uint32_t lane = place.lane % batch_width;
      const JointBatchShape& shape = shapes_[place.lane / batch_width];
      JointBatch& batch = batches_[place.lane / batch_width];
      if (lane == 0) {
        static_cast<JointBatchShape&>(batch) = shape;
        if (const size_t next = place.lane / batch_width + 1;
            shapes_.size() > joint_batches_per_thread && next < shapes_.size())
          prefetch_bytes(&batches_[next],
                         shapes_[next].rows == 0 ? &batches_[next].arms : &batches_[next].start_direction);
      }
      batch.a[lane] = place.a;
      batch.b[lane] = place.b;
      joints_[joint].pack(data.interval, place.shift, {inertia_.turn_factor(place.a), inertia_.turn_factor(place.b)},
                          batch, lane, shape.rows != 0);
    }
  });
  run_in_any_order(kernels_.measure, bodies);
}

void LaneJoints::run_in_any_order(JointKernels::Pass pass, SolverBodies& bodies) {
  split(shapes_.size(), joint_batches_per_thread,
        [&](uint32_t begin, uint32_t end) { pass(batches_.data() + begin, end - begin, bodies.lanes()); });
}

void LaneJoints::run_by_color(JointKernels::Pass pass, SolverBodies& bodies) {
  if (colors_.empty()) return;
  if (!has_threads || workers_.tasks == nullptr) return pass(batches_.data(), colors_.back().end, bodies.lanes());
  for (const Run& color : colors_) {
    split(color.end - color.begin, joint_batches_per_thread,
          [&](uint32_t begin, uint32_t end) { pass(&batches_[color.begin + begin], end - begin, bodies.lanes()); });
  }
}

void LaneJoints::relax(SolverBodies& bodies) {
  if (has_threads && workers_.tasks != nullptr) {
    run_in_any_order(kernels_.follow, bodies);
    return run_by_color(kernels_.relax, bodies);
  }
  // A few batches at a time, so that the second pass finds them in the cache.
  constexpr size_t block = 8;
  for (size_t first = 0; first < shapes_.size(); first += block) {
    const auto count = static_cast<uint32_t>(std::min(block, shapes_.size() - first));
    kernels_.follow(&batches_[first], count, bodies.lanes());
    kernels_.relax(&batches_[first], count, bodies.lanes());
  }
}

void LaneJoints::finish(const SolverData& data) {
  const ReactionRate rate{data.interval};
  split(places_.size(), joints_per_thread, [&](uint32_t begin, uint32_t end) {
    for (uint32_t joint = begin; joint < end; ++joint) {
      Place& place = places_[joint];
      if (place.lane == none) continue;
      if (joint + joint_lookahead < end) {
        const Joint& coming = data.joints.slots[data.solver_set.joints[joint + joint_lookahead]];
        prefetch_bytes(&coming.impulse, &coming + 1);
      }
      place.summary.flags =
          joints_[joint].unpack(data, rate, place.shift, batches_[place.lane / batch_width], place.lane % batch_width);
    }
  });
  const std::span<const uint32_t> slots = data.solver_set.bodies.slots();
  for (const Place& place : places_) {
    if (place.lane == none) continue;
    for (const uint32_t body : {place.a, place.b}) {
      if (body < slots.size()) data.motions.raise(slots[body], place.summary.flags);
    }
  }
}

}  // namespace fixstep::detail
