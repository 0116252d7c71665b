#pragma once

#include <vector>

#include "dynamics/crowd/crowd_pairs.hpp"
#include "dynamics/crowd/wall_guard.hpp"

namespace fixstep::detail {

/// Eases overlapping bodies apart over a tick's substeps, and adds the result to their flights.
/// Corrections are summed and applied together, so the order of the pairs affects nothing.
class PushStage {
 public:
  void run(Tick& tick) {
    if (!tick.pair_lists.of(PairKind::Push).empty()) push(tick);
  }

 private:
  /// A pair that has started to touch, and the substep in which it did.
  struct Beginning {
    PairKey shapes;
    Blow blow;
    uint64_t children;
    uint32_t substep;
  };
  /// A pushing disc, `a`, and a static part that is not one-way.
  struct Wall {
    enum class Seams : uint8_t { Unknown, None, Near };

    ProxyPair pair;
    uint32_t number;  ///< Among the candidates.
    Seams seams;
    Vec looked_from;  ///< Where the disc was when `seams` was found out.
  };
  /// A correction for a pusher that belongs to another thread.
  struct Deferred {
    uint32_t pusher;
    Vec overlap;
    int64_t restitution;
  };
  struct alignas(64) Chunk {
    std::vector<Deferred> deferred;
    std::vector<uint32_t> pairs;      ///< Those that are left for one thread to deal with.
    std::vector<uint32_t> untouched;  ///< Usual pairs that have no touch yet.
    std::vector<Beginning> beginnings;
    std::vector<PushGuard::Move> moves;
    std::array<ProxyPair, push_block> padded;  ///< The last block's pairs.
    DiscOverlaps overlaps;
  };

  void push(Tick& tick);
  uint32_t chunk_count_of(const Tick& tick);
  void add_pairs(Tick& tick);
  void sort_unusual_pairs(const Tick& tick);
  void wake_the_overlapped(Tick& tick, uint32_t substep);
  [[nodiscard]] Pose pose_of(const Tick& tick, uint32_t proxy, uint32_t substep) const;
  [[nodiscard]] bool either_is_gone(const Tick& tick, ProxyPair pair) const;
  void drop_the_gone(const Tick& tick);
  [[nodiscard]] Manifold manifold_of(const Tick& tick, ProxyPair pair, uint32_t substep) const;
  void add_overlap(uint32_t pusher, Vec overlap, int64_t restitution);
  void push_discs(const Tick& tick, uint32_t substep, uint32_t block, Run own, Chunk& chunk);
  void push_apart(const Tick& tick, uint32_t number, uint32_t substep);
  static bool has_no_seam(const Tick& tick, Wall& wall, Vec center);
  void push_off(const Tick& tick, Wall& wall, uint32_t substep);
  void sum_overlaps(const Tick& tick, uint32_t substep);

  Vec rebound_step(const Tick& tick, uint32_t number, bool drifts);
  void move_one(const Tick& tick, uint32_t number, bool drifts, Chunk& chunk);
  static void cover(Tick& tick, uint32_t slot, Vec center);
  void move_all(Tick& tick, bool drifts);

  void keep_touches(Tick& tick, uint32_t block, Chunk& chunk) const;
  [[nodiscard]] Beginning beginning_of(const Tick& tick, uint32_t number) const;
  void report_touches(Tick& tick);

  Pushers pushers_;
  PushPairs pairs_;
  PushKernels kernels_{};
  PushGuard guard_;
  std::vector<uint8_t> gone_;       ///< Beside the pushers, if the bounds eject.
  std::vector<uint32_t> unsorted_;  ///< Unusual pairs that are in none of the next three lists yet.
  std::vector<Wall> walls_;
  std::vector<uint32_t> others_;   ///< The other unusual pairs that are in play.
  std::vector<uint32_t> waiting_;  ///< Those in which a sleeper would yield.
  std::vector<uint32_t> sleepers_;
  std::vector<Chunk> chunks_;
  std::vector<Beginning> beginnings_;
  int64_t substep_seconds_ = 0;
  int64_t longest_step_ = 0;
};

}  // namespace fixstep::detail
