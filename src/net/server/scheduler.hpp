#pragma once

#include <vector>

#include "fixstep/tick.hpp"

namespace fixstep::detail::net {

/// Shares one thread's time fairly between matches.
///
/// The server alternates between reading the network and a round, in which every match has a turn. Matches go in order
/// of the time that they have used lately, least first, and no tick starts once the round has used its budget. So cheap
/// matches get all that they need, and costly ones split the rest evenly.
///
/// A tick cannot be interrupted, and a cheap match can play only a few ticks for each exchange with its players. To
/// leave it time for several exchanges, a costly match whose turn is long makes all costly matches pause for as
/// long again.
class Scheduler {
 public:
  /// Ask it before each tick, as LockstepHost::update does.
  using MayPlay = std::function<bool()>;

  /// An empty clock means std::chrono::steady_clock.
  explicit Scheduler(TickClock clock = {});

  /// Matches are numbered as a vector's items are: a new one is the last, and removing one moves the later ones down.
  void add();
  void remove(size_t match);

  /// Calls `turn` once for every match, even those that may play nothing, as they still have heartbeats to send.
  /// Returns true if the round ran out of time, and the next should follow without a wait.
  bool run_round(const std::function<void(size_t match, const MayPlay& may_play)>& turn);
  /// Whether the match has lately used more than a tenth of the time.
  [[nodiscard]] bool costly(size_t match) const;

 private:
  using Time = std::chrono::nanoseconds;

  struct Usage {
    std::chrono::duration<double> recent{};  ///< The time of its ticks, with exponential decay.
    Time last_played = Time::min();
  };

  void decay(Time now);
  [[nodiscard]] bool cheap_match_played_since(Time moment) const;

  TickClock clock_;
  std::vector<Usage> usage_;
  std::vector<size_t> order_;
  Time last_round_;  ///< When it started.
  Time round_end_;
  Time pause_end_ = Time::min();  ///< Costly matches play nothing before this.
};

}  // namespace fixstep::detail::net
