#include "net/server.hpp"

#include <algorithm>
#include <list>

#include "net/match.hpp"

namespace fixstep::net {
namespace {

constexpr milliseconds server_poll_wait{2};
/// How long the server stays for its last messages to be acknowledged.
constexpr milliseconds server_farewell{10'000};
constexpr uint32_t max_seats = 2000;

class Server {
 public:
  // Players who come back hold two connections for a while, and strangers hold some until they are refused.
  Server(const Scene& scene, const ServerOptions& options, const Reporter& reporter)
      : options_(options), endpoint_(options.address, size_t{2} * options.players * options.matches + 64) {
    for (uint32_t number = 0; number < options.matches; ++number)
      matches_.emplace_back(number, scene, options, reporter);
    for (const Match& match : matches_) match.announce_seats();
    if (options.on_listening) options.on_listening(endpoint_.port());
  }

  bool run(const std::function<bool()>& stopping) {
    Lap lap;
    while (!std::all_of(matches_.begin(), matches_.end(), [](Match& match) { return match.host().finished(); })) {
      limit_messages();
      for (const Arrival& arrival : endpoint_.poll(server_poll_wait)) route(arrival);
      const milliseconds elapsed = lap();
      expire_connections(elapsed);
      for (Match& match : matches_) {
        if (stopping()) match.host().finish();
        match.update(elapsed);
        deliver(match);
      }
    }
    for (milliseconds waited{}; waited < server_farewell && !leaving_.empty(); waited += lap()) {
      endpoint_.poll(server_poll_wait);
      expire_connections({});
    }
    for (const Match& match : matches_) {
      if (!match.write_failure().empty()) throw Error(ErrorCode::Io, "", match.write_failure());
    }
    return std::all_of(matches_.begin(), matches_.end(), [](const Match& match) { return match.in_step(); });
  }

 private:
  /// Twice the hosts' own limit, so that most messages that are too long get an answer.
  void limit_messages() {
    size_t longest = 0;
    for (Match& match : matches_) longest = std::max(longest, match.host().max_message_bytes());
    endpoint_.limit_messages(2 * longest);
  }

  void route(const Arrival& arrival) {
    const auto route = routes_.find(arrival.connection);
    if (arrival.kind == Arrival::Kind::Opened) {
      strangers_[arrival.connection] = {};
    } else if (route != routes_.end() && arrival.kind == Arrival::Kind::Closed) {
      route->second->host().disconnect(arrival.connection);
      routes_.erase(route);
    } else if (route != routes_.end()) {
      route->second->host().receive(arrival.connection, arrival.bytes);
    } else if (arrival.kind == Arrival::Kind::Message && !dismissed_.contains(arrival.connection)) {
      strangers_.erase(arrival.connection);
      Match& match = match_for(arrival.bytes);
      routes_[arrival.connection] = &match;
      match.host().receive(arrival.connection, arrival.bytes);
    }
  }

  /// A message that no match expects goes to the first, whose host says what is wrong with it.
  Match& match_for(std::span<const uint8_t> message) {
    const auto found =
        std::find_if(matches_.begin(), matches_.end(), [&](Match& m) { return m.host().expects(message); });
    return found == matches_.end() ? matches_.front() : *found;
  }

  void deliver(Match& match) {
    for (const Packet& packet : match.host().take_packets()) {
      endpoint_.send(packet);
      if (!packet.last) continue;
      match.host().disconnect(packet.connection);
      routes_.erase(packet.connection);
      dismissed_[packet.connection] = {};
      if (match.host().finished()) leaving_.push_back(packet.connection);
    }
  }

  /// A connection without a seat may not hold its place for long.
  void expire_connections(milliseconds elapsed) {
    const auto expire = [&](std::map<uint32_t, milliseconds>& ages, milliseconds limit) {
      for (auto entry = ages.begin(); entry != ages.end();) {
        entry->second += std::min(elapsed, limit / 4);
        const bool expired = entry->second > limit;
        if (expired) endpoint_.cut(entry->first);
        entry = expired ? ages.erase(entry) : std::next(entry);
      }
    };
    expire(strangers_, std::max(options_.rules.timeout, server_farewell));
    expire(dismissed_, server_farewell);
    std::erase_if(leaving_, [&](uint32_t connection) { return !endpoint_.delivering(connection); });
  }

  const ServerOptions& options_;
  Endpoint endpoint_;
  std::list<Match> matches_;
  std::map<uint32_t, Match*> routes_;
  std::map<uint32_t, milliseconds> strangers_;  ///< By connection: how long it has said nothing.
  std::map<uint32_t, milliseconds> dismissed_;  ///< How long ago it was told to go.
  std::vector<uint32_t> leaving_;               ///< Those that were there as their match ended.
};

}  // namespace

bool serve_matches(const Scene& scene, const ServerOptions& options, const Reporter& reporter,
                   const std::function<bool()>& stopping) {
  if (options.players == 0 || options.matches == 0 || uint64_t{options.players} * options.matches > max_seats) {
    throw Error(ErrorCode::OutOfRange, "", "a server has from 1 to " + std::to_string(max_seats) + " seats in all");
  }
  return Server{scene, options, reporter}.run(stopping);
}

}  // namespace fixstep::net
