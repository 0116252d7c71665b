#include <algorithm>
#include <deque>
#include <thread>

#include "io/files/input_file.hpp"
#include "lockstep/protocol.hpp"
#include "net/server/hosted_match.hpp"

namespace fixstep::net {

using namespace detail::net;

namespace {

constexpr uint32_t seconds_in_a_day = 86'400;
constexpr std::chrono::microseconds least_round_per_match{5};

/// The options for the sockets, with the key's file made ready. It checks them first, so that bad ones leave no folder.
ListenOptions prepare(const ServerOptions& options, MatchFolder& folder) {
  if (!options.setup) throw Error(ErrorCode::InvalidValue, "setup", "is needed");
  if (options.keyframe_seconds == 0 || options.keyframe_seconds > seconds_in_a_day)
    throw Error(ErrorCode::OutOfRange, "keyframe_seconds", "must be from 1 to 86400");
  Gateway::check(options.listen);
  ListenOptions listen = options.listen;
  if (listen.key_file.empty()) listen.key_file = folder.key_file();
  return listen;
}

/// Whether a player who had this port would find the server again. One that takes any port cannot be expected to.
bool still_serves(const Setting<uint16_t>& asked, uint16_t before) { return asked == 0 || (asked && asked == before); }

}  // namespace

class Server::Impl {
 public:
  explicit Impl(ServerOptions options)
      : options_(std::move(options)),
        venue_{MatchFolder{options_.folder, options_.compress}, {}, options_.compress, options_.keyframe_seconds},
        gateway_(prepare(options_, venue_.folder),
                 detail::lockstep::encode_message(detail::lockstep::Goodbye{"no match is in play"})) {
    venue_.info = gateway_.info();
    if (options_.listen.key_file.empty()) venue_.folder.remember_key(gateway_.key());
    resume_all();
    stopwatch_.lap();
  }

  Match& add_match(const std::string& label) {
    return keep(std::make_unique<HostedMatch>(venue_, taken_, label, set_up(label, places())));
  }

  std::span<const ServerEvent> update(milliseconds wait) {
    remove_ended();
    if (behind_) wait = {};
    // Each round visits every match, so a busy server lets messages gather for a moment.
    std::this_thread::sleep_until(round_start_ + std::min<nanoseconds>(wait, least_round_per_match * matches_.size()));
    gateway_.receive(wait);
    round_start_ = std::chrono::steady_clock::now();
    const nanoseconds elapsed = stopwatch_.lap();
    behind_ = scheduler_.run_round([&](size_t index, const Scheduler::MayPlay& may_play) {
      // Send the others' packets first, so that their players can answer during the long tick.
      if (scheduler_.costly(index)) gateway_.flush();
      if (matches_[index]->update(elapsed, may_play)) gateway_.deliver(*matches_[index]);
    });
    gateway_.flush();
    for (std::string& warning : gateway_.take_warnings()) warn(std::move(warning));
    reported_.clear();
    reported_.swap(venue_.events);
    return reported_;
  }

 private:
  friend class Server;

  /// A match that a killed server left, played to its last tick.
  struct Found {
    SavedMatch saved;
    MatchSetup setup;
    UnfinishedReplay replay;
  };

  MatchSetup set_up(const std::string& label, size_t places_taken) {
    std::optional<MatchSetup> setup = options_.setup(label);
    if (!setup) throw Error(ErrorCode::InvalidValue, "", "this server sets up no such match");
    if (places_taken + places_for(setup->rules) > options_.listen.max_players) {
      throw Error(ErrorCode::LimitExceeded, "",
                  "the server has room for " + std::to_string(options_.listen.max_players) + " players and spectators");
    }
    if (!setup->game) setup->game = std::make_unique<LockstepGame>();
    return std::move(*setup);
  }

  /// The newest have first claim to the room, since theirs are the players who are waiting. They still keep their
  /// order.
  void resume_all() {
    const auto attempt = [&](const std::filesystem::path& replay, const auto& work) {
      try {
        work();
      } catch (...) {
        warn(detail::path_text(replay) + " is unfinished, and is not resumed: " + what_was_thrown());
      }
    };
    std::deque<Found> found;
    size_t places_taken = 0;
    for (auto replays = venue_.folder.saved_replays(); !replays.empty(); replays.pop_back()) {
      attempt(replays.back(), [&] {
        if (std::optional<Found> match = read_unfinished(replays.back(), places_taken))
          places_taken += places_for(found.emplace_front(std::move(*match)).setup.rules);
      });
    }
    for (Found& match : found) {
      const std::filesystem::path replay = match.replay.file.path();
      attempt(replay, [&] {
        keep(std::make_unique<HostedMatch>(venue_, taken_, match.saved.label, std::move(match.setup),
                                           std::move(match.replay), match.saved.seats));
      });
    }
  }

  std::optional<Found> read_unfinished(const std::filesystem::path& replay, size_t places_taken) {
    if (!std::filesystem::exists(replay)) {
      venue_.folder.forget(replay);
      return {};
    }
    std::optional<LockedFile> file = LockedFile::open(replay);
    if (!file || !venue_.folder.has_saved(replay)) return {};  // Another server has it, or has just finished it.
    SavedMatch saved = venue_.folder.load(replay);
    if (!still_serves(options_.listen.port, saved.port) &&
        !still_serves(options_.listen.websocket_port, saved.websocket_port)) {
      throw Error(
          ErrorCode::InvalidState, "",
          "its players look for it on port " + std::to_string(saved.port != 0 ? saved.port : saved.websocket_port));
    }
    MatchSetup setup = set_up(saved.label, places_taken);
    ResumePoint point = resume_match(setup.world, *setup.game, ReplayReader{replay}, setup.rules.game_version);
    if (!point.complete) return Found{std::move(saved), std::move(setup), {std::move(*file), std::move(point)}};
    venue_.folder.forget(replay);
    return {};
  }

  Match& keep(std::unique_ptr<HostedMatch> match) {
    ++taken_;
    HostedMatch& kept = *matches_.emplace_back(std::move(match));
    scheduler_.add();
    gateway_.add(kept);
    gateway_.expect_players(places());
    return kept;
  }

  void remove_ended() {
    for (size_t index = matches_.size(); index-- > 0;) {
      if (!matches_[index]->over()) continue;
      gateway_.remove(*matches_[index]);
      scheduler_.remove(index);
      matches_.erase(matches_.begin() + static_cast<ptrdiff_t>(index));
    }
  }

  [[nodiscard]] size_t places() const {
    size_t count = 0;
    for (const auto& match : matches_) count += match->over() ? 0 : match->places();
    return count;
  }

  void warn(std::string text) {
    venue_.events.push_back({.kind = ServerEvent::Kind::Warning, .notice = {.text = std::move(text)}});
  }

  ServerOptions options_;
  Venue venue_;
  Gateway gateway_;
  Scheduler scheduler_;
  std::vector<std::unique_ptr<HostedMatch>> matches_;
  std::vector<ServerEvent> reported_;
  Stopwatch stopwatch_;
  std::chrono::steady_clock::time_point round_start_;
  uint64_t taken_ = 0;
  bool behind_ = false;  ///< Ticks were left over for lack of time.
};

Server::Server(ServerOptions options) : impl_(std::make_unique<Impl>(std::move(options))) {}
Server::Server(Server&& other) noexcept = default;
Server& Server::operator=(Server&& other) noexcept = default;
Server::~Server() = default;

Match& Server::add_match(const std::string& label) { return impl_->add_match(label); }
std::span<const ServerEvent> Server::update(std::chrono::milliseconds wait) { return impl_->update(wait); }
const ListenInfo& Server::info() const { return impl_->gateway_.info(); }

std::vector<Match*> Server::matches() {
  std::vector<Match*> in_play;
  for (const auto& match : impl_->matches_) {
    if (!match->over()) in_play.push_back(match.get());
  }
  return in_play;
}

bool Server::busy() const {
  return impl_->gateway_.delivering() || !std::ranges::all_of(impl_->matches_, &HostedMatch::over);
}

}  // namespace fixstep::net
