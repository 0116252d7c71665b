#include "net/bot_player.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace fixstep::net {
namespace {

class BotPlayer final : public LockstepGame {
 public:
  BotPlayer(const BotPlayerOptions& options, const Reporter& reporter)
      : options_(options), reporter_(reporter), session_(world_, *this, options.session) {}

  bool play() {
    using Clock = std::chrono::steady_clock;
    Client client{session_, options_.client};
    for (auto before = Clock::now(); !client.done();) {
      client.receive(std::chrono::milliseconds{2});
      report_notices();
      const auto now = Clock::now();
      const ElapsedTime elapsed = now - std::exchange(before, now);
      keep_time(elapsed);
      session_.update(elapsed);
      client.send();
      report_notices();
    }
    if (client.status() == ClientStatus::Failed) give_up(client.reason());
    if (session_.status() == LockstepSession::Status::Refused)
      throw Error(ErrorCode::InvalidState, options_.client.address, "refused: " + session_.reason());
    return in_step_;
  }

  void before_step(World& world, const TickInputs& inputs) override {
    if (options_.corrupt_at != inputs.tick || session_.own_bodies().empty()) return;
    const BodyId body = session_.own_bodies().front();
    if (world.contains(body)) world.set(body, {.elevation = world.state(body).elevation + Fixed::ratio(1, 1024)});
  }
  void after_step(const World& world) override { hashes_[world.tick()] = world.hash(); }
  void on_events(uint64_t tick, std::span<const Event> /*events*/, Certainty certainty) override {
    if (certainty == Certainty::Confirmed) hashes_.erase(hashes_.begin(), hashes_.find(tick));
  }

 private:
  [[noreturn]] void give_up(const std::string& reason) {
    if (hashes_.empty()) throw Error(ErrorCode::Io, "", reason);
    const uint64_t tick = session_.confirmed_tick();
    Reporter::Fields fields{{"tick", tick}, {"hash", hex(hashes_[tick])}};
    if (!options_.session.spectate) fields.insert(fields.begin(), {"player", uint64_t{session_.player()}});
    reporter_.result("lost", fields);
    throw Error(ErrorCode::Io, "", reason + " (at tick " + std::to_string(tick) + ")");
  }

  void keep_time(ElapsedTime elapsed) {
    for (uint32_t due = session_.ticks_due(elapsed); due > 0; --due) {
      const uint64_t tick = session_.input_tick();
      // The ticks of a late player jump. What the bot meant to do in those between goes with this input.
      PlayerInput input;
      for (uint64_t asked = std::min(first_unsent_, tick); asked <= tick; ++asked) {
        for (Command& command : options_.bot(world_, session_.own_bodies(), asked).commands)
          input.commands.push_back(std::move(command));
      }
      if (session_.advance(input)) first_unsent_ = tick + 1;
    }
  }

  void report_notices() {
    using Kind = LockstepNotice::Kind;
    for (const LockstepNotice& notice : session_.take_notices()) {
      in_step_ = in_step_ && notice.kind != Kind::Desync;
      if (notice.kind == Kind::Joined || notice.kind == Kind::Recovered) {
        hashes_ = {{world_.tick(), world_.hash()}};
        first_unsent_ = UINT64_MAX;
      }
      if (notice.kind == Kind::Joined) {
        reporter_.notice(notice, {{"token", session_.token()}});
      } else if (notice.kind == Kind::Finished) {
        Reporter::Fields fields = link_fields(session_.link(), session_.input_delay());
        fields.insert(fields.begin(), {{"hash", hex(world_.hash())}, {"rollbacks", session_.rollbacks()}});
        reporter_.notice(notice, std::move(fields));
      } else {
        reporter_.notice(notice, {});
      }
    }
  }

  const BotPlayerOptions& options_;
  const Reporter& reporter_;
  World world_;
  LockstepSession session_;
  std::map<uint64_t, uint64_t> hashes_;  ///< By tick, from the last confirmed one.
  uint64_t first_unsent_ = UINT64_MAX;   ///< The first tick whose commands the session has not taken.
  bool in_step_ = true;
};

}  // namespace

bool play_match(const BotPlayerOptions& options, const Reporter& reporter) {
  return BotPlayer{options, reporter}.play();
}

}  // namespace fixstep::net
