#pragma once

#include <optional>

#include "dynamics/crowd/crowd_bodies.hpp"

namespace fixstep::detail {

/// One of the moves that the crowd stage makes in a tick.
struct CrowdMove {
  uint32_t substep = 0;  ///< The one that it belongs to.
  bool drifts = false;   ///< Whether bodies go on their way in it. If not, time stands still.
  bool corrects = true;  ///< Whether it eases overlaps. The tick's first move does not.
};

/// What a blocker allows of a body's move. Both children are convex, so a move within it cannot take the body deeper.
struct MoveLimit {
  Unit normal;           ///< Out of the blocker.
  int64_t least = 0;     ///< The body must move at least this far along the normal.
  int64_t recovery = 0;  ///< It should move this much farther, to ease an overlap.
  Vec carry;             ///< The blocker's own move, where the body is.
  int64_t time = 0;      ///< When in the move they meet, where `whole_tick` is all of it; -1 if they overlap already.
  bool steady = false;   ///< Whether the blocker stays where it is until a command changes it.
};

/// How far apart a body and its blocker are, along a normal out of the blocker.
struct Separation {
  Unit normal;
  int64_t gap = 0;
};

struct BlockerSweep {
  Separation start;
  bool touches = false;            ///< As the move starts.
  std::optional<MoveLimit> limit;  ///< If the move would take it in, or they overlap.
};

/// Sweeps the child `pair.a` against its blocker `pair.b`, each from its start to its center in `crowd`.
BlockerSweep sweep_against_blocker(const CrowdData& data, const CrowdBodies& crowd, ProxyPair pair, CrowdMove move);

}  // namespace fixstep::detail
