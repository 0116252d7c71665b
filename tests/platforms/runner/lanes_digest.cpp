#include <array>
#include <numeric>
#include <stdexcept>

#include "dynamics/lanes_scalar.hpp"
#include "fixstep/random.hpp"
#include "runner.hpp"

// The solver's three passes use every lane operation. Their sums wrap, so any bits at all are fair input.
namespace fixstep::platform {
namespace {

using detail::Batch;
using detail::LaneKernels;
using detail::Twins;

std::array<Twins*, 13> twins_of(Batch& batch) {
  return {&batch.normal,
          &batch.share_and_friction,
          &batch.softness,
          &batch.push_limit,
          &batch.friction_mass_and_limit,
          &batch.arms[0],
          &batch.arms[1],
          &batch.arms[2],
          &batch.masses,
          &batch.start_separations,
          &batch.separations,
          &batch.impulses,
          &batch.friction_impulse_and_peak};
}

int32_t lane_value(Random& random) {
  constexpr std::array<int32_t, 7> edges{0, 1, -1, 1 << 30, -(1 << 30), INT32_MAX, INT32_MIN};
  if (random.next_int(0, 3) == 0) return edges[static_cast<size_t>(random.next_int(0, edges.size() - 1))];
  const auto bits = static_cast<int32_t>(random.next_bits());
  return bits >> random.next_int(0, 16);
}

struct LaneTrial {
  Batch batch;
  std::array<detail::LaneBody, size_t{2} * detail::batch_width> bodies;

  explicit LaneTrial(Random& random) {
    for (Twins* twins : twins_of(batch)) {
      for (int32_t& value : twins->values) value = lane_value(random);
    }
    for (detail::LaneBody& body : bodies) {
      body.velocity = {lane_value(random), lane_value(random), lane_value(random), 0};
      body.moved = {lane_value(random), lane_value(random), lane_value(random), 0};
    }
    std::iota(batch.a.begin(), batch.a.end(), 0U);
    std::iota(batch.b.rbegin(), batch.b.rend(), detail::batch_width);
  }
};

std::string lanes_digest(const LaneKernels& kernels) {
  Digest digest;
  Random random{2};
  for (int number = 0; number < 400; ++number) {
    LaneTrial trial{random};
    const detail::BatchRows rows{.second_point = number % 2 == 0, .friction = number % 4 < 2};
    for (const LaneKernels::Pass pass : {kernels.warm_start, kernels.solve, kernels.relax}) {
      pass(&trial.batch, &rows, 1, trial.bodies.data());
      for (const Twins* twins : twins_of(trial.batch)) {
        for (const int32_t value : twins->values) digest.add_raw(value);
      }
      for (const detail::LaneBody& body : trial.bodies) {
        for (size_t axis = 0; axis < 3; ++axis) digest.add_raw(body.velocity[axis]);
      }
    }
  }
  return digest.text();
}

}  // namespace

void digest_lanes(const Mode& mode) {
  const std::string digest = lanes_digest(detail::choose_lane_kernels(mode.simd));
  if (digest != lanes_digest(detail::scalar_lane_kernels()))
    throw std::runtime_error("the vector lanes and the scalar path give different bits");
  say("lanes", digest);
}

}  // namespace fixstep::platform
