#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fixstep/inputs.hpp"
#include "fixstep/snapshot.hpp"
#include "fixstep/world.hpp"

// Lockstep and rollback: players exchange only their inputs, through a host. Nothing here opens a socket, starts a
// thread or reads a clock: the game carries the packets and says how much time has passed. See docs/lockstep.md.
namespace fixstep {

namespace detail {
namespace lockstep {
struct Suspendable;
}
}  // namespace detail

/// The time since the last `update`. Any std::chrono::duration converts to it, integer or floating-point.
using ElapsedTime = std::chrono::duration<double, std::nano>;

/// The seat of a spectator, and whose turn it is when it is nobody's.
inline constexpr uint32_t no_seat = UINT32_MAX;
/// Whose turn it is when any player may move.
inline constexpr uint32_t any_seat = UINT32_MAX - 1;

enum class Certainty : uint8_t {
  Confirmed,    ///< Final. A tick is confirmed once, and in order.
  Predicted,    ///< From a guess at the others' inputs.
  Repredicted,  ///< From a better guess, after a rollback. It replaces what was predicted for the tick.
};

/// The game's part in a tick. Every method but `on_events` must depend only on its arguments and the saved state.
/// If one throws, the unfinished tick is undone and the exception passes to whoever called the host or the session.
class LockstepGame {
 public:
  virtual ~LockstepGame() = default;
  /// After the players' commands were applied. Turn their bytes into commands here.
  virtual void before_step(World& /*world*/, const TickInputs& /*inputs*/) {}
  /// Keep the score here, from `world.events()`.
  virtual void after_step(const World& /*world*/) {}
  /// After `after_step`. The commands that it adds act at once, before the tick is hashed or drawn. One that is not
  /// valid is skipped.
  virtual void react_to_step(const World& /*world*/, std::vector<Command>& /*commands*/) {}
  /// In a turn-based match: whether the last move has played out, so that the match waits for the next.
  [[nodiscard]] virtual bool is_at_rest(const World& world) const { return world.settled(); }
  /// In a turn-based match that is at rest: the seat that may move, `any_seat` or `no_seat`.
  [[nodiscard]] virtual uint32_t seat_to_move(const World& /*world*/) const { return any_seat; }
  /// Appends all the game's own state to the empty `bytes`, in the same form on every platform.
  virtual void save(std::vector<uint8_t>& /*bytes*/) const {}
  virtual void load(std::span<const uint8_t> /*bytes*/) {}
  /// For sounds, effects and logs, once a tick is complete. `tick` is the count after its step; the world may be at a
  /// later tick already.
  virtual void on_events(uint64_t /*tick*/, std::span<const Event> /*events*/, Certainty /*certainty*/) {}
};

/// A message for the game to deliver whole.
struct Packet {
  uint32_t connection = 0;  ///< From a host: the connection to send it on.
  std::vector<uint8_t> bytes{};
  /// Reliable packets must arrive once and in order. The others may be lost, repeated or late.
  bool reliable = true;
  bool last = false;  ///< From a host: close the connection once this is delivered.
};

/// The expected and the actual state, at the first tick where they differ.
struct Desync {
  uint64_t tick = 0;                       ///< The count after the step.
  std::optional<Difference> difference{};  ///< `a` is the expected side. Empty if the worlds agree or one is missing.
  std::optional<size_t> game_byte{};       ///< The offset of the first difference in the game's own bytes.
  std::vector<uint8_t> expected_snapshot{};
  std::vector<uint8_t> actual_snapshot{};
  /// The first field that differs in the game's own bytes, if a StateWriter wrote them.
  std::optional<Difference> game_difference{};
  std::vector<uint8_t> expected_game_bytes{};
  std::vector<uint8_t> actual_game_bytes{};
};

/// One connection's quality over the last few seconds. All zeros until it is measured.
struct LinkStats {
  double ping_ms = 0;    ///< The round trip, with the time that packets wait for each side's next `update`.
  double jitter_ms = 0;  ///< How far a round trip is from `ping_ms`, on average.
  double loss_in = 0;    ///< The share of the other side's unreliable packets that were lost, from 0 to 1.
  double loss_out = 0;   ///< The same for this side's.
};

/// One line, such as `tick 41: body "cue": velocity is [1, 0], not [2, 0]`.
std::string to_string(const Desync& desync);

/// Something that a game may want to show or log.
struct LockstepNotice {
  enum class Kind : uint8_t {
    Joined,
    Started,
    Dropped,
    Refused,
    CommandRefused,
    Desync,
    Recovered,
    Finished,
    Paused,
    Resumed
  };

  Kind kind = Kind::Joined;
  uint64_t tick = 0;
  std::optional<uint32_t> player{};
  std::string text{};
  std::optional<Desync> desync{};  ///< On the host, with Kind::Desync.
};

struct LockstepSessionOptions {
  std::string token{};        ///< The seat's secret. If it is empty the session asks for an open seat.
  uint64_t game_version = 0;  ///< The host refuses a player whose number is not its own.
  bool spectate = false;      ///< Takes no seat. `token` is then the host's `spectator_token`.
};

/// One player's end of a match. The world and the game must outlive it; the host's state replaces theirs.
class LockstepSession {
 public:
  enum class Status : uint8_t {
    Joining,     ///< Waits for the host's state.
    Waiting,     ///< Has the state, and waits for the host to ask for its inputs.
    Playing,     ///< The host uses its inputs, or it is a spectator of a match that has started.
    Recovering,  ///< Fell out of step, and waits for the host's state.
    Finished,    ///< The match is over, and the world holds its final state.
    Lost,        ///< The host fell silent or dropped this player. `reconnect` may help.
    Refused,     ///< The host turned this player away, or abandoned the match. See `reason`.
  };

  LockstepSession(World& world, LockstepGame& game, LockstepSessionOptions options = {});
  LockstepSession(LockstepSession&& other) noexcept;
  LockstepSession& operator=(LockstepSession&& other) noexcept;
  ~LockstepSession();

  void receive(std::span<const uint8_t> bytes);
  /// A clock that keeps in step with the match. Give it each frame's time, and call `advance` as often as it says.
  [[nodiscard]] uint32_t ticks_due(ElapsedTime elapsed);
  /// Call it once for each tick of the game's clock. It takes in what has arrived, rolls back if it must, and steps.
  /// False means that it has to wait and has not taken the input. Throws Error for an input over the size limit.
  /// After an exception from the game, the input was taken if `input_tick` has changed.
  /// In a turn-based match it takes only an input that is not empty, in this player's turn. A spectator's is ignored.
  bool advance(const PlayerInput& input);
  /// Makes the packets that are due and watches for silence. Call it after `advance`, or more often.
  void update(ElapsedTime elapsed);
  /// Tells the session that its connection has closed. It is then Lost, unless the host had ended the match.
  void disconnect();
  /// Asks for the same seat again, on a new connection.
  void reconnect();

  std::vector<Packet> take_packets();
  std::vector<LockstepNotice> take_notices();

  [[nodiscard]] Status status() const;
  /// Why the session is Lost or Refused.
  [[nodiscard]] const std::string& reason() const;
  /// These four are known once the session has joined. A spectator's seat is `no_seat`.
  [[nodiscard]] uint32_t player() const;
  [[nodiscard]] uint32_t player_count() const;
  [[nodiscard]] const std::string& token() const;
  [[nodiscard]] std::span<const BodyId> own_bodies() const;
  /// The world is final up to this tick count, and predicted beyond it.
  [[nodiscard]] uint64_t confirmed_tick() const;
  /// The tick that the next input will act in, unless it is late. It skips ticks after a late input or a longer delay.
  [[nodiscard]] uint64_t input_tick() const;
  /// How many ticks this player's inputs are ahead of the match. `ticks_due` slows down while it is above 2.
  [[nodiscard]] uint32_t lead() const;
  [[nodiscard]] uint64_t rollbacks() const;
  /// How far the clock of `ticks_due` is into the next tick, from 0 to 1. Draw with it.
  [[nodiscard]] Fixed tick_fraction() const;
  /// This player's, which the host may change in play.
  [[nodiscard]] uint32_t input_delay() const;
  [[nodiscard]] LinkStats link() const;
  [[nodiscard]] bool paused() const;
  /// In a turn-based match: the seat that may move now, or `any_seat`. It is `no_seat` while a move plays out.
  [[nodiscard]] uint32_t turn() const;

 private:
  friend struct detail::lockstep::Suspendable;
  class Impl;
  explicit LockstepSession(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace fixstep
