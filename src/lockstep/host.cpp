#include <algorithm>
#include <utility>

#include "lockstep/referee.hpp"
#include "lockstep/stream.hpp"
#include "lockstep/token.hpp"

namespace fixstep {

using namespace detail::lockstep;
using Kind = LockstepNotice::Kind;

namespace {

/// A session sends about two messages every 4 ms at most, or more if its inputs are long. The burst allows for a
/// backlog that arrives all at once.
constexpr uint32_t messages_per_second = 2000;
constexpr uint32_t message_burst = 4000;
/// A joining player gets this many timeouts to download and load the state.
constexpr int loading_timeouts = 4;

struct Seat {
  enum class Phase : uint8_t { Vacant, Loading, Playing, Closed };

  Phase phase = Phase::Vacant;
  uint32_t connection = 0;
  uint32_t epoch = 0;  ///< 0 until someone has had the seat.
  uint32_t desyncs = 0;
  uint64_t first_input = 0;
  Inbox<PlayerInput> inputs;
  Outbox frames;
  nanoseconds silence{};
  nanoseconds awaited{};  ///< How long the host has waited for its next input, or for it to load.
  RateLimit messages{messages_per_second, message_burst};
  /// Only the holder of its token may have it: the seat was first claimed by token, or its player has played a tick.
  bool reserved = false;

  [[nodiscard]] bool connected() const { return phase == Phase::Loading || phase == Phase::Playing; }
  [[nodiscard]] bool plays(uint64_t tick) const { return phase == Phase::Playing && tick >= first_input; }
  [[nodiscard]] bool holds_up(uint64_t tick) const { return plays(tick) && !inputs.ready(); }
};

[[noreturn]] void refuse(const std::string& cause) { throw Error(ErrorCode::InvalidValue, "", cause); }

Hello read_hello(std::span<const uint8_t> bytes) {
  if (bytes.size() > max_token_bytes + envelope_bytes) refuse("the message is too long");
  Message message = decode_message(bytes);
  if (!std::holds_alternative<Hello>(message)) refuse("the first message must ask for a seat");
  return std::get<Hello>(std::move(message));
}

void require_same(const char* what, uint64_t players, uint64_t hosts) {
  if (players == hosts) return;
  refuse(std::string{what} + " " + std::to_string(players) + " cannot play with the host's " + std::to_string(hosts));
}

}  // namespace

class LockstepHost::Impl {
 public:
  Impl(World& world, LockstepGame& game, LockstepOptions options)
      : world_(world),
        game_(game),
        options_(std::move(options)),
        referee_(world, game, options_),
        seats_(options_.seats.size()) {
    if (const auto& rate = options_.max_ticks_per_second) pace_.emplace(*rate, *rate);
    measure_state(save_snapshot(world));
  }

  void receive(uint32_t connection, std::span<const uint8_t> bytes) {
    const Setting<uint32_t> player = player_at(connection);
    // Ignore messages that were already in flight when their connection was dismissed.
    if (!player && std::find(dismissed_.begin(), dismissed_.end(), connection) != dismissed_.end()) return;
    try {
      if (player) {
        hear(*player, bytes);
      } else {
        admit(connection, read_hello(bytes));
      }
    } catch (const Error& error) {
      notices_.push_back({Kind::Refused, world_.tick(), player, error.what()});
      dismiss(connection, Goodbye{error.what()});
    }
  }

  void disconnect(uint32_t connection) {
    std::erase(dismissed_, connection);
    if (const Setting<uint32_t> player = player_at(connection)) {
      seats_[*player].phase = Seat::Phase::Vacant;
      notices_.push_back({Kind::Dropped, world_.tick(), player, "the connection closed"});
    }
  }

  void update(ElapsedTime time, const std::function<bool()>& may_play) {
    if (finished_) return;
    const nanoseconds elapsed = round_(time);
    if (pace_) pace_->refill(elapsed);
    for (uint32_t player = 0; player < seats_.size(); ++player) {
      seats_[player].messages.refill(elapsed);
      if (seats_[player].connected()) drop_if_timed_out(player, towards_timeout(elapsed, options_.timeout));
    }
    start_if_ready();
    while (tick_is_ready() && (!may_play || may_play())) play_tick();
    if (started_ && at_last_tick()) return finish();
    for (Seat& seat : seats_) send_frames(seat, elapsed);
  }

  void finish() { end_match(End{world_.tick()}, {}); }
  void abandon(const std::string& reason) { end_match(Goodbye{reason}, reason); }

 private:
  friend class LockstepHost;

  [[nodiscard]] Setting<uint32_t> player_at(uint32_t connection) const {
    for (uint32_t player = 0; player < seats_.size(); ++player) {
      if (seats_[player].connected() && seats_[player].connection == connection) return player;
    }
    return {};
  }

  [[nodiscard]] Setting<uint32_t> seat_for(const std::string& token) const {
    if (token.empty()) return open_seat();
    for (uint32_t player = 0; player < seats_.size(); ++player) {
      if (same_token(token, options_.seats[player].token)) return player;
    }
    return {};
  }

  /// Seats that nobody has had go first, so that a player who left before the start has the longest time to return.
  [[nodiscard]] Setting<uint32_t> open_seat() const {
    if (!options_.open_seats || finished_) return {};
    Setting<uint32_t> left_behind;
    for (uint32_t player = 0; player < seats_.size(); ++player) {
      const Seat& seat = seats_[player];
      if (seat.epoch == 0) return player;
      if (!left_behind && !seat.connected() && !seat.reserved) left_behind = player;
    }
    return left_behind;
  }

  [[nodiscard]] uint32_t count(Seat::Phase phase) const {
    return static_cast<uint32_t>(
        std::count_if(seats_.begin(), seats_.end(), [&](const Seat& seat) { return seat.phase == phase; }));
  }

  [[nodiscard]] bool at_last_tick() const { return options_.last_tick && world_.tick() >= *options_.last_tick; }
  [[nodiscard]] size_t max_inputs_bytes() const {
    return std::max<size_t>(batch_bytes, options_.max_input_bytes) + envelope_bytes;
  }

  /// A dump may be a few times the size of the host's own state, which grows as bodies come to touch.
  void measure_state(const Bytes& snapshot) { max_dump_bytes_ = 4 * (snapshot.size() + referee_.game_bytes().size()); }
  [[nodiscard]] size_t max_message_bytes() const {
    return max_inputs_bytes() + max_dump_bytes_ + size_t{512} * world_.body_count() + 2 * referee_.game_bytes().size();
  }

  void dismiss(uint32_t connection, const Message& last_message) {
    if (const Setting<uint32_t> player = player_at(connection)) seats_[*player].phase = Seat::Phase::Vacant;
    packets_.push_back({connection, encode_message(last_message), true, true});
    dismissed_.push_back(connection);
    if (dismissed_.size() > 4 * max_players) dismissed_.pop_front();
  }

  void drop(uint32_t player, const std::string& reason, bool may_return) {
    notices_.push_back({Kind::Dropped, world_.tick(), player, reason});
    dismiss(seats_[player].connection, Goodbye{reason, may_return});
  }

  void end_match(const Message& last_message, const std::string& reason) {
    if (std::exchange(finished_, true)) return;
    for (Seat& seat : seats_) {
      if (!seat.connected()) continue;
      seat.frames.hurry();
      send_frames(seat, {});
      dismiss(seat.connection, last_message);
    }
    notices_.push_back({Kind::Finished, world_.tick(), {}, reason});
  }

  void admit(uint32_t connection, const Hello& hello) {
    require_same("protocol", hello.protocol, protocol_version);
    require_same("simulation", hello.simulation, simulation_number);
    require_same("game version", hello.game_version, options_.game_version);
    const Setting<uint32_t> player = seat_for(hello.token);
    if (!player) refuse(hello.token.empty() ? "there is no open seat: a token is needed" : "no seat has this token");
    if (finished_) refuse("the match is over");
    Seat& seat = seats_[*player];
    const bool returning = seat.epoch != 0 && !hello.token.empty();
    if (seat.epoch == 0) {
      seat.reserved = !hello.token.empty();
    } else if (!returning) {
      // The seat's last player knows its token, and could use it to push the new player out.
      options_.seats[*player].token = random_token();
      seat.phase = Seat::Phase::Vacant;
      seat.desyncs = 0;
    }
    if (seat.phase == Seat::Phase::Closed) refuse("the seat fell out of step too often");
    // Most likely the player has reconnected before the old connection timed out.
    if (seat.connected()) drop(*player, "another connection claimed the seat", false);
    notices_.push_back({Kind::Joined, world_.tick(), player, returning ? "again" : ""});
    seat.connection = connection;
    seat.messages.fill();
    welcome(*player, {});
  }

  void welcome(uint32_t player, std::string verdict) {
    Seat& seat = seats_[player];
    seat.phase = Seat::Phase::Loading;
    seat.frames = Outbox{world_.tick()};
    seat.inputs = Inbox<PlayerInput>{};
    seat.awaited = {};
    Welcome message{.epoch = ++seat.epoch,
                    .player = player,
                    .player_count = static_cast<uint32_t>(seats_.size()),
                    .input_delay = options_.input_delay,
                    .max_prediction = options_.max_prediction,
                    .max_input_bytes = options_.max_input_bytes,
                    .timeout_ms = static_cast<uint32_t>(options_.timeout.count()),
                    .token = options_.seats[player].token,
                    .verdict = std::move(verdict),
                    .bodies = options_.seats[player].bodies,
                    .snapshot = save_snapshot(world_),
                    .game_bytes = referee_.game_bytes()};
    measure_state(message.snapshot);
    packets_.push_back({seat.connection, encode_message(std::move(message))});
  }

  void hear(uint32_t player, std::span<const uint8_t> bytes) {
    Seat& seat = seats_[player];
    if (!seat.messages.take()) refuse("too many messages");
    if (bytes.size() > (starts_as_dump(bytes) ? max_message_bytes() : max_inputs_bytes()))
      refuse("the message is too long");
    Message message = decode_message(bytes);
    seat.silence = {};
    if (const auto* inputs = std::get_if<Inputs>(&message)) {
      if (inputs->batch.epoch == seat.epoch) take_inputs(player, *inputs);
    } else if (auto* dump = std::get_if<Dump>(&message)) {
      if (dump->epoch == seat.epoch) recover(player, std::move(*dump));
    } else {
      refuse("the message is out of place");
    }
  }

  void take_inputs(uint32_t player, const Inputs& message) {
    Seat& seat = seats_[player];
    if (referee_.contradicts(message.confirmed, message.hash)) return recover(player, {.tick = message.confirmed});
    if (seat.phase == Seat::Phase::Loading) {
      seat.phase = Seat::Phase::Playing;
      seat.first_input = world_.tick() + options_.input_delay;
      seat.inputs = Inbox<PlayerInput>{seat.first_input};
      seat.awaited = {};
      seat.frames.hurry();
    }
    seat.frames.acknowledge(message.batch.received);
    seat.inputs.accept(message.batch, options_.input_delay + options_.max_prediction + 1, [&](const Bytes& bytes) {
      if (bytes.size() > options_.max_input_bytes) refuse("an input is too long");
      decode_input(bytes);
    });
  }

  void recover(uint32_t player, Dump dump) {
    Desync desync = referee_.judge(std::move(dump));
    const std::string verdict = to_string(desync);
    notices_.push_back({Kind::Desync, desync.tick, player, verdict, std::move(desync)});
    if (++seats_[player].desyncs <= options_.max_recoveries) return welcome(player, verdict);
    drop(player, "out of step too often; " + verdict, false);
    seats_[player].phase = Seat::Phase::Closed;
  }

  void drop_if_timed_out(uint32_t player, nanoseconds elapsed) {
    Seat& seat = seats_[player];
    const bool loading = seat.phase == Seat::Phase::Loading;
    seat.silence = loading ? nanoseconds{} : seat.silence + elapsed;
    seat.awaited = loading || (started_ && seat.holds_up(world_.tick())) ? seat.awaited + elapsed : nanoseconds{};
    if (std::max(seat.silence, seat.awaited) > options_.timeout * (loading ? loading_timeouts : 1)) {
      drop(player, "timed out", true);
    }
  }

  void start_if_ready() {
    if (started_ || count(Seat::Phase::Playing) < options_.players_to_start.value_or(seats_.size())) return;
    started_ = true;
    for (Seat& seat : seats_) seat.frames.hurry();
    notices_.push_back({Kind::Started, world_.tick()});
  }

  /// With nobody in play the match stands still, so that those who come back have missed nothing.
  [[nodiscard]] bool tick_is_ready() const {
    const auto missing = [&](const Seat& seat) { return seat.holds_up(world_.tick()); };
    return started_ && !at_last_tick() && !(pace_ && pace_->empty()) && count(Seat::Phase::Playing) > 0 &&
           std::none_of(seats_.begin(), seats_.end(), missing);
  }

  /// Nothing of the host changes until the referee has played the whole tick, which may throw.
  void play_tick() {
    TickInputs inputs{world_.tick(), std::vector<PlayerInput>(seats_.size())};
    for (uint32_t player = 0; player < seats_.size(); ++player) {
      if (!seats_[player].plays(inputs.tick)) continue;
      inputs.players[player] = seats_[player].inputs.front();
      inputs.present.add(player);
    }
    const Frame frame = referee_.play(std::move(inputs), notices_);

    if (pace_) pace_->take();
    const Bytes encoded = encode_frame(frame);
    for (uint32_t player = 0; player < seats_.size(); ++player) {
      Seat& seat = seats_[player];
      if (seat.connected()) seat.frames.push(encoded);
      if (!frame.inputs.is_present(player)) continue;
      seat.inputs.pop();
      seat.reserved = true;
    }
    game_.on_events(world_.tick(), world_.events(), Certainty::Confirmed);
  }

  void send_frames(Seat& seat, nanoseconds elapsed) {
    if (!seat.connected()) return;
    for (auto& [batch, reliable] : seat.frames.take_due(elapsed)) {
      batch.epoch = seat.epoch;
      batch.received = seat.inputs.received();
      Frames message{std::move(batch), {}, static_cast<uint32_t>(seat.inputs.received() - seat.inputs.next())};
      if (started_ && seat.phase == Seat::Phase::Playing) message.first_input = seat.first_input;
      packets_.push_back({seat.connection, encode_message(std::move(message)), reliable});
    }
  }

  World& world_;
  LockstepGame& game_;
  LockstepOptions options_;
  Referee referee_;
  std::vector<Seat> seats_;
  std::deque<uint32_t> dismissed_;
  size_t max_dump_bytes_ = 0;
  ElapsedRounder round_;
  std::optional<RateLimit> pace_;  ///< For `max_ticks_per_second`.
  bool started_ = false;
  bool finished_ = false;
  std::vector<Packet> packets_;
  std::vector<LockstepNotice> notices_;
};

LockstepHost::LockstepHost(World& world, LockstepGame& game, LockstepOptions options) {
  check_options(options);
  impl_ = std::make_unique<Impl>(world, game, std::move(options));
}
LockstepHost::LockstepHost(LockstepHost&& other) noexcept = default;
LockstepHost& LockstepHost::operator=(LockstepHost&& other) noexcept = default;
LockstepHost::~LockstepHost() = default;

void LockstepHost::receive(uint32_t connection, std::span<const uint8_t> bytes) { impl_->receive(connection, bytes); }
void LockstepHost::disconnect(uint32_t connection) { impl_->disconnect(connection); }
void LockstepHost::update(ElapsedTime elapsed, const std::function<bool()>& may_play) {
  impl_->update(elapsed, may_play);
}
void LockstepHost::finish() { impl_->finish(); }
void LockstepHost::abandon(const std::string& reason) { impl_->abandon(reason); }

std::vector<Packet> LockstepHost::take_packets() { return std::exchange(impl_->packets_, {}); }
std::vector<LockstepNotice> LockstepHost::take_notices() { return std::exchange(impl_->notices_, {}); }

bool LockstepHost::expects(std::span<const uint8_t> first_message) const {
  try {
    return impl_->seat_for(read_hello(first_message).token).has_value();
  } catch (const Error&) {
    return false;
  }
}

size_t LockstepHost::max_message_bytes() const { return impl_->max_message_bytes(); }
bool LockstepHost::started() const { return impl_->started_; }
bool LockstepHost::finished() const { return impl_->finished_; }
uint32_t LockstepHost::connected_players() const {
  return impl_->count(Seat::Phase::Loading) + impl_->count(Seat::Phase::Playing);
}

}  // namespace fixstep
