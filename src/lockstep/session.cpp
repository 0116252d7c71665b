#include <utility>

#include "lockstep/link_meter.hpp"
#include "lockstep/predictor.hpp"
#include "lockstep/session_clock.hpp"
#include "lockstep/suspendable.hpp"

namespace fixstep {

using namespace detail::lockstep;

namespace {

/// The most frames that may wait to be played.
constexpr uint64_t frame_window = 65'536;
/// The most ticks that one `advance` plays to catch up.
constexpr int catch_up_ticks = 128;
/// A spectator, or a player of turns, skips ahead when more frames than this wait to be shown.
constexpr uint64_t most_frames_buffered = 32;
/// The timeout until the host's Welcome gives the match's own.
constexpr milliseconds first_timeout{10'000};

void check(const Welcome& welcome, bool spectator) {
  if ((spectator ? welcome.player != no_seat : welcome.player >= welcome.player_count) ||
      welcome.player_count > max_players || welcome.timeout_ms == 0 || welcome.input_delay > max_ticks_ahead ||
      welcome.max_prediction > max_ticks_ahead) {
    throw Error(ErrorCode::OutOfRange, "", "the match's options are out of range");
  }
}

}  // namespace

class LockstepSession::Impl {
 public:
  Impl(World& world, std::unique_ptr<GameLink> game, LockstepSessionOptions options)
      : world_(world), game_(std::move(game)), game_version_(options.game_version), spectator_(options.spectate) {
    if (options.token.size() > max_token_bytes)
      throw Error(ErrorCode::LimitExceeded, "token", "is longer than 128 bytes");
    match_.token = std::move(options.token);
    say_hello();
  }

  void say_hello() {
    packets_.clear();
    reason_.clear();
    silence_ = {};
    last_tick_.reset();
    link_ = {};
    status_ = Status::Joining;
    send(Hello{protocol_version, simulation_number, game_version_, match_.token, spectator_});
  }

  Task<> receive(std::span<const uint8_t> bytes) {
    if (over()) co_return;
    silence_ = {};
    try {
      Message message = decode_message(bytes);
      co_await take_any(message);
    } catch (const Error& error) {
      stop(Status::Refused, std::string{"the host sent a bad message: "} + error.what());
    }
  }

  Task<bool> advance(const PlayerInput& input) {
    const bool streaming = streams_inputs();
    if (!streaming) clock_.spend(tick_length_of(world_));
    stood_still_ = true;
    if (!in_match()) co_return false;
    const uint64_t tick_before = world_.tick();
    if (streaming) skip_missed_ticks();
    const bool rolled_back = co_await predictor_->reconcile(frames_);
    if (rolled_back) ++rollbacks_;
    if (last_tick_) co_await predictor_->drop_guesses();
    Task<bool> playing = follows() ? follow(input) : play(input, streaming);
    const bool taken = co_await playing;
    stood_still_ = world_.tick() == tick_before;
    // A tick that had to wait stays due.
    if (streaming && taken) clock_.spend(tick_length_of(world_));

    if (predictor_->out_of_step()) {
      report_desync();
    } else if (last_tick_ && predictor_->confirmed() >= *last_tick_) {
      status_ = Status::Finished;
      notify(LockstepNotice::Kind::Finished, {});
    }
    co_return taken;
  }

  void update(ElapsedTime time) {
    if (over() || last_tick_) return;
    const milliseconds timeout = match_.timeout_ms == 0 ? first_timeout : milliseconds{match_.timeout_ms};
    const nanoseconds elapsed = round_(time);
    link_.pass(elapsed);
    silence_ = resting() ? nanoseconds{} : silence_ + towards_timeout(elapsed, timeout);
    if (silence_ > timeout) return stop(Status::Lost, "the host is silent");
    if (status_ == Status::Joining || resting()) return;
    const nanoseconds tick_length = tick_length_of(world_);
    const bool pair = lead_ >= 0 && link_.can_spare_a_tick(match_.input_delay + match_.max_prediction, tick_length);
    for (auto& [batch, reliable] : inputs_.take_due(elapsed, {tick_length, pair})) {
      batch.epoch = match_.epoch;
      batch.received = frames_.received();
      if (!reliable) batch.probe = link_.next_probe();
      send(Inputs{std::move(batch), predictor_->confirmed(), predictor_->confirmed_hash(), predictor_->out_of_step()},
           reliable);
    }
  }

  void disconnect() {
    if (!over() && !last_tick_) stop(Status::Lost, "the connection closed");
  }

  uint32_t ticks_due(ElapsedTime elapsed) {
    // One who follows the host is ahead when few frames are left to show.
    const double lead = follows() ? 4 - static_cast<double>(std::min(buffered(), most_frames_buffered)) : lead_;
    return clock_.pass(elapsed, tick_length_of(world_), lead);
  }

 private:
  friend class LockstepSession;

  [[nodiscard]] bool over() const { return status_ >= Status::Finished; }
  [[nodiscard]] bool in_match() const { return status_ == Status::Waiting || status_ == Status::Playing; }

  /// It gives no input in each tick, and only shows what the host has played.
  [[nodiscard]] bool follows() const { return spectator_ || match_.turn_based; }
  [[nodiscard]] bool streams_inputs() const {
    return status_ == Status::Playing && !follows() && !last_tick_ && !standing_.paused;
  }
  [[nodiscard]] uint64_t buffered() const { return frames_.received() - frames_.next(); }
  /// The host waits for a move, and neither side sends anything.
  [[nodiscard]] bool resting() const {
    return in_match() && standing_.rest_tick == frames_.received() && !(moved_at_ == frames_.received());
  }
  [[nodiscard]] uint32_t turn() const {
    return resting() && buffered() == 0 && !standing_.paused && !last_tick_ ? standing_.turn : no_seat;
  }

  Task<bool> play(const PlayerInput& input, bool streaming) {
    // Catch up first, on ticks whose input was given earlier or that need none from this player.
    const auto owed = [&] { return !streaming || world_.tick() + match_.input_delay < inputs_.end(); };
    const auto more = [&](int played) { return played < catch_up_ticks && owed(); };
    co_await predictor_->step_while(frames_, streaming, more);
    if (owed() || predictor_->out_of_step()) co_return false;
    submit(input);
    co_await predictor_->step(frames_, true);
    co_return true;
  }

  Task<bool> follow(const PlayerInput& input) {
    const bool moves = !spectator_ && (turn() == match_.player || turn() == any_seat) && input != PlayerInput{};
    if (moves) {
      send(TurnMove{match_.epoch, world_.tick(), encode_within_limit(input)});
      moved_at_ = world_.tick();
    }
    const auto more = [this](int played) {
      return played == 0 || (buffered() > most_frames_buffered && played < catch_up_ticks);
    };
    co_await predictor_->step_while(frames_, false, more);
    co_return moves;
  }

  /// If the host has played on without this player, a tick that an input can still reach in time. Only a report that
  /// comes after the last jump counts.
  [[nodiscard]] uint64_t reachable_tick() const {
    const uint64_t heard = frames_.received();
    uint64_t target = inputs_.end();
    if (missed_ > 0 && missed_as_of_ >= skipped_to_) target += uint64_t{missed_} + 1;
    if (heard > inputs_.end()) target = std::max(target, heard + link_.round_trip_ticks(tick_length_of(world_)));
    return std::max(std::min(target, heard + match_.input_delay + match_.max_prediction), inputs_.end());
  }

  /// It allows for the jump that `advance` will make, so that only taking an input changes it there.
  [[nodiscard]] uint64_t input_tick() const {
    if (follows()) return frames_.received();
    return streams_inputs() ? std::max(reachable_tick(), world_.tick() + match_.input_delay) : inputs_.end();
  }

  void skip_missed_ticks() {
    const uint64_t target = input_tick();  // The delay may have grown, too.
    if (const uint64_t reachable = reachable_tick(); reachable > inputs_.end()) skipped_to_ = reachable;
    repeat_until(target);
  }

  void repeat_until(uint64_t tick) {
    while (inputs_.end() < tick) {
      predictor_->remember(inputs_.end(), held_);
      inputs_.push({}, true);
    }
  }

  void send(const Message& message, bool reliable = true) {
    packets_.push_back({0, encode_message(message), reliable});
  }

  void notify(LockstepNotice::Kind kind, std::string text) {
    notices_.push_back({kind, predictor_ ? predictor_->confirmed() : 0, {}, std::move(text)});
    if (predictor_ && !spectator_) notices_.back().player = match_.player;
  }

  void stop(Status status, const std::string& reason) {
    status_ = status;
    reason_ = reason;
    notify(status == Status::Lost ? LockstepNotice::Kind::Dropped : LockstepNotice::Kind::Refused, reason);
  }

  [[nodiscard]] Bytes encode_within_limit(const PlayerInput& input) const {
    Bytes bytes = encode_input(input);
    if (bytes.size() > match_.max_input_bytes) {
      throw Error(ErrorCode::LimitExceeded, "input",
                  "takes " + std::to_string(bytes.size()) + " bytes, and the host allows " +
                      std::to_string(match_.max_input_bytes));
    }
    return bytes;
  }

  void submit(const PlayerInput& input) {
    const bool idle = input == held_;
    Bytes bytes = idle ? Bytes{} : encode_within_limit(input);
    predictor_->remember(inputs_.end(), input);
    inputs_.push(std::move(bytes), idle);
    held_.bytes = input.bytes;
  }

  void report_desync() {
    Dump dump = spectator_ ? Dump{.tick = predictor_->confirmed() + 1} : predictor_->dump();
    dump.epoch = match_.epoch;
    notify(LockstepNotice::Kind::Desync, "the hash is not the host's");
    notices_.back().tick = dump.tick;
    inputs_.hurry();
    if (last_tick_) return stop(Status::Refused, "out of step as the match ended");
    status_ = Status::Recovering;
    send(std::move(dump));
  }

  /// Only a Welcome needs the game.
  Task<> take_any(Message& message) {
    if (auto* welcome = std::get_if<Welcome>(&message)) return join(*welcome);
    std::visit([this](const auto& other) { this->take(other); }, message);
    return {};
  }

  Task<> join(Welcome& welcome) {
    check(welcome, spectator_);
    load_snapshot(std::exchange(welcome.snapshot, {}), world_);
    const Bytes game_bytes = std::exchange(welcome.game_bytes, {});
    match_ = std::move(welcome);
    co_await load_game(game_bytes);
    frames_ = Inbox{world_.tick()};
    inputs_ = Outbox{};
    held_ = {};
    standing_ = {.paused = standing_.paused};
    moved_at_.reset();
    joined_at_ = world_.tick();
    skipped_to_ = 0;
    lead_ = 0;
    missed_ = 0;
    notify(status_ == Status::Joining ? LockstepNotice::Kind::Joined : LockstepNotice::Kind::Recovered, match_.verdict);
    status_ = Status::Waiting;
  }

  /// The world is replaced already, so if the game throws the session can only start again. An Error means that the
  /// bytes are bad, which `receive` reports.
  Task<> load_game(const Bytes& bytes) {
    try {
      co_await game_->ask({.kind = Request::Load, .bytes = bytes});
      Bytes saved;
      co_await game_->ask({.kind = Request::Save, .saved = &saved});
      predictor_.emplace(world_, *game_, match_, std::move(saved));
    } catch (const Error&) {
      throw;
    } catch (...) {
      stop(Status::Lost, "the game could not load the host's state");
      throw;
    }
  }

  void take(const Frames& message) {
    const bool newest = message.batch.probe && link_.hear(*message.batch.probe);
    if (!in_match() || message.batch.epoch != match_.epoch) return;
    const TickInputs nobody{.players = std::vector<PlayerInput>(match_.player_count)};
    frames_.accept(message.batch, frame_window, [&](const Bytes& bytes) {
      if (decode_frame(bytes, nobody).inputs.players.size() == match_.player_count) return;
      throw Error(ErrorCode::InvalidValue, "", "a frame has the wrong number of players");
    });
    if (status_ == Status::Waiting && message.first_input && !follows()) {
      if (*message.first_input < joined_at_ || *message.first_input - joined_at_ > UINT32_MAX) {
        throw Error(ErrorCode::OutOfRange, "", "the first input's tick is out of range");
      }
      inputs_ = Outbox{*message.first_input};
      start();
    }
    inputs_.acknowledge(message.batch.received);
    if (!newest) return;
    lead_ = message.lead;
    missed_as_of_ = message.batch.received;
    missed_ = message.missed;
  }

  void take(const Standing& standing) {
    if (!in_match() || standing.epoch != match_.epoch) return;
    if (standing.input_delay > max_ticks_ahead || (standing.turn >= match_.player_count && standing.turn < any_seat) ||
        (standing.rest_tick && !match_.turn_based)) {
      throw Error(ErrorCode::OutOfRange, "", "the match's standing is out of range");
    }
    if (status_ == Status::Waiting && standing.started && follows()) start();
    if (standing.paused != standing_.paused)
      notify(standing.paused ? LockstepNotice::Kind::Paused : LockstepNotice::Kind::Resumed, {});
    standing_ = standing;
    match_.input_delay = standing.input_delay;
  }

  void start() {
    status_ = Status::Playing;
    notify(LockstepNotice::Kind::Started, {});
  }

  void take(const Goodbye& goodbye) { stop(goodbye.may_return ? Status::Lost : Status::Refused, goodbye.reason); }

  void take(const End& end) {
    if (status_ == Status::Recovering) return stop(Status::Refused, "out of step as the match ended");
    if (!in_match() || end.tick != frames_.received()) throw Error(ErrorCode::InvalidValue, "", "an end out of place");
    last_tick_ = end.tick;
  }

  template <class Other>
  void take(const Other& /*message*/) {
    throw Error(ErrorCode::InvalidValue, "", "it is a player's message");
  }

  World& world_;
  std::unique_ptr<GameLink> game_;
  uint64_t game_version_;
  bool spectator_;
  bool stood_still_ = true;  ///< The last `advance` left the world at the tick that it had.
  Status status_ = Status::Joining;
  std::string reason_;
  Welcome match_;
  std::optional<Predictor> predictor_;
  Standing standing_;
  Inbox frames_;
  Outbox inputs_;
  PlayerInput held_;  ///< What the host repeats: the last bytes.
  uint64_t joined_at_ = 0;
  uint64_t skipped_to_ = 0;
  Setting<uint64_t> moved_at_;
  LinkMeter link_;
  SessionClock clock_;
  std::optional<uint64_t> last_tick_;
  ElapsedRounder round_;
  nanoseconds silence_{};
  int32_t lead_ = 0;
  uint32_t missed_ = 0;
  uint64_t missed_as_of_ = 0;  ///< The host had the inputs before this tick when it gave `missed_`.
  uint64_t rollbacks_ = 0;
  std::vector<Packet> packets_;
  std::vector<LockstepNotice> notices_;
};

LockstepSession::LockstepSession(World& world, LockstepGame& game, LockstepSessionOptions options)
    : LockstepSession(Suspendable::session(world, std::make_unique<GameLink>(game), std::move(options))) {}
LockstepSession::LockstepSession(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
LockstepSession::LockstepSession(LockstepSession&& other) noexcept = default;
LockstepSession& LockstepSession::operator=(LockstepSession&& other) noexcept = default;
LockstepSession::~LockstepSession() = default;

void LockstepSession::receive(std::span<const uint8_t> bytes) { impl_->receive(bytes).get(); }
uint32_t LockstepSession::ticks_due(ElapsedTime elapsed) { return impl_->ticks_due(elapsed); }
bool LockstepSession::advance(const PlayerInput& input) { return impl_->advance(input).get(); }
void LockstepSession::update(ElapsedTime elapsed) { impl_->update(elapsed); }
void LockstepSession::disconnect() { impl_->disconnect(); }
void LockstepSession::reconnect() { impl_->say_hello(); }

std::vector<Packet> LockstepSession::take_packets() { return std::exchange(impl_->packets_, {}); }
std::vector<LockstepNotice> LockstepSession::take_notices() { return std::exchange(impl_->notices_, {}); }

LockstepSession::Status LockstepSession::status() const { return impl_->status_; }
const std::string& LockstepSession::reason() const { return impl_->reason_; }
uint32_t LockstepSession::player() const { return impl_->match_.player; }
uint32_t LockstepSession::player_count() const { return impl_->match_.player_count; }
const std::string& LockstepSession::token() const { return impl_->match_.token; }
std::span<const BodyId> LockstepSession::own_bodies() const { return impl_->match_.bodies; }
uint64_t LockstepSession::confirmed_tick() const { return impl_->predictor_ ? impl_->predictor_->confirmed() : 0; }
uint64_t LockstepSession::input_tick() const { return impl_->input_tick(); }
uint32_t LockstepSession::lead() const { return static_cast<uint32_t>(std::max(impl_->lead_, 0)); }
uint64_t LockstepSession::rollbacks() const { return impl_->rollbacks_; }
Fixed LockstepSession::tick_fraction() const {
  // The clock turns on while the match waits, and would draw the last tick's motion over and over.
  return impl_->stood_still_ ? Fixed{1} : impl_->clock_.fraction(tick_length_of(impl_->world_));
}
uint32_t LockstepSession::input_delay() const { return impl_->match_.input_delay; }
LinkStats LockstepSession::link() const { return impl_->link_.stats(); }
bool LockstepSession::paused() const { return impl_->standing_.paused; }
uint32_t LockstepSession::turn() const { return impl_->turn(); }

LockstepSession Suspendable::session(World& world, std::unique_ptr<GameLink> game, LockstepSessionOptions options) {
  return LockstepSession{std::make_unique<LockstepSession::Impl>(world, std::move(game), std::move(options))};
}

Task<> Suspendable::receive(LockstepSession& session, std::span<const uint8_t> bytes) {
  return session.impl_->receive(bytes);
}

Task<bool> Suspendable::advance(LockstepSession& session, const PlayerInput& input) {
  return session.impl_->advance(input);
}

}  // namespace fixstep
