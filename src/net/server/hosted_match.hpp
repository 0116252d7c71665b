#pragma once

#include "fixstep/net_server.hpp"
#include "net/server/match_replay.hpp"
#include "net/server/scheduler.hpp"
#include "net/transport/gateway.hpp"

namespace fixstep::detail::net {

using fixstep::net::MatchSetup;
using fixstep::net::ServerEvent;
using fixstep::net::ServerOptions;

inline size_t places_for(const LockstepOptions& rules) { return rules.seats.size() + rules.max_spectators; }

/// Call it only in a `catch` block.
std::string what_was_thrown();

/// What a server's matches share.
struct Venue {
  MatchFolder folder;
  ListenInfo info{};
  bool compress = false;
  uint32_t keyframe_seconds = 0;
  std::vector<ServerEvent> events{};
};

/// One match on the server: its world, its host and its files. The venue must outlive it.
/// Only the constructor throws. Any later failure becomes an event, and affects this match alone.
class HostedMatch final : public fixstep::net::Match, public HostPort {
 public:
  /// The setup must have a game. With `unfinished` and `seats`, it is a match that a killed server left.
  HostedMatch(Venue& venue, uint64_t number, std::string label, MatchSetup setup,
              std::optional<UnfinishedReplay> unfinished = {}, std::span<const uint8_t> seats = {});
  HostedMatch(const HostedMatch&) = delete;
  HostedMatch& operator=(const HostedMatch&) = delete;
  ~HostedMatch() override = default;

  /// Plays the ticks that are ready, saves, and reports what happened. It ends a match that everyone has left.
  /// Returns false if it put that off. Send its packets only after true, so that nobody hears of a tick or a seat that
  /// a kill would lose.
  bool update(nanoseconds time, const Scheduler::MayPlay& may_play = {});
  /// Whether the match has ended, and its end is reported and its replay closed.
  [[nodiscard]] bool over() const { return over_; }
  /// Its seats and its places for spectators.
  [[nodiscard]] size_t places() const { return places_; }

  [[nodiscard]] uint64_t number() const override { return number_; }
  [[nodiscard]] const std::string& label() const override { return label_; }
  [[nodiscard]] LockstepHost& host() override {
    touched_ = true;
    return *host_;
  }
  [[nodiscard]] const World& world() const override { return world_; }
  [[nodiscard]] LockstepGame& game() override { return *game_; }
  [[nodiscard]] std::filesystem::path replay() const override;

  void receive(uint32_t connection, std::span<const uint8_t> bytes) override;
  void disconnect(uint32_t connection) override;
  std::vector<Packet> take_packets() override { return host_->take_packets(); }
  [[nodiscard]] bool expects(std::span<const uint8_t> first) const override { return host_->expects(first); }
  [[nodiscard]] size_t max_message_bytes() const override { return host_->max_message_bytes(); }
  [[nodiscard]] bool finished() const override { return host_->finished(); }

 private:
  enum class ReplayState : uint8_t { Recording, AtRisk, Saved, Failed };

  [[nodiscard]] LockstepOptions completed(LockstepOptions rules) const;
  /// Calls `work`, and abandons the match if it throws.
  template <class Work>
  void contain(Work work);
  void end_if_deserted(nanoseconds elapsed);

  void report(LockstepNotice notice);
  void report(ServerEvent::Kind kind, std::string text = {});
  fixstep::net::DesyncDumps write_dumps(const LockstepNotice& notice);
  void save_seats();
  void watch_files(nanoseconds elapsed);
  void restore_replay();
  void close_replay();

  Venue& venue_;
  uint64_t number_;
  std::string label_;
  World world_;
  std::unique_ptr<LockstepGame> game_;
  size_t places_;
  uint64_t most_dumps_;                  ///< For each seat.
  std::vector<uint64_t> desyncs_;        ///< By seat.
  std::optional<milliseconds> timeout_;  ///< Empty in a match of turns, which may stand empty for days.
  std::optional<MatchReplay> replay_;
  std::optional<LockstepHost> host_;
  ReplayState replay_state_ = ReplayState::Recording;
  std::optional<uint64_t> saved_revision_;  ///< Of the seats.
  bool seats_failed_ = false;
  lockstep::RateLimit file_checks_{1, 1};
  /// Anyone can cause refusals, so a match reports 20 at once and then 2 a second.
  lockstep::RateLimit refusal_reports_{2, 20};
  nanoseconds deserted_{};
  nanoseconds untended_{};  ///< The time since the host was updated.
  bool touched_ = true;     ///< A message has come since, or the user may have called it.
  bool still_ = false;      ///< It was not started, paused or waiting for a move.
  bool over_ = false;
};

}  // namespace fixstep::detail::net
