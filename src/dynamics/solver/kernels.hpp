#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// The contact solver's data. Speeds are 32-bit integers under a power-of-two scale that each island takes from its own
// state. Spin is kept as a speed, times the body's spin radius; distance as the speed that covers it in one substep.
namespace fixstep::detail {

/// x, y, spin, and one unused.
using Quad = std::array<int32_t, 4>;

struct alignas(32) LaneBody {
  Quad velocity{};
  Quad moved{};  ///< The sum of the velocities of the substeps so far.
};

inline constexpr uint32_t batch_width = 8;

/// Two values for each contact of a batch, side by side. A 32-by-32-bit vector multiply reads every other lane, so this
/// layout feeds it without shuffles.
struct alignas(64) Interleaved {
  std::array<int32_t, size_t{2} * batch_width> values;

  void set(uint32_t lane, int32_t first, int32_t second) {
    values[size_t{2} * lane] = first;
    values[size_t{2} * lane + 1] = second;
  }
  [[nodiscard]] int32_t first(uint32_t lane) const { return values[size_t{2} * lane]; }
  [[nodiscard]] int32_t second(uint32_t lane) const { return values[size_t{2} * lane + 1]; }
};

/// Contacts that share no body.
struct Batch {
  Interleaved normal;
  Interleaved share_and_friction;
  Interleaved softness;  ///< The fraction of an overlap to undo in a substep, and that of an impulse to keep.
  Interleaved push_limit_and_surface_speed;
  Interleaved friction_mass_and_limit;  ///< The limit is the load past which friction would leave its lane.
  std::array<Interleaved, 3> arms;      ///< Of a and b, by row.
  Interleaved masses;
  Interleaved start_separations;
  Interleaved separations;
  Interleaved impulses;
  Interleaved friction_impulse_and_peak;  ///< The peak is the largest normal impulse of the tick.
  std::array<uint32_t, batch_width> a;
  std::array<uint32_t, batch_width> b;
};

/// Rows that no contact of a batch has are skipped. They would change nothing.
struct BatchRows {
  bool second_point = false;
  bool friction = false;
};

inline constexpr int32_t lane_impulse_limit = 1 << 29;

struct JointBatch;

struct JointKernels {
  using Pass = void (*)(JointBatch* batches, uint32_t count, LaneBody* bodies);

  Pass measure;  ///< Works out levers and masses.
  Pass follow;   ///< Brings the joints up to where their bodies are, and measures them. It changes no body.
  Pass warm_start;
  Pass solve;
  Pass relax;
};

/// The passes over batches and over bodies, for one instruction set.
struct SolverKernels {
  using Pass = void (*)(Batch* batches, const BatchRows* rows, uint32_t count, LaneBody* bodies);

  Pass warm_start;
  Pass solve;  ///< Soft, and pushes overlaps apart.
  Pass relax;  ///< Rigid, with friction. It takes back the speed that pushing added.
  /// See SolverBodies.
  void (*accelerate)(LaneBody* bodies, Quad* gains, uint32_t count, bool first);
  void (*move)(LaneBody* bodies, uint32_t count, int32_t speed_limit);
  JointKernels joints;
};

SolverKernels choose_solver_kernels(bool simd);

}  // namespace fixstep::detail
