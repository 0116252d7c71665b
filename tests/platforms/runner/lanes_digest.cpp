#include <array>
#include <numeric>
#include <stdexcept>

#include "dynamics/crowd/kernels_scalar.hpp"
#include "dynamics/solver/kernels_scalar.hpp"
#include "fixstep/random.hpp"
#include "runner.hpp"

// The solver's three passes use every lane operation. Their sums wrap, so any bits at all are fair input.
namespace fixstep::platform {
namespace {

using detail::Batch;
using detail::Interleaved;
using detail::SolverKernels;

std::array<Interleaved*, 13> arrays_of(Batch& batch) {
  return {&batch.normal,
          &batch.share_and_friction,
          &batch.softness,
          &batch.push_limit_and_surface_speed,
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
    for (Interleaved* array : arrays_of(batch)) {
      for (int32_t& value : array->values) value = lane_value(random);
    }
    for (detail::LaneBody& body : bodies) {
      body.velocity = {lane_value(random), lane_value(random), lane_value(random), 0};
      body.moved = {lane_value(random), lane_value(random), lane_value(random), 0};
    }
    std::iota(batch.a.begin(), batch.a.end(), 0U);
    std::iota(batch.b.rbegin(), batch.b.rend(), detail::batch_width);
  }
};

std::string lanes_digest(const SolverKernels& kernels) {
  Digest digest;
  Random random{2};
  for (int number = 0; number < 400; ++number) {
    LaneTrial trial{random};
    const detail::BatchRows rows{.second_point = number % 2 == 0, .friction = number % 4 < 2};
    for (const SolverKernels::Pass pass : {kernels.warm_start, kernels.solve, kernels.relax}) {
      pass(&trial.batch, &rows, 1, trial.bodies.data());
      for (const Interleaved* array : arrays_of(trial.batch)) {
        for (const int32_t value : array->values) digest.add_raw(value);
      }
      for (const detail::LaneBody& body : trial.bodies) {
        for (size_t axis = 0; axis < 3; ++axis) digest.add_raw(body.velocity[axis]);
      }
    }
  }
  return digest.text();
}

/// A block of pairs of any size and share, from far apart to coincident.
struct PushTrial {
  using Vecs = std::array<detail::Vec, size_t{2} * detail::crowd_block>;

  Vecs centers;
  Vecs sums;
  Vecs leeways;
  std::array<detail::ProxyPair, detail::crowd_block> pairs;
  std::array<uint64_t, detail::crowd_block> reaches{};
  std::array<uint32_t, detail::crowd_block> shares{};

  explicit PushTrial(Random& random) {
    const auto within = [&](int64_t most) {
      const int64_t x = random.next_int(-most, most);
      return detail::Vec{x, random.next_int(-most, most)};
    };
    for (uint32_t i = 0; i < detail::crowd_block; ++i) {
      const int64_t least = int64_t{1} << random.next_int(23, 49);
      const int64_t reach = random.next_int(least, 2 * least - 1);
      pairs[i] = {i, i + detail::crowd_block};
      reaches[i] = detail::lane_reach(reach);
      shares[i] = static_cast<uint32_t>(random.next_int(0, int64_t{2} * detail::even_share));
      centers[i] = within(int64_t{1} << 55);
      centers[pairs[i].b] = centers[i] + within(i % 8 == 0 ? 0 : i % 8 == 1 ? 16 * reach : reach);
      sums[i] = within(reach);
      leeways[i] = within(reach / 8) + detail::Vec{reach / 8, reach / 8};
    }
  }
};

std::string push_digest(const detail::CrowdKernels& kernels) {
  Digest digest;
  const auto add = [&](detail::Vec v) {
    digest.add_raw(v.x);
    digest.add_raw(v.y);
  };
  Random random{3};
  for (int number = 0; number < 100; ++number) {
    PushTrial trial{random};
    const bool even = number % 2 == 0;
    detail::DiscOverlaps found{};
    kernels.find_overlaps(
        {trial.pairs.data(), trial.reaches.data(), even ? nullptr : trial.shares.data(), detail::crowd_block},
        trial.centers.data(), found);
    const uint64_t left = kernels.move(
        {trial.centers.data(), trial.sums.data(), trial.leeways.data(), &trial.centers[detail::crowd_block]},
        number % 4 < 2, number % 8 < 4);
    for (const uint64_t bits : {found.overlapping, found.too_deep, left}) digest.add_raw(static_cast<int64_t>(bits));
    for (uint32_t i = 0; i < detail::crowd_block; ++i) {
      for (const detail::Vec v : {trial.centers[i], trial.sums[i], trial.leeways[i]}) add(v);
      if (((found.overlapping & ~found.too_deep) >> i & 1) == 0) continue;
      add(found.correction_a[i]);
      if (!even) add(found.correction_b[i]);
    }
  }
  return digest.text();
}

}  // namespace

void digest_lanes(const Mode& mode) {
  const std::string digest =
      lanes_digest(detail::choose_solver_kernels(mode.simd)) + push_digest(detail::choose_crowd_kernels(mode.simd));
  if (digest != lanes_digest(detail::scalar_solver_kernels()) + push_digest(detail::scalar_crowd_kernels()))
    throw std::runtime_error("the vector lanes and the scalar path give different bits");
  say("lanes", digest);
}

}  // namespace fixstep::platform
