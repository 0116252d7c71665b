#include <utility>

#include "lockstep/predictor.hpp"

namespace fixstep {

using namespace detail::lockstep;

namespace {

/// The most frames that may wait to be played.
constexpr uint64_t frame_window = 65'536;
/// The most ticks that one `advance` plays to catch up.
constexpr int catch_up_ticks = 128;
/// The timeout until the host's Welcome gives the match's own.
constexpr milliseconds first_timeout{10'000};

void check(const Welcome& welcome) {
  if (welcome.player >= welcome.player_count || welcome.player_count > max_players || welcome.timeout_ms == 0 ||
      welcome.input_delay > max_ticks_ahead || welcome.max_prediction > max_ticks_ahead) {
    throw Error(ErrorCode::OutOfRange, "", "the match's options are out of range");
  }
}

}  // namespace

class LockstepSession::Impl {
 public:
  Impl(World& world, LockstepGame& game, std::string token, uint64_t game_version)
      : world_(world), game_(game), game_version_(game_version) {
    if (token.size() > max_token_bytes) throw Error(ErrorCode::LimitExceeded, "token", "is longer than 128 bytes");
    match_.token = std::move(token);
    say_hello();
  }

  void say_hello() {
    packets_.clear();
    reason_.clear();
    silence_ = {};
    last_tick_.reset();
    status_ = Status::Joining;
    send(Hello{protocol_version, simulation_number, game_version_, match_.token});
  }

  void receive(std::span<const uint8_t> bytes) {
    if (over()) return;
    silence_ = {};
    try {
      std::visit([this](auto&& message) { this->take(message); }, decode_message(bytes));
    } catch (const Error& error) {
      stop(Status::Refused, std::string{"the host sent a bad message: "} + error.what());
    }
  }

  bool advance(const PlayerInput& input) {
    if (!in_match()) return false;
    if (predictor_->reconcile(frames_)) ++rollbacks_;
    if (last_tick_) predictor_->drop_guesses();
    const bool playing = status_ == Status::Playing && !last_tick_;

    // Catch up first, on ticks whose input was given earlier or that need none from this player.
    const auto owed = [&] { return !playing || world_.tick() + match_.input_delay < inputs_.end(); };
    int played = 0;
    while (played < catch_up_ticks && owed() && predictor_->step(frames_, playing)) ++played;
    const bool taken = !owed() && !predictor_->out_of_step();
    if (taken) {
      submit(input);
      predictor_->step(frames_, true);
    }

    if (predictor_->out_of_step()) {
      report_desync();
    } else if (last_tick_ && predictor_->confirmed() >= *last_tick_) {
      status_ = Status::Finished;
      notify(LockstepNotice::Kind::Finished, {});
    }
    return taken;
  }

  void update(ElapsedTime time) {
    if (over() || last_tick_) return;
    const milliseconds timeout = match_.timeout_ms == 0 ? first_timeout : milliseconds{match_.timeout_ms};
    const nanoseconds elapsed = round_(time);
    silence_ += towards_timeout(elapsed, timeout);
    if (silence_ > timeout) return stop(Status::Lost, "the host is silent");
    if (status_ == Status::Joining) return;
    for (auto& [batch, reliable] : inputs_.take_due(elapsed)) {
      batch.epoch = match_.epoch;
      batch.received = frames_.received();
      send(Inputs{std::move(batch), predictor_->confirmed(), predictor_->confirmed_hash()}, reliable);
    }
  }

 private:
  friend class LockstepSession;

  [[nodiscard]] bool over() const { return status_ >= Status::Finished; }
  [[nodiscard]] bool in_match() const { return status_ == Status::Waiting || status_ == Status::Playing; }

  void send(const Message& message, bool reliable = true) {
    packets_.push_back({0, encode_message(message), reliable});
  }

  void notify(LockstepNotice::Kind kind, std::string text) {
    notices_.push_back({kind, predictor_ ? predictor_->confirmed() : 0, {}, std::move(text)});
    if (predictor_) notices_.back().player = match_.player;
  }

  void stop(Status status, const std::string& reason) {
    status_ = status;
    reason_ = reason;
    notify(status == Status::Lost ? LockstepNotice::Kind::Dropped : LockstepNotice::Kind::Refused, reason);
  }

  void submit(const PlayerInput& input) {
    Bytes bytes = encode_input(input);
    if (bytes.size() > match_.max_input_bytes) {
      throw Error(ErrorCode::LimitExceeded, "input",
                  "takes " + std::to_string(bytes.size()) + " bytes, and the host allows " +
                      std::to_string(match_.max_input_bytes));
    }
    predictor_->remember(inputs_.end(), input);
    inputs_.push(std::move(bytes));
  }

  void report_desync() {
    Dump dump = predictor_->dump();
    dump.epoch = match_.epoch;
    notices_.push_back({LockstepNotice::Kind::Desync, dump.tick, match_.player, "the hash is not the host's"});
    if (last_tick_) return stop(Status::Refused, "out of step as the match ended");
    status_ = Status::Recovering;
    send(std::move(dump));
  }

  void take(Welcome& welcome) {
    check(welcome);
    load_snapshot(std::exchange(welcome.snapshot, {}), world_);
    const Bytes game_bytes = std::exchange(welcome.game_bytes, {});
    match_ = std::move(welcome);
    load_game(game_bytes);
    frames_ = Inbox<Frame>{world_.tick()};
    inputs_ = Outbox{};
    lead_ = 0;
    notify(status_ == Status::Joining ? LockstepNotice::Kind::Joined : LockstepNotice::Kind::Recovered, match_.verdict);
    status_ = Status::Waiting;
  }

  /// The world is replaced already, so if the game throws the session can only start again. An Error means that the
  /// bytes are bad, which `receive` reports.
  void load_game(const Bytes& bytes) {
    try {
      game_.load(bytes);
      predictor_.emplace(world_, game_, match_);
    } catch (const Error&) {
      throw;
    } catch (...) {
      stop(Status::Lost, "the game could not load the host's state");
      throw;
    }
  }

  void take(const Frames& message) {
    if (!in_match() || message.batch.epoch != match_.epoch) return;
    frames_.accept(message.batch, frame_window, [&](const Bytes& bytes) {
      if (decode_frame(bytes).inputs.players.size() == match_.player_count) return;
      throw Error(ErrorCode::InvalidValue, "", "a frame has the wrong number of players");
    });
    if (status_ == Status::Waiting && message.first_input) {
      inputs_ = Outbox{*message.first_input};
      status_ = Status::Playing;
      notify(LockstepNotice::Kind::Started, {});
    }
    inputs_.acknowledge(message.batch.received);
    lead_ = message.lead;
  }

  void take(const Goodbye& goodbye) { stop(goodbye.may_return ? Status::Lost : Status::Refused, goodbye.reason); }

  void take(const End& end) {
    if (status_ == Status::Recovering) return stop(Status::Refused, "out of step as the match ended");
    if (!in_match() || end.tick != frames_.received()) throw Error(ErrorCode::InvalidValue, "", "an end out of place");
    last_tick_ = end.tick;
  }

  template <class Other>
  requires std::same_as<Other, Hello> || std::same_as<Other, Inputs> || std::same_as<Other, Dump>
  void take(const Other& /*message*/) { throw Error(ErrorCode::InvalidValue, "", "it is a player's message"); }

  World& world_;
  LockstepGame& game_;
  uint64_t game_version_;
  Status status_ = Status::Joining;
  std::string reason_;
  Welcome match_;
  std::optional<Predictor> predictor_;
  Inbox<Frame> frames_;
  Outbox inputs_;
  std::optional<uint64_t> last_tick_;
  ElapsedRounder round_;
  nanoseconds silence_{};
  uint32_t lead_ = 0;
  uint64_t rollbacks_ = 0;
  std::vector<Packet> packets_;
  std::vector<LockstepNotice> notices_;
};

LockstepSession::LockstepSession(World& world, LockstepGame& game, LockstepSessionOptions options)
    : impl_(std::make_unique<Impl>(world, game, std::move(options.token), options.game_version)) {}
LockstepSession::LockstepSession(LockstepSession&& other) noexcept = default;
LockstepSession& LockstepSession::operator=(LockstepSession&& other) noexcept = default;
LockstepSession::~LockstepSession() = default;

void LockstepSession::receive(std::span<const uint8_t> bytes) { impl_->receive(bytes); }
bool LockstepSession::advance(const PlayerInput& input) { return impl_->advance(input); }
void LockstepSession::update(ElapsedTime elapsed) { impl_->update(elapsed); }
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
uint64_t LockstepSession::input_tick() const { return impl_->inputs_.end(); }
uint32_t LockstepSession::lead() const { return impl_->lead_; }
uint64_t LockstepSession::rollbacks() const { return impl_->rollbacks_; }

}  // namespace fixstep
