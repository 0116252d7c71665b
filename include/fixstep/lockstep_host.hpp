#pragma once

#include <functional>

#include "fixstep/lockstep.hpp"

namespace fixstep {

class Recorder;

struct LockstepSeat {
  std::string token{};              ///< The secret that claims the seat: 1 to 128 bytes, unique.
  std::vector<BodyId> bodies{};     ///< The ones that its player may move.
  Setting<uint32_t> input_delay{};  ///< Left out: the match's.
};

struct LockstepOptions {
  std::vector<LockstepSeat> seats{};     ///< From 1 to 64.
  bool open_seats = false;               ///< Gives a free seat, and its token, to a player who has no token.
  Setting<uint32_t> players_to_start{};  ///< Left out: all.
  uint64_t game_version = 0;

  uint32_t input_delay = 3;       ///< Ticks from giving an input to its acting, up to 256.
  uint32_t max_prediction = 0;    ///< Ticks that a player may run ahead on guesses, up to 256. 0 is strict lockstep.
  Setting<uint64_t> last_tick{};  ///< The match ends at this tick count.

  std::chrono::milliseconds timeout{5000};   ///< For a silent player, or one who gives no input.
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

  /// How far the match may fall behind real time for late inputs, before the host fills them in. Up to a minute.
  /// With std::nullopt the host waits for every input.
  Setting<std::chrono::milliseconds> input_deadline = std::chrono::milliseconds{200};
  /// Raises the input delay of a player who misses the deadline to what their ping needs, and lowers it again later.
  bool adapt_input_delay = true;
  /// Decides whether a player's `bytes`, or one of their `orders`, count. Without it, all do.
  std::function<bool(const World& world, uint32_t player, std::span<const uint8_t> bytes, bool is_order)>
      permit_bytes{};

  uint32_t max_spectators = 0;    ///< Up to 256.
  std::string spectator_token{};  ///< The secret that spectators need. If it is empty, anyone may watch.

  /// The host plays each move to rest by its own clock, and then waits in silence for the next.
  bool turn_based = false;
  /// After this long at rest, a tick is played with the missing move filled in as empty. Left out: no limit.
  Setting<std::chrono::milliseconds> turn_timeout{};
};

struct SeatStatus {
  bool connected = false;
  uint32_t connection = 0;  ///< While it is connected.
  uint32_t input_delay = 0;
  uint64_t filled_in = 0;  ///< How many of the seat's inputs have missed the deadline.
  LinkStats link{};
};

struct SpectatorStatus {
  uint32_t connection = 0;
  LinkStats link{};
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
  /// Drops players who have timed out, plays each tick whose inputs are in or late, and makes the packets that are due.
  /// `may_play`, if given, is asked before each of those ticks; false leaves the rest for a later call.
  /// If the game, `permit` or `director` throws, the unfinished tick is undone, and the next call tries it again.
  void update(ElapsedTime elapsed, const std::function<bool()>& may_play = {});
  /// Ends the match at the present tick.
  void finish();
  /// Ends a match that cannot go on. Each player's session becomes Refused, with this reason.
  void abandon(const std::string& reason);

  /// No tick is played until `resume`. Players stay connected, and may come and go.
  void pause();
  void resume();
  /// Sends a seat's player away, and closes the seat until `hand_over`.
  /// This and the other calls that take a player throw Error if there is no such seat.
  void kick(uint32_t player, const std::string& reason);
  /// Throws Error if no spectator has this connection.
  void kick_spectator(uint32_t connection, const std::string& reason);
  /// Sends a seat's player away, and keeps the seat for whoever has the new token, which it returns. An empty `token`
  /// makes a random one. Throws Error for a token that is too long or in use.
  std::string hand_over(uint32_t player, const std::string& token = {});
  /// Throws Error for more than 256 ticks.
  void set_input_delay(uint32_t player, uint32_t ticks);
  /// Gives every machine these bytes in `TickInputs::host_orders`: from the director in its tick, or else in the next.
  /// Throws Error if one tick's orders would pass `max_input_bytes`.
  void send_order(std::span<const uint8_t> bytes);
  /// Adds the match to a recording of the host's world: each tick's inputs and game hash, and the game's state with
  /// each snapshot. Throws Error if the recorder has ticks that no host recorded. It must last until a call with null.
  void record(Recorder* recorder);

  /// What a new host needs besides the world, the game and the options: the tokens, which seats are taken or closed,
  /// the input delays, and whether the match has started or is paused. The bytes are secret.
  [[nodiscard]] std::vector<uint8_t> save_seats() const;
  /// A number that changes whenever those bytes do. Store them before sending the packets that the host has made since.
  [[nodiscard]] uint64_t seats_revision() const;
  /// For a host that nobody has joined yet. If the match had started, play waits for the players who were connected,
  /// for at most three timeouts after the first is back. Throws Error for damaged bytes, or another number of seats.
  void load_seats(std::span<const uint8_t> bytes);

  std::vector<Packet> take_packets();
  std::vector<LockstepNotice> take_notices();

  /// Whether a connection's first message asks for a seat of this match. A server uses it to pick the match.
  [[nodiscard]] bool expects(std::span<const uint8_t> first_message) const;
  /// The longest message that the host would take now.
  [[nodiscard]] size_t max_message_bytes() const;
  [[nodiscard]] bool started() const;
  [[nodiscard]] bool finished() const;
  [[nodiscard]] uint32_t connected_players() const;
  [[nodiscard]] bool paused() const;
  [[nodiscard]] SeatStatus seat(uint32_t player) const;
  /// The seat's present token, or with `no_seat` the spectators'.
  [[nodiscard]] const std::string& token(uint32_t player) const;
  [[nodiscard]] std::vector<SpectatorStatus> spectators() const;
  /// In a turn-based match: the seat that may move now, or `any_seat`. It is `no_seat` while a move plays out.
  [[nodiscard]] uint32_t turn() const;

 private:
  friend struct detail::lockstep::Suspendable;
  class Impl;
  explicit LockstepHost(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace fixstep
