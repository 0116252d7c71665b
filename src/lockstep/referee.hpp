#pragma once

#include <deque>

#include "fixstep/lockstep_host.hpp"
#include "lockstep/timeline.hpp"

namespace fixstep::detail::lockstep {

/// Throws Error, naming the option, unless all are in range.
void check_options(const LockstepOptions& options);

/// The host's own playing of a match, which decides what counts and what the right hashes are.
class Referee {
 public:
  /// The options must be checked already, and must outlive it.
  Referee(World& world, LockstepGame& game, const LockstepOptions& options);

  /// Plays one tick. The frame holds only the commands that took effect; each player who lost some gets one notice.
  Frame play(TickInputs inputs, std::vector<LockstepNotice>& notices);

  /// False also if the tick is too long ago to tell.
  [[nodiscard]] bool contradicts(uint64_t tick, uint64_t hash) const;
  [[nodiscard]] Desync judge(Dump dump) const;
  [[nodiscard]] const Bytes& game_bytes() const { return timeline_.game_bytes(); }

 private:
  std::vector<Directive> direct();
  /// Returns why not, or nothing if the command took effect.
  std::string carry_out(uint32_t player, const Command& command);
  [[nodiscard]] bool permits(uint32_t player, const Command& command) const;

  World& world_;
  LockstepGame& game_;
  const LockstepOptions& options_;
  uint32_t kept_ticks_;
  Timeline timeline_;
  std::deque<uint64_t> hashes_;               ///< The newest first.
  std::vector<std::vector<uint64_t>> owned_;  ///< By seat: its bodies' handles as sorted numbers.
};

}  // namespace fixstep::detail::lockstep
