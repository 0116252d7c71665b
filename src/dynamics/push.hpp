#pragma once

#include <vector>

#include "dynamics/pushers.hpp"

namespace fixstep::detail {

/// Eases overlapping bodies apart over a tick's substeps, and adds the result to their flights.
/// Corrections are summed and applied together, so the order of the pairs affects nothing.
class PushStage {
 public:
  void run(Tick& tick);

 private:
  static constexpr uint8_t unusual = 128;
  static constexpr uint32_t pairs_per_batch = 128;

  /// A pair that has started to touch, and one more than the substep in which it did.
  struct Beginning {
    ProxyPair pair;
    uint32_t first_overlap;
  };
  /// A correction for a pusher that belongs to another thread.
  struct Deferred {
    uint32_t pusher;
    Vec overlap;
    int64_t restitution;
  };
  struct alignas(64) Share {
    std::vector<Deferred> deferred;
    std::vector<uint32_t> unusual;
    std::vector<PushGuard::Move> moves;
  };

  void add_pushers(const Tick& tick);
  void sort_unusual_pair(const Tick& tick, uint32_t number);
  void add_pairs(Tick& tick);
  void wake_the_overlapped(Tick& tick, uint32_t substep);
  [[nodiscard]] uint32_t pusher_of(const Tick& tick, uint32_t proxy) const;
  [[nodiscard]] Pose pose_of(const Tick& tick, uint32_t proxy, uint32_t substep) const;
  [[nodiscard]] bool either_is_gone(const Tick& tick, ProxyPair pair) const;
  void drop_the_gone(const Tick& tick);
  [[nodiscard]] Manifold manifold_of(const Tick& tick, ProxyPair pair, uint32_t substep, int64_t margin) const;
  void add_overlap(uint32_t pusher, Vec overlap, int64_t restitution);
  void push_discs(const Tick& tick, uint32_t substep, uint32_t begin, uint32_t end, Run own, Share& share);
  void push_apart(const Tick& tick, uint32_t number, uint32_t substep);
  void sum_overlaps(const Tick& tick, uint32_t substep);
  Vec rebound_step(const Tick& tick, uint32_t number, bool drifts);
  void move_share(const Tick& tick, uint32_t begin, uint32_t end, bool drifts, Share& share);
  static void cover(Tick& tick, uint32_t slot, Vec center);
  void move_all(Tick& tick, bool drifts);
  void report_touches(Tick& tick);
  void begin_touches(Tick& tick);
  void finish(Tick& tick);

  std::vector<Pusher> pushers_;
  std::vector<Rebound> rebounds_;
  /// Beside the push candidates: one more than the first substep in which the pair overlapped, or 0; and `unusual`
  /// unless it is two awake discs that yield, as nearly every pair of a crowd is.
  std::vector<uint8_t> marks_;
  std::vector<uint8_t> gone_;      ///< Beside the pushers, if the bounds eject.
  std::vector<uint32_t> others_;   ///< The unusual pairs that are in play.
  std::vector<uint32_t> waiting_;  ///< Those in which a sleeper would yield.
  std::vector<ProxyPair> walls_;
  std::vector<uint32_t> sleepers_;
  std::vector<Share> shares_;
  PushGuard guard_;
  std::vector<Beginning> beginnings_;
  size_t pusher_count_ = 0;  ///< Those that are filled in. The array is not cleared, which would cost a pass.
  int64_t substep_seconds_ = 0;
  int64_t longest_step_ = 0;
};

}  // namespace fixstep::detail
