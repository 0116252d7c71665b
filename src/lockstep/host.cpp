#include <algorithm>
#include <utility>

#include "lockstep/connections.hpp"
#include "lockstep/match_clock.hpp"
#include "lockstep/match_recording.hpp"
#include "lockstep/options.hpp"
#include "lockstep/seat_inputs.hpp"
#include "lockstep/suspendable.hpp"
#include "lockstep/token.hpp"
#include "lockstep/turn_keeper.hpp"

namespace fixstep {

using namespace detail::lockstep;
using Kind = LockstepNotice::Kind;

namespace {

/// A joining player gets this many timeouts to download and load the state.
constexpr int loading_timeouts = 4;
/// After a restart, play waits this many for those who were connected. One may pass before a player even notices.
constexpr int returning_timeouts = 3;
/// A player who misses the deadline has a quarter of it until it has been on time for this long.
constexpr std::chrono::seconds probation{2};
/// A peer may fall behind by the ticks of its time to load, within these bounds. That limits what is queued for it.
constexpr int64_t least_lag_allowed = 1024;
constexpr int64_t most_lag_allowed = 32'768;

}  // namespace

class LockstepHost::Impl {
 public:
  Impl(World& world, std::unique_ptr<GameLink> game, LockstepOptions options, Bytes game_bytes)
      : world_(world),
        game_(std::move(game)),
        options_(std::move(options)),
        referee_(world, *game_, options_, std::move(game_bytes)),
        connections_(world, referee_, options_) {
    game_->use_hooks(options_);
    for (const LockstepSeat& seat : options_.seats)
      inputs_.emplace_back(seat.input_delay.value_or(options_.input_delay));
    if (const auto& rate = options_.max_ticks_per_second) pace_.emplace(*rate, *rate);
  }

  void receive(uint32_t connection, std::span<const uint8_t> bytes) {
    Peer* peer = roster().at(connection);
    if (peer == nullptr && connections_.was_dismissed(connection)) return;
    try {
      if (peer != nullptr) return hear(*peer, connections_.read(*peer, bytes));
      const Hello hello = read_hello(bytes);
      if (finished_) refuse("the match is over");
      if (Peer* admitted = connections_.admit(connection, hello))
        connections_.welcome(*admitted, delay_of(*admitted), {});
    } catch (const Error& error) {
      connections_.notify(Kind::Refused, peer != nullptr ? peer->player : Setting<uint32_t>{}, error.what());
      connections_.dismiss(connection, Goodbye{error.what()});
    }
  }

  Task<> update(ElapsedTime time) {
    if (finished_) co_return;
    const nanoseconds elapsed = round_(time);
    const nanoseconds awake = towards_timeout(elapsed, options_.timeout);
    if (pace_) pace_->refill(elapsed);
    connections_.pass(elapsed);
    for (Peer& peer : roster().all()) {
      if (!peer.connected()) continue;
      peer.messages.refill(elapsed);
      peer.link.pass(elapsed);
      drop_if_timed_out(peer, awake);
    }
    if (running()) turns_.wait(time, options_.turn_timeout);
    start_if_ready(awake);
    co_await look_at_turn();
    clock_.pass(awake);
    while (tick_is_ready()) {
      const uint32_t may_play = co_await game_->ask({.kind = Request::MayPlay, .answer = 1});
      if (may_play == 0 || !running()) break;
      co_await play_tick();
    }
    clock_.forgive_beyond(tick_length() + delay_to_make_up());
    if (under_way_ && at_last_tick()) finish();
    for (Peer& peer : roster().all()) {
      if (peer.connected()) keep_informed(peer, elapsed);
    }
  }

  void finish() { end_match(End{world_.tick()}, {}); }
  void abandon(const std::string& reason) { end_match(Goodbye{reason}, reason); }

  /// A server asks after every update, so this allocates nothing while the seats stay as they are.
  const Bytes& look_at_seats() {
    seats_.started = started_;
    seats_.paused = paused_;
    roster().save(seats_);
    for (size_t player = 0; player < inputs_.size(); ++player)
      seats_.seats[player].input_delay = inputs_[player].chosen_delay();
    write_seats(seats_, fresh_seat_bytes_);
    if (fresh_seat_bytes_ != seat_bytes_) ++seats_revision_;
    std::swap(fresh_seat_bytes_, seat_bytes_);
    return seat_bytes_;
  }

  void load_seats(const SavedSeats& saved) {
    roster().load(saved);
    for (size_t player = 0; player < inputs_.size(); ++player)
      inputs_[player].set_delay(saved.seats[player].input_delay);
    started_ = saved.started;
    paused_ = saved.paused;
  }

 private:
  friend class LockstepHost;

  [[nodiscard]] Roster& roster() { return connections_.roster; }
  [[nodiscard]] uint32_t delay_of(const Peer& peer) const { return peer.player ? inputs_[*peer.player].delay() : 0; }
  [[nodiscard]] bool at_last_tick() const { return options_.last_tick && world_.tick() >= *options_.last_tick; }
  [[nodiscard]] bool running() const { return under_way_ && !paused_ && !finished_; }
  [[nodiscard]] bool resting() const { return turns_.resting() && !referee_.has_orders(); }
  [[nodiscard]] nanoseconds deadline() const { return options_.input_deadline.value_or(milliseconds{}); }
  [[nodiscard]] nanoseconds tick_length() const {
    return std::max(tick_length_of(world_),
                    nanoseconds{1'000'000'000 / options_.max_ticks_per_second.value_or(UINT32_MAX)});
  }

  /// Whether the peer gives an input for each tick.
  [[nodiscard]] bool streams(const Peer& peer) const { return peer.playing() && peer.player && !options_.turn_based; }
  [[nodiscard]] bool is_missing(const Peer& peer) const {
    return streams(peer) && inputs_[*peer.player].received() <= world_.tick();
  }
  [[nodiscard]] uint32_t ticks_in(nanoseconds time) const { return static_cast<uint32_t>(time / tick_length()); }
  [[nodiscard]] bool on_probation(const Peer& peer) const {
    return streams(peer) && inputs_[*peer.player].was_late(world_.tick(), ticks_in(probation));
  }
  [[nodiscard]] bool is_waiting(const Peer& peer) const { return streams(peer) && !is_missing(peer); }
  [[nodiscard]] bool holds_up(const Peer& peer) const { return is_missing(peer) && !can_do_without(peer); }
  [[nodiscard]] bool is_not_back(const Peer& peer) const { return peer.awaited_back && !peer.playing(); }
  [[nodiscard]] bool any_seat_where(bool (Impl::*holds)(const Peer&) const) {
    return std::ranges::any_of(roster().seats(), [&](const Peer& peer) { return (this->*holds)(peer); });
  }

  /// Whether the coming tick may be played without this seat's input, if that has not come.
  [[nodiscard]] bool can_do_without(const Peer& peer) const {
    return options_.input_deadline && clock_.owes(tick_length() + (on_probation(peer) ? deadline() / 4 : deadline()));
  }

  /// How far behind its schedule the match may stay: as far as it holds a player back. If all are slow, nobody is to
  /// blame. With a seat filled in no tick is early, so there is room for jitter too, or each hiccup would lose time for
  /// good.
  [[nodiscard]] nanoseconds delay_to_make_up() {
    if (!running()) return {};
    nanoseconds held_back{};
    for (const Peer& peer : roster().seats()) {
      if (!is_waiting(peer)) continue;
      const SeatInputs& inputs = inputs_[*peer.player];
      const auto lead = static_cast<int64_t>(inputs.received() - world_.tick());
      held_back = std::max(held_back, inputs.was_blocked(ticks_in(probation)) ? deadline() : lead * tick_length());
    }
    return std::min(held_back + (any_seat_where(&Impl::on_probation) ? deadline() / 2 : nanoseconds{}), deadline());
  }

  void end_match(const Message& last_message, const std::string& reason) {
    if (std::exchange(finished_, true)) return;
    for (Peer& peer : roster().all()) {
      if (!peer.connected()) continue;
      send_frames(peer, peer.frames.take_all());
      connections_.dismiss(peer.connection, last_message);
    }
    connections_.notify(Kind::Finished, {}, reason);
  }

  void set_paused(bool paused) {
    if (finished_ || std::exchange(paused_, paused) == paused) return;
    connections_.notify(paused ? Kind::Paused : Kind::Resumed);
  }

  void hear(Peer& peer, Message message) {
    if (const auto* inputs = std::get_if<Inputs>(&message)) {
      if (inputs->batch.probe) peer.link.hear(*inputs->batch.probe);
      if (inputs->batch.epoch == peer.epoch) take_inputs(peer, *inputs);
    } else if (auto* dump = std::get_if<Dump>(&message)) {
      if (dump->epoch == peer.epoch) recover(peer, std::move(*dump));
    } else if (const auto* move = std::get_if<TurnMove>(&message);
               move != nullptr && peer.player && options_.turn_based) {
      if (move->epoch == peer.epoch) turns_.offer(*peer.player, move->tick, read_input(move->input, options_));
    } else {
      refuse("the message is out of place");
    }
  }

  void take_inputs(Peer& peer, const Inputs& message) {
    if (referee_.contradicts(message.confirmed, message.hash)) return recover(peer, {.tick = message.confirmed});
    // The Dump is long and may be slow, and the match does not wait for it.
    if (message.out_of_step && peer.player && !peer.expected) peer.expected = referee_.dump(message.confirmed + 1);
    if (peer.phase == Peer::Phase::Loading) {
      peer.phase = Peer::Phase::Playing;
      peer.awaited = {};
      peer.frames.hurry();
      if (peer.player) inputs_[*peer.player].open(world_.tick());
    }
    peer.frames.acknowledge(message.batch.received);
    peer.acknowledged =
        std::clamp(message.batch.received, peer.acknowledged, std::max(peer.acknowledged, world_.tick()));
    if (!streams(peer)) {
      if (!message.batch.items.empty()) refuse("the inputs are out of place");
    } else if (inputs_[*peer.player].accept(message.batch, world_.tick(), options_)) {
      peer.awaited = {};
    }
  }

  void recover(Peer& peer, Dump dump) {
    if (auto verdict = connections_.judge(peer, std::move(dump)))
      connections_.welcome(peer, delay_of(peer), std::move(*verdict));
  }

  void drop_if_timed_out(Peer& peer, nanoseconds elapsed) {
    const bool loading = peer.phase == Peer::Phase::Loading;
    const bool told_to_rest = peer.told && peer.told->rest_tick;
    if (told_to_rest) peer.acknowledged = world_.tick();  // It was sent every frame reliably.
    peer.silence = loading || told_to_rest ? nanoseconds{} : peer.silence + elapsed;
    peer.awaited = loading || (running() && is_missing(peer)) ? peer.awaited + elapsed : nanoseconds{};
    const uint64_t lag =
        std::max(world_.tick() - peer.acknowledged, streams(peer) ? inputs_[*peer.player].backlog(world_.tick()) : 0);
    const int64_t allowed =
        std::clamp<int64_t>(loading_timeouts * options_.timeout / tick_length(), least_lag_allowed, most_lag_allowed);
    if (std::max(peer.silence, peer.awaited) > options_.timeout * (loading ? loading_timeouts : 1)) {
      connections_.drop(peer, "timed out", true);
    } else if (lag > static_cast<uint64_t>(allowed)) {
      connections_.drop(peer, "fell too far behind", true);
    }
  }

  void start_if_ready(nanoseconds elapsed) {
    if (under_way_) return;
    const auto ready = static_cast<size_t>(std::ranges::count_if(roster().seats(), &Peer::playing));
    if (started_) {
      // Players may take long to notice a restart, so the wait begins with the first. Turns go on with nobody there.
      if (ready > 0 || options_.turn_based) waited_for_return_ += elapsed;
      if (any_seat_where(&Impl::is_not_back) && waited_for_return_ < returning_timeouts * options_.timeout) return;
    } else if (ready < options_.players_to_start.value_or(inputs_.size())) {
      return;
    }
    connections_.notify(Kind::Started, {}, started_ ? "again" : "");
    started_ = under_way_ = true;
    for (Peer& peer : roster().all()) {
      peer.awaited_back = false;
      peer.frames.hurry();
    }
  }

  Task<> look_at_turn() {
    return options_.turn_based && under_way_ ? turns_.look(world_, *game_, inputs_.size()) : Task<>{};
  }

  /// With no player's input the match stands still, so that those who come back have missed nothing.
  [[nodiscard]] bool tick_is_ready() {
    if (!running() || at_last_tick() || (pace_ && pace_->empty())) return false;
    if (options_.turn_based) return !resting() && clock_.owes(tick_length());
    return any_seat_where(&Impl::is_waiting) && !any_seat_where(&Impl::holds_up);
  }

  /// Nothing of the host changes until the referee has played the whole tick, which may throw.
  Task<> play_tick() {
    const uint64_t tick = world_.tick();
    Frame frame{.inputs = {tick, std::vector<PlayerInput>(inputs_.size())}};
    TickInputs& inputs = frame.inputs;
    std::vector<std::optional<SeatInputs::Gathered>> gathered(inputs_.size());
    for (uint32_t player = 0; player < inputs_.size(); ++player) {
      const Peer& peer = roster().seat(player);
      if (!peer.playing() && turns_.tried()) turns_.withdraw(player);
      if (!peer.playing() || (streams(peer) && tick < inputs_[player].first_tick())) continue;
      inputs.present.add(player);
      if (!streams(peer)) continue;
      const auto& found = gathered[player].emplace(inputs_[player].gather(tick, options_));
      inputs.players[player] = found.input;
      if (found.end <= tick) inputs.filled_in.add(player);
    }
    turns_.fill(inputs);
    if (recording_) recording_->begin_tick();
    co_await referee_.play(frame, connections_.notices);

    if (pace_) pace_->take();
    clock_.count_tick(tick_length(), deadline() / 2);
    for (uint32_t player = 0; player < inputs_.size(); ++player) {
      if (frame.inputs.is_present(player) && !frame.inputs.is_filled_in(player)) roster().seat(player).reserved = true;
      if (!gathered[player]) continue;
      inputs_[player].consume(tick, *gathered[player]);
      if (options_.adapt_input_delay) adapt_delay(player, tick);
    }
    broadcast(frame);
    if (recording_) recording_->add(frame, referee_.game_bytes());
    co_await game_->tell_events(world_.tick(), world_.events(), Certainty::Confirmed);
    co_await look_at_turn();
  }

  void adapt_delay(uint32_t player, uint64_t tick) {
    const uint32_t trip = roster().seat(player).link.round_trip_ticks(tick_length());
    const uint32_t needed = trip - std::min(trip, options_.max_prediction);
    inputs_[player].adapt_delay(tick, std::min({needed, ticks_in(std::chrono::seconds{1}), max_ticks_ahead}),
                                ticks_in(probation));
  }

  void broadcast(const Frame& frame) {
    const bool repeats = frame.directives.empty() && frame.inputs == likely_;
    const Bytes encoded = repeats ? encode_repeated_frame(frame.hash) : encode_frame(frame);
    for (Peer& peer : roster().all()) {
      if (!peer.connected()) continue;
      // A newcomer does not know the frame before its first.
      peer.frames.push(peer.joined_at == frame.inputs.tick ? encode_frame(frame) : encoded, repeats);
    }
    if (repeats) {
      ++likely_.tick;
    } else {
      likely_ = repeat_of(frame.inputs);
    }
  }

  void keep_informed(Peer& peer, nanoseconds elapsed) {
    Standing standing{peer.epoch, delay_of(peer), under_way_, paused_};
    if (peer.playing() && resting()) {
      standing.rest_tick = world_.tick();
      standing.turn = turns_.turn();
      send_frames(peer, peer.frames.take_all());
    } else {
      const bool pair =
          !streams(peer) || peer.link.can_spare_a_tick(delay_of(peer) + options_.max_prediction, tick_length());
      send_frames(peer, peer.frames.take_due(elapsed, {tick_length(), pair}));
    }
    if (!peer.playing() || peer.told == standing) return;
    peer.told = standing;
    connections_.send(peer, standing);
  }

  void send_frames(Peer& peer, std::vector<Outbox::Sending> due) {
    for (Outbox::Sending& sending : due) {
      Frames message{std::move(sending.batch)};
      message.batch.epoch = peer.epoch;
      if (!sending.reliable) message.batch.probe = peer.link.next_probe();
      if (under_way_ && streams(peer)) {
        const SeatInputs& inputs = inputs_[*peer.player];
        message.batch.received = inputs.received();
        if (inputs.received() == inputs.first_tick()) message.first_input = inputs.first_tick();
        const auto lead = static_cast<int64_t>(inputs.received() - world_.tick());
        message.lead = clock_.lead_on_schedule(lead, tick_length(), deadline());
        message.missed = static_cast<uint32_t>(std::max<int64_t>(-lead, 0));
      }
      connections_.send(peer, std::move(message), sending.reliable);
    }
  }

  World& world_;
  std::unique_ptr<GameLink> game_;
  LockstepOptions options_;
  Referee referee_;
  Connections connections_;
  std::vector<SeatInputs> inputs_;  ///< By seat.
  TickInputs likely_;               ///< The `repeat_of` the last tick's inputs.
  TurnKeeper turns_;
  MatchClock clock_;
  ElapsedRounder round_;
  std::optional<RateLimit> pace_;  ///< For `max_ticks_per_second`.
  std::optional<MatchRecording> recording_;
  SavedSeats seats_;  ///< These four are for `look_at_seats`.
  Bytes seat_bytes_;
  Bytes fresh_seat_bytes_;
  uint64_t seats_revision_ = 0;
  nanoseconds waited_for_return_{};
  bool started_ = false;
  bool under_way_ = false;  ///< It has started, and is not waiting for players to return after `load_seats`.
  bool paused_ = false;
  bool finished_ = false;
};

LockstepHost::LockstepHost(World& world, LockstepGame& game, LockstepOptions options)
    : LockstepHost(
          Suspendable::host(world, std::make_unique<GameLink>(game), std::move(options), GameLink{game}.save_now())) {}
LockstepHost::LockstepHost(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
LockstepHost::LockstepHost(LockstepHost&& other) noexcept = default;
LockstepHost& LockstepHost::operator=(LockstepHost&& other) noexcept = default;
LockstepHost::~LockstepHost() = default;

void LockstepHost::receive(uint32_t connection, std::span<const uint8_t> bytes) { impl_->receive(connection, bytes); }
void LockstepHost::disconnect(uint32_t connection) { impl_->connections_.closed(connection); }
void LockstepHost::update(ElapsedTime elapsed, const std::function<bool()>& may_play) {
  impl_->game_->use_may_play(may_play);
  impl_->update(elapsed).get();
}
void LockstepHost::finish() { impl_->finish(); }
void LockstepHost::abandon(const std::string& reason) { impl_->abandon(reason); }
void LockstepHost::pause() { impl_->set_paused(true); }
void LockstepHost::resume() { impl_->set_paused(false); }

void LockstepHost::kick(uint32_t player, const std::string& reason) {
  Peer& peer = impl_->roster().seat(player);
  if (peer.connected()) impl_->connections_.drop(peer, reason, false);
  impl_->turns_.withdraw(player);
  peer.reserved = true;
  peer.awaited_back = false;
  peer.closed = "the seat is closed: " + reason;
}

void LockstepHost::kick_spectator(uint32_t connection, const std::string& reason) {
  Peer* peer = impl_->roster().at(connection);
  if (peer == nullptr || peer->player) throw Error(ErrorCode::InvalidValue, "connection", "is not a spectator's");
  impl_->connections_.drop(*peer, reason, false);
}

std::string LockstepHost::hand_over(uint32_t player, const std::string& token) {
  std::string chosen = token.empty() ? random_token() : token;
  impl_->roster().change_token(player, chosen);
  Peer& peer = impl_->roster().seat(player);
  if (peer.connected()) impl_->connections_.drop(peer, "the seat was handed to another player", false);
  impl_->turns_.withdraw(player);
  return chosen;
}

void LockstepHost::set_input_delay(uint32_t player, uint32_t ticks) {
  const Peer& peer = impl_->roster().seat(player);
  if (ticks > max_ticks_ahead) throw Error(ErrorCode::OutOfRange, "ticks", "must be at most 256");
  impl_->inputs_[*peer.player].set_delay(ticks);
}

void LockstepHost::send_order(std::span<const uint8_t> bytes) { impl_->referee_.add_order(bytes); }

void LockstepHost::record(Recorder* recorder) {
  if (recorder == nullptr) return impl_->recording_.reset();
  impl_->recording_ =
      MatchRecording{*recorder, impl_->world_, impl_->options_.game_version, impl_->referee_.game_bytes()};
}

Bytes LockstepHost::save_seats() const { return impl_->look_at_seats(); }
void LockstepHost::load_seats(std::span<const uint8_t> bytes) { impl_->load_seats(read_seats(bytes)); }
uint64_t LockstepHost::seats_revision() const {
  impl_->look_at_seats();
  return impl_->seats_revision_;
}

std::vector<Packet> LockstepHost::take_packets() { return std::exchange(impl_->connections_.packets, {}); }
std::vector<LockstepNotice> LockstepHost::take_notices() { return std::exchange(impl_->connections_.notices, {}); }

bool LockstepHost::expects(std::span<const uint8_t> first_message) const {
  try {
    const Hello hello = read_hello(first_message);
    // A full house is still the right match, and only its host can say that there is no room.
    if (hello.spectate && !hello.token.empty()) return same_token(hello.token, impl_->options_.spectator_token);
    return !(impl_->finished_ && hello.token.empty()) && impl_->roster().place_for(hello) != nullptr;
  } catch (const Error&) {
    return false;
  }
}

size_t LockstepHost::max_message_bytes() const { return impl_->connections_.max_message_bytes(); }
bool LockstepHost::started() const { return impl_->started_; }
bool LockstepHost::finished() const { return impl_->finished_; }
bool LockstepHost::paused() const { return impl_->paused_; }
uint32_t LockstepHost::turn() const { return impl_->running() && impl_->resting() ? impl_->turns_.turn() : no_seat; }
uint32_t LockstepHost::connected_players() const {
  return static_cast<uint32_t>(std::ranges::count_if(impl_->roster().seats(), &Peer::connected));
}

SeatStatus LockstepHost::seat(uint32_t player) const {
  const Peer& peer = impl_->roster().seat(player);
  const SeatInputs& inputs = impl_->inputs_[player];
  return {peer.connected(), peer.connection, inputs.delay(), inputs.filled_in(), peer.link.stats()};
}

const std::string& LockstepHost::token(uint32_t player) const {
  const LockstepOptions& options = impl_->options_;
  return player == no_seat ? options.spectator_token : options.seats[*impl_->roster().seat(player).player].token;
}

std::vector<SpectatorStatus> LockstepHost::spectators() const {
  std::vector<SpectatorStatus> found;
  for (const Peer& peer : impl_->roster().spectators()) {
    if (peer.connected()) found.push_back({peer.connection, peer.link.stats()});
  }
  return found;
}

LockstepHost Suspendable::host(World& world, std::unique_ptr<GameLink> game, LockstepOptions options,
                               Bytes game_bytes) {
  check_options(options);
  return LockstepHost{
      std::make_unique<LockstepHost::Impl>(world, std::move(game), std::move(options), std::move(game_bytes))};
}

Task<> Suspendable::update(LockstepHost& host, ElapsedTime elapsed) { return host.impl_->update(elapsed); }

}  // namespace fixstep
