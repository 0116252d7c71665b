#pragma once

#include <span>
#include <vector>

#include "broadphase/nearest_tree.hpp"
#include "dynamics/particles/particle_collider.hpp"
#include "dynamics/particles/particle_index.hpp"

namespace fixstep::detail {

/// A particle feels the `neighbor_strength` of this many others at most, the nearest.
inline constexpr uint32_t particle_neighbors = 128;

inline bool is_free(const Particle& particle) { return particle.alive && !particle.pinned; }

/// Where a point of a body's own frame is in the world, and back.
Vec anchor_to_world(const Bodies& bodies, uint32_t slot, Vec2 anchor);
Vec world_to_anchor(const Bodies& bodies, uint32_t slot, Vec2 point);

/// Steps one system at a time: `integrate`, then `relax` and `collide` for each pass, then `finish`.
class ParticleSolver {
 public:
  ParticleSolver(const WorldSettings& settings, const Timing& timing, const Bodies& bodies,
                 const NonMovingIndex& non_moving)
      : settings_(settings), timing_(timing), bodies_(bodies), collider_(settings, bodies, non_moving) {}

  [[nodiscard]] ParticleCollider& collider() { return collider_; }
  /// By slot: where the particles are just now.
  [[nodiscard]] std::span<Vec2> positions() { return positions_; }

  void integrate(ParticleSystem& system);
  void relax(const ParticleSystem& system, uint32_t pass);
  void collide(const ParticleSystem& system);
  void finish(ParticleSystem& system);

 private:
  /// A link, made ready for the passes.
  struct Row {
    uint32_t a = 0;
    uint32_t b = 0;
    LinkType type = LinkType::Distance;
    int64_t length = 0;
    int64_t share_a = 0;  ///< Q2.62, like `stiffness`.
    int64_t stiffness = 0;
    int64_t pulled = 0;  ///< How far a spring has drawn its ends together in this tick.
  };

  [[nodiscard]] Vec acceleration_of(const ParticleSystem& system, const Particle& particle);
  [[nodiscard]] Vec neighbors_pull(const ParticleSystem& system, const Particle& particle);
  std::span<const NearestTree::Neighbor> nearest_to(const ParticleSystem& system, const Particle& particle);
  [[nodiscard]] int64_t stiffness_of(Fixed frequency) const;
  void make_rows(const ParticleSystem& system);
  void relax(Row& row);

  const WorldSettings& settings_;
  const Timing& timing_;
  const Bodies& bodies_;
  ParticleCollider collider_;
  ParticleIndex neighbors_;
  NearestTree nearest_tree_;  ///< Empty until a particle has too many neighbors.
  std::vector<Vec2> positions_;
  std::vector<Row> rows_;
  size_t next_placement_ = 0;
};

}  // namespace fixstep::detail
