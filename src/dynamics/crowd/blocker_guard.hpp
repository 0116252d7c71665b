#pragma once

#include "base/containers/slot_numbers.hpp"
#include "dynamics/crowd/blocker_sweep.hpp"
#include "dynamics/crowd/crowd_pairs.hpp"
#include "dynamics/crowd/half_planes.hpp"

namespace fixstep::detail {

/// Keeps `push` bodies out of what does not yield to them, at any speed and under any crush.
///
/// A body's move is swept against its blockers. Each that it would hit first gives a half-plane of allowed moves, and
/// the move becomes the nearest one that all of them allow. That is swept in turn, until a move is clear. Bodies are
/// taken from the highest priority down, so a blocker's own move is always final.
class BlockerGuard {
 public:
  /// A body that ends the tick against blockers.
  struct Stop {
    uint32_t slot;
    Run limits;  ///< In `stop_limits()`.
  };

  void clear(const CrowdData& data);
  /// `pair.b` blocks `pair.a`, which is awake. `number` is the pair's place in the list.
  void add(const CrowdData& data, const CrowdBodies& crowd, ProxyPair pair, uint32_t number);

  /// Call it before the bodies move.
  void begin_move(CrowdBodies& crowd, CrowdMove move);
  /// Turns to the next body that has blockers, and returns its number in the crowd; or `none` after the last.
  uint32_t next_body(const CrowdBodies& crowd);
  /// Deflects that body's move, or returns false if it is clear. The new move's pairs must be added before the next
  /// call.
  bool deflect(const CrowdData& data, CrowdBodies& crowd, CrowdPairs& pairs);

  /// Whether a body that has blockers was also pushed by its peers in this tick.
  [[nodiscard]] bool was_pushed(uint32_t slot) const { return pushed_[places_[slot]] != 0; }
  /// In each, `b` blocks `a`.
  [[nodiscard]] std::span<const ProxyPair> pairs() const { return pairs_; }
  [[nodiscard]] std::span<const Stop> stops() const { return stops_; }
  [[nodiscard]] std::span<const MoveLimit> stop_limits() const { return stop_limits_; }

 private:
  /// Beside each of `pairs_`.
  struct Link {
    uint32_t number = 0;  ///< In the pair list.
    uint32_t next = 0;    ///< The same body's next pair.
    uint32_t turn = 0;    ///< In which it last gave a limit.
    bool touched = false;
    /// A cache, for a disc and a static blocker: while the disc stays in front of this plane, a sweep finds nothing
    /// new.
    bool has_plane = false;
    Vec point;
    Separation plane;   ///< At `point`.
    int64_t depth = 0;  ///< The resting depth, or 0 if the pair can have no such plane.

    [[nodiscard]] bool is_clear_at(Vec center) const {
      return plane.gap + dot(center - point, plane.normal) >= (touched ? -3 * depth / 2 : depth);
    }
  };
  struct Guarded {
    uint32_t number;  ///< In the crowd.
    uint32_t slot;
    int32_t priority;
  };
  struct Hit {
    uint32_t pair;
    MoveLimit limit;
  };

  void find_first_hits(const CrowdData& data, const CrowdBodies& crowd, CrowdPairs& pairs);
  Vec allowed_move(const Archetype& body);
  void note_stop(Vec made);
  void touch(Link& link, CrowdPairs& pairs) const;

  std::vector<ProxyPair> pairs_;
  std::vector<Link> links_;
  SlotNumbers places_;
  std::vector<uint32_t> first_links_;  ///< By place.
  std::vector<uint8_t> pushed_;        ///< By place.
  std::vector<Guarded> queue_;
  bool ranked_ = false;  ///< Whether the priorities in the queue differ.
  size_t sorted_ = 0;    ///< The queue's size when it was last sorted in this move.
  size_t next_ = 0;
  CrowdMove move_;

  // Of the body whose turn it is.
  Guarded body_{};
  uint32_t turn_ = 0;
  uint32_t deflections_ = 0;
  Vec wanted_;
  std::vector<Hit> hits_;
  std::vector<MoveLimit> limits_;
  std::vector<HalfPlane> planes_;

  std::vector<Stop> stops_;
  std::vector<MoveLimit> stop_limits_;
};

}  // namespace fixstep::detail
