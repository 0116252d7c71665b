#include "net/server/hosted_match.hpp"

namespace fixstep::detail::net {
namespace {

using Notice = LockstepNotice::Kind;

/// A match that everyone has left waits this many timeouts for someone to come back.
constexpr int deserted_timeouts = 6;
/// Between messages a host has only its timers to look at, which in every round would cost more than its ticks.
constexpr milliseconds timer_period{4};
constexpr milliseconds timer_period_when_still{25};

bool anyone_can_cause(const LockstepNotice& notice) {
  if (notice.kind == Notice::Refused || notice.kind == Notice::CommandRefused) return true;
  const bool of_a_spectator = !notice.player;
  return of_a_spectator &&
         (notice.kind == Notice::Joined || notice.kind == Notice::Dropped || notice.kind == Notice::Desync);
}

}  // namespace

std::string what_was_thrown() {
  try {
    throw;
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "the game threw something that is no std::exception";
  }
}

HostedMatch::HostedMatch(Venue& venue, uint64_t number, std::string label, MatchSetup setup,
                         std::optional<UnfinishedReplay> unfinished, std::span<const uint8_t> seats)
    : venue_(venue),
      number_(number),
      label_(std::move(label)),
      world_(std::move(setup.world)),
      game_(std::move(setup.game)),
      places_(places_for(setup.rules)),
      most_dumps_(uint64_t{setup.rules.max_recoveries} + 1),
      desyncs_(setup.rules.seats.size()) {
  if (!setup.rules.turn_based) timeout_ = setup.rules.timeout;
  const RecorderOptions recording{.keyframe_interval = venue.keyframe_seconds * world_.settings().tick_rate,
                                  .compress = venue.compress};
  // Going on with a recording completes the world's last tick, so it comes before the host. A new one comes after, so
  // that bad rules leave no file.
  if (unfinished) replay_.emplace(world_, venue.folder, recording, std::move(unfinished));
  host_.emplace(world_, *game_, completed(std::move(setup.rules)));
  if (replay_) {
    host_->load_seats(seats);
  } else {
    replay_.emplace(world_, venue.folder, recording, std::nullopt);
  }
  host_->record(&replay_->recorder());
  save_seats();
  refusal_reports_.fill();
}

LockstepOptions HostedMatch::completed(LockstepOptions rules) const {
  for (LockstepSeat& seat : rules.seats) {
    if (seat.token.empty()) seat.token = make_token(venue_.info);
  }
  if (!rules.open_seats && rules.spectator_token.empty()) rules.spectator_token = make_token(venue_.info);
  // Twice real time lets a match catch up after a stall, but stops a lone player from running it flat out.
  if (!rules.max_ticks_per_second) rules.max_ticks_per_second = 2 * world_.settings().tick_rate;
  return rules;
}

std::filesystem::path HostedMatch::replay() const {
  return replay_state_ == ReplayState::Failed ? std::filesystem::path{} : replay_->file().path();
}

// The host has undone the tick that failed, so the replay ends at the last whole one.
template <class Work>
void HostedMatch::contain(Work work) {
  try {
    work();
  } catch (...) {
    const std::string cause = what_was_thrown();
    report(ServerEvent::Kind::Failed, cause);
    host_->abandon("the match failed: " + cause);
  }
}

void HostedMatch::receive(uint32_t connection, std::span<const uint8_t> bytes) {
  contain([&] { host().receive(connection, bytes); });
}

void HostedMatch::disconnect(uint32_t connection) {
  contain([&] { host().disconnect(connection); });
}

bool HostedMatch::update(nanoseconds time, const Scheduler::MayPlay& may_play) {
  untended_ += time;
  if (!std::exchange(touched_, false) && untended_ < (still_ ? timer_period_when_still : timer_period)) return false;
  const nanoseconds elapsed = std::exchange(untended_, {});
  contain([&] {
    end_if_deserted(elapsed);
    host_->update(elapsed, may_play);
    watch_files(elapsed);
  });
  still_ = !host_->started() || host_->paused() || host_->turn() != no_seat;
  refusal_reports_.refill(elapsed);
  for (LockstepNotice& notice : host_->take_notices()) contain([&] { report(std::move(notice)); });
  return true;
}

void HostedMatch::end_if_deserted(nanoseconds elapsed) {
  const bool deserted = timeout_ && host_->connected_players() == 0 && host_->started() && !host_->paused();
  deserted_ = deserted ? deserted_ + lockstep::towards_timeout(elapsed, *timeout_) : nanoseconds{};
  if (deserted && deserted_ > deserted_timeouts * *timeout_) host_->finish();
}

void HostedMatch::report(LockstepNotice notice) {
  if (anyone_can_cause(notice) && !refusal_reports_.take()) return;
  ServerEvent event{.match = this};
  if (notice.kind == Notice::Desync && notice.player) event.dumps = write_dumps(notice);
  if (notice.kind == Notice::Finished) {
    over_ = true;
    if (replay_state_ < ReplayState::Saved) close_replay();
  }
  event.notice = std::move(notice);
  venue_.events.push_back(std::move(event));
}

void HostedMatch::report(ServerEvent::Kind kind, std::string text) {
  venue_.events.push_back({kind, this, {.tick = world_.tick(), .text = std::move(text)}});
}

fixstep::net::DesyncDumps HostedMatch::write_dumps(const LockstepNotice& notice) {
  // An open seat can pass from one stranger to the next, so the host's limit for each player does not bound the disk.
  if (++desyncs_[*notice.player] > most_dumps_) return {};
  const std::string stem = stem_of(replay_->file().path()) + ".seat-" + std::to_string(*notice.player) + ".tick-" +
                           std::to_string(notice.tick);
  const auto write = [&](const char* side, const char* extension, const Bytes& bytes) -> std::filesystem::path {
    if (bytes.empty()) return {};
    try {
      LockedFile file = venue_.folder.create_dump(stem + side, extension);
      file.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
      file.close();
      return file.path();
    } catch (const Error& error) {
      report(ServerEvent::Kind::WriteFailed, error.what());
      return {};
    }
  };
  const Desync& desync = *notice.desync;
  return {write(".host", "snap", desync.expected_snapshot), write(".player", "snap", desync.actual_snapshot),
          write(".host", "state", desync.expected_game_bytes), write(".player", "state", desync.actual_game_bytes)};
}

void HostedMatch::save_seats() {
  saved_revision_ = host_->seats_revision();
  venue_.folder.save(replay_->file().path(), {label_, venue_.info.port.value_or(0),
                                              venue_.info.websocket_port.value_or(0), host_->save_seats()});
}

// Deleted files are restored within a second, and not only at the end, so that a killed server still leaves them.
void HostedMatch::watch_files(nanoseconds elapsed) {
  if (replay_state_ >= ReplayState::Saved || host_->finished()) return;
  if (replay_->recorder().failed()) return close_replay();
  if (replay_state_ == ReplayState::AtRisk) return;
  file_checks_.refill(elapsed);
  if (file_checks_.take()) {
    try {
      if (replay_->file().deleted()) restore_replay();
      if (!venue_.folder.has_saved(replay_->file().path())) saved_revision_.reset();
    } catch (const Error& error) {
      // Nothing is lost while the file is open. `close_replay` tries once more.
      replay_state_ = ReplayState::AtRisk;
      return report(ServerEvent::Kind::ReplayAtRisk, error.what());
    }
  }
  // The name of a replay that was moved may be another match's by now.
  if (saved_revision_ == host_->seats_revision() || !replay_->file().at_its_path()) return;
  try {
    save_seats();
  } catch (const Error& error) {
    if (!std::exchange(seats_failed_, true)) report(ServerEvent::Kind::WriteFailed, error.what());
  }
}

void HostedMatch::restore_replay() {
  const std::filesystem::path before = replay_->file().path();
  replay_->restore();
  saved_revision_.reset();
  // If the old name now stands for another server's match, so does whatever is saved under it.
  if (std::error_code ignored; !std::filesystem::exists(before, ignored)) venue_.folder.forget(before);
  report(ServerEvent::Kind::ReplayRestored);
}

// A match whose recording has stopped must not be resumed either: that would take back the ticks since.
void HostedMatch::close_replay() {
  replay_state_ = ReplayState::Failed;
  host_->record(nullptr);
  try {
    replay_->end();
    if (!replay_->file().at_its_path()) restore_replay();
    venue_.folder.forget(replay_->file().path());
    replay_->close();
    replay_state_ = ReplayState::Saved;
  } catch (const Error& error) {
    report(ServerEvent::Kind::WriteFailed, error.what());
  }
}

}  // namespace fixstep::detail::net
