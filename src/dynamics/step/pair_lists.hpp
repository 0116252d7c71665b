#pragma once

#include <optional>
#include <span>
#include <vector>

#include "broadphase/overcrowding.hpp"
#include "dynamics/step/motion.hpp"
#include "dynamics/step/pair_filters.hpp"
#include "state/joints/joints.hpp"

namespace fixstep::detail {

/// The stage that handles a pair.
enum class PairKind : uint8_t { Impulse, Push, Mover, Sensor, None };

/// Whether `sensor` reports `other`.
inline bool senses(const ConvexChild& sensor, const ConvexChild& other) {
  return sensor.sensor && (!other.sensor || sensor.senses_sensors);
}

/// Whether `pocket` can take `other`'s body.
inline bool pockets(const ConvexChild& pocket, const ConvexChild& other) {
  return pocket.pocket && !other.sensor && other.motion_type >= MotionType::Mover;
}

/// The pairs that may meet in this tick, by the stage that handles them. Their order depends on the grid, and so must
/// affect nothing. The lists grow as stages widen and wake bodies.
class PairLists {
 public:
  PairLists(const Bodies& bodies, const Joints& joints, Broadphase& broadphase)
      : bodies_(bodies), joints_(joints), broadphase_(broadphase) {}

  /// Fills the lists from the sorted broadphase.
  void find(const Workers& workers, std::span<Motion> motions);
  /// Grows an awake proxy's box, and lists the new pairs.
  void widen(uint32_t proxy, const Aabb& box);
  /// Makes a resting body's proxies awake, and lists the new pairs.
  void awaken(uint32_t slot);
  /// Drops the pairs that were being listed when the game's filter threw.
  void abandon() { found_.count = 0; }

  [[nodiscard]] const std::vector<ProxyPair>& of(PairKind kind) const { return lists_[static_cast<size_t>(kind)]; }
  PairKind kind_of(uint32_t a, uint32_t b);
  PairFilters& filters() { return filters_; }

 private:
  using Lists = std::array<std::vector<ProxyPair>, static_cast<size_t>(PairKind::None)>;
  struct alignas(64) Chunk {
    FoundPairs found;
    Lists lists;
    bool overflowed = false;
  };

  [[nodiscard]] PairKind kind_by_rules(const Proxy& a, const Proxy& b) const;
  [[nodiscard]] std::optional<PairKind> common_kind() const;
  void sort_into(Lists& lists, FoundPairs& found, std::optional<PairKind> common) const;
  void list_found();
  bool find_awake_pairs(const Workers& workers, bool bounded);
  template <class Counts>
  uint32_t most_neighbors(Counts counts);
  void note_boxes(std::span<const Motion> motions);
  [[nodiscard]] bool may_hold_clusters(std::span<const Motion> motions);

  const Bodies& bodies_;
  const Joints& joints_;
  Broadphase& broadphase_;
  PairFilters filters_;
  OvercrowdingFinder overcrowding_;
  Lists lists_;
  FoundPairs found_;
  std::vector<Chunk> chunks_;
  std::vector<uint32_t> neighbor_counts_;
  std::vector<Aabb> boxes_;  ///< By proxy, exact; empty unless some part has very many neighbors.
};

}  // namespace fixstep::detail
