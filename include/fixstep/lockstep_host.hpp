#pragma once

#include <functional>

#include "fixstep/lockstep.hpp"

namespace fixstep {

struct LockstepSeat {
  std::string token{};           ///< The secret that claims the seat: 1 to 128 bytes, unique.
  std::vector<BodyId> bodies{};  ///< The ones that its player may move.
};

struct LockstepOptions {
  std::vector<LockstepSeat> seats{};     ///< From 1 to 64.
  bool open_seats = false;               ///< Gives a free seat, and its token, to a player who has no token.
  Setting<uint32_t> players_to_start{};  ///< Left out: all.
  uint64_t game_version = 0;

  uint32_t input_delay = 3;       ///< Ticks from giving an input to its acting, up to 256.
  uint32_t max_prediction = 0;    ///< Ticks that a player may run ahead on guesses, up to 256. 0 is strict lockstep.
  Setting<uint64_t> last_tick{};  ///< The match ends at this tick count.

  std::chrono::milliseconds timeout{5000};   ///< For a silent player, or one who holds up the others.
  Setting<uint32_t> max_ticks_per_second{};  ///< Left out: as fast as the inputs come.
  uint32_t max_input_bytes = 4096;           ///< For one player and tick, as encoded. From 64 to 1,048,576.
  uint32_t max_recoveries = 3;               ///< A seat that falls out of step more often is closed.

  /// Decides which of a player's commands count. Without it, only velocities, forces and impulses on the seat's bodies.
  std::function<bool(const World& world, uint32_t player, const Command& command)> permit{};
  /// Runs on the host alone, first in each tick. The commands that it gives the world are sent to every player.
  std::function<void(World& world)> director{};

  /// Refuses a player's velocity, force or impulse that would speed a body up past this, or spin its rim faster.
  Setting<Fixed> max_speed{};
  /// How many velocities, forces and impulses the players may give one body in one tick.
  Setting<uint32_t> max_commands_per_body{};
};

/// The authority of a match: it orders the inputs, plays them, and checks the players' hashes against its own.
/// The world and the game must outlive it. Connections are numbers of the caller's choice.
class LockstepHost {
 public:
  /// Throws Error for options that are out of range.
  LockstepHost(World& world, LockstepGame& game, LockstepOptions options);
  LockstepHost(LockstepHost&& other) noexcept;
  LockstepHost& operator=(LockstepHost&& other) noexcept;
  ~LockstepHost();

  /// Safe for untrusted bytes. A connection that breaks the rules is refused, and the match goes on without it.
  void receive(uint32_t connection, std::span<const uint8_t> bytes);
  /// Tells the host that a connection has closed. Its seat can be claimed again.
  void disconnect(uint32_t connection);
  /// Drops players who have timed out, plays each tick whose inputs are in, and makes the packets that are due.
  /// `may_play`, if given, is asked before each of those ticks; false leaves the rest for a later call.
  /// If the game, `permit` or `director` throws, the unfinished tick is undone, and the next call tries it again.
  void update(ElapsedTime elapsed, const std::function<bool()>& may_play = {});
  /// Ends the match at the present tick.
  void finish();
  /// Ends a match that cannot go on. Each player's session becomes Refused, with this reason.
  void abandon(const std::string& reason);

  std::vector<Packet> take_packets();
  std::vector<LockstepNotice> take_notices();

  /// Whether a connection's first message asks for a seat of this match. A server uses it to pick the match.
  [[nodiscard]] bool expects(std::span<const uint8_t> first_message) const;
  /// The longest message that the host would take now.
  [[nodiscard]] size_t max_message_bytes() const;
  [[nodiscard]] bool started() const;
  [[nodiscard]] bool finished() const;
  [[nodiscard]] uint32_t connected_players() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace fixstep
