#pragma once

#include <optional>
#include <span>
#include <vector>

#include "broadphase/non_moving_index.hpp"
#include "state/particles/particles.hpp"

namespace fixstep::detail {

/// Keeps particles out of the bodies' shapes. Every move of a particle is swept from where its last one ended, so no
/// pull of a link takes it through a wall.
class ParticleCollider {
 public:
  ParticleCollider(const WorldSettings& settings, const Bodies& bodies, const NonMovingIndex& non_moving)
      : world_(settings), bodies_(bodies), non_moving_(non_moving) {}

  /// Before the bodies move, and after.
  void note_starts();
  void note_ends();
  /// Starts on a system, whose settings must outlast its moves.
  void begin(const ParticleSystem& system);

  /// A particle's first move of the tick, during which the bodies move too. Both give where it ends.
  Vec first_move(uint32_t particle, Vec start, Vec displacement);
  Vec move(uint32_t particle, Vec target);
  /// Where its velocity is measured from. That is after it was lifted out of any overlap, so lifting gives no speed.
  [[nodiscard]] Vec start(uint32_t particle) const { return tracks_[particle].start; }

 private:
  struct Obstacle {
    uint64_t serial = 0;
    const ConvexChild* child = nullptr;
    Pose start;
    Pose end;

    [[nodiscard]] bool moves() const { return start.position != end.position || start.rotation != end.rotation; }
    /// Where the body's motion takes a point.
    [[nodiscard]] Vec carried(Vec point) const;
  };

  struct Track {
    Vec start;
    Vec at;
    Aabb covered;  ///< While its center is in here, it can meet only its own obstacles.
    size_t first = 0;
    size_t count = 0;
  };

  /// How far a particle's rim is above a surface.
  struct Clearance {
    int64_t height = 0;
    Unit normal;
  };

  struct Hit {
    const Obstacle* obstacle = nullptr;
    Vec at;
    Unit normal;
  };

  enum class Among : bool { Still, All };

  [[nodiscard]] Pose start_pose(uint32_t slot) const;
  [[nodiscard]] bool meets(const ConvexChild& child) const;
  [[nodiscard]] std::span<const Obstacle> obstacles(const Track& track) const {
    return std::span{obstacles_}.subspan(track.first, track.count);
  }
  void cover(Track& track, Vec target);

  [[nodiscard]] std::optional<Clearance> clearance(const ConvexChild& child, const Pose& pose, Vec point) const;
  [[nodiscard]] std::optional<Hit> cast(const Obstacle& obstacle, Vec from, Vec to) const;
  [[nodiscard]] Vec deflected(const Track& track, const Hit& hit, Vec target) const;
  void slide(Track& track, Vec target, Among among);
  void lift(Track& track);

  const WorldSettings& world_;
  const Bodies& bodies_;
  const NonMovingIndex& non_moving_;
  const ParticleSettings* system_ = nullptr;
  std::vector<std::optional<Pose>> starts_;  ///< By slot, for the bodies that were awake.
  std::vector<uint32_t> started_;
  BoxIndex awake_children_;  ///< Their boxes hold the whole tick's motion.
  std::vector<Track> tracks_;
  std::vector<Obstacle> obstacles_;
};

}  // namespace fixstep::detail
