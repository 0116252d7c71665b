#include "lockstep/roster.hpp"

#include <algorithm>

#include "lockstep/options.hpp"
#include "lockstep/token.hpp"

namespace fixstep::detail::lockstep {
namespace {

void require_same(const char* what, uint64_t players, uint64_t hosts) {
  if (players == hosts) return;
  refuse(std::string{what} + " " + std::to_string(players) + " cannot play with the host's " + std::to_string(hosts));
}

}  // namespace

void refuse(const std::string& cause) { throw Error(ErrorCode::InvalidValue, "", cause); }

Hello read_hello(std::span<const uint8_t> bytes) {
  if (bytes.size() > max_token_bytes + envelope_bytes) refuse("the message is too long");
  Message message = decode_message(bytes);
  if (!std::holds_alternative<Hello>(message)) refuse("the first message must ask for a seat");
  return std::get<Hello>(std::move(message));
}

Roster::Roster(LockstepOptions& options) : options_(options), peers_(options.seats.size() + options.max_spectators) {
  for (uint32_t player = 0; player < options.seats.size(); ++player) peers_[player].player = player;
}

Peer& Roster::seat(uint32_t player) {
  if (player >= options_.seats.size()) throw Error(ErrorCode::OutOfRange, "player", "there is no such seat");
  return peers_[player];
}

Peer* Roster::at(uint32_t connection) {
  for (Peer& peer : peers_) {
    if (peer.connected() && peer.connection == connection) return &peer;
  }
  return nullptr;
}

Peer* Roster::place_for(const Hello& hello) {
  if (hello.spectate) {
    if (!same_token(hello.token, options_.spectator_token)) return nullptr;
    for (Peer& peer : spectators()) {
      if (!peer.connected()) return &peer;
    }
    return nullptr;
  }
  if (hello.token.empty()) return open_seat();
  for (Peer& peer : seats()) {
    if (same_token(hello.token, options_.seats[*peer.player].token)) return &peer;
  }
  return nullptr;
}

// Seats that nobody has had go first, so that a player who left before the start has the longest time to return.
Peer* Roster::open_seat() {
  if (!options_.open_seats) return nullptr;
  Peer* left_behind = nullptr;
  for (Peer& peer : seats()) {
    if (peer.reserved || peer.connected()) continue;
    if (peer.epoch == 0) return &peer;
    if (left_behind == nullptr) left_behind = &peer;
  }
  return left_behind;
}

Peer& Roster::claim(const Hello& hello) {
  require_same("protocol", hello.protocol, protocol_version);
  require_same("simulation", hello.simulation, simulation_number);
  require_same("game version", hello.game_version, options_.game_version);
  Peer* peer = place_for(hello);
  if (peer == nullptr && hello.spectate) {
    refuse(same_token(hello.token, options_.spectator_token) ? "there is no room for a spectator"
                                                             : "this is not the spectators' token");
  }
  if (peer == nullptr)
    refuse(hello.token.empty() ? "there is no open seat: a token is needed" : "no seat has this token");
  if (hello.spectate) {
    peer->desyncs = 0;
  } else if (peer->epoch == 0) {
    peer->reserved = !hello.token.empty();
  } else if (hello.token.empty()) {
    // The seat's last player knows its token, and could use it to push the new player out.
    change_token(*peer->player, random_token());
    peer->reserved = false;
  }
  if (!peer->closed.empty()) refuse(peer->closed);
  return *peer;
}

void Roster::change_token(uint32_t player, const std::string& token) {
  Peer& peer = seat(player);
  if (token.size() > max_token_bytes) throw Error(ErrorCode::LimitExceeded, "token", "is longer than 128 bytes");
  if (token == options_.spectator_token || place_for({.token = token}) != nullptr)
    throw Error(ErrorCode::Duplicate, "token", "is in use");
  options_.seats[player].token = token;
  peer.reserved = true;
  peer.desyncs = 0;
  peer.awaited_back = false;
  peer.closed.clear();
}

void Roster::save(SavedSeats& saved) const {
  saved.spectator_token = options_.spectator_token;
  saved.seats.resize(options_.seats.size());
  for (size_t player = 0; player < saved.seats.size(); ++player) {
    const Peer& peer = peers_[player];
    // The player may play a tick at any moment, and the host be killed before it has saved the seats again.
    saved.seats[player] = {.token = options_.seats[player].token,
                           .closed = peer.closed,
                           .given_out = peer.epoch != 0,
                           .reserved = peer.reserved || (saved.started && peer.epoch != 0),
                           .connected = peer.connected() || peer.awaited_back};
  }
}

void Roster::load(const SavedSeats& saved) {
  if (std::ranges::any_of(peers_, [](const Peer& peer) { return peer.epoch != 0; }))
    throw Error(ErrorCode::InvalidState, "seats", "can be loaded only before any is given out");
  if (saved.seats.size() != options_.seats.size()) {
    throw Error(
        ErrorCode::InvalidValue, "seats",
        std::to_string(saved.seats.size()) + " were saved, and the match has " + std::to_string(options_.seats.size()));
  }
  // A match that anyone could watch may go on where a token is needed.
  LockstepOptions tokens{.spectator_token = saved.spectator_token.empty() ? options_.spectator_token
                                                                          : std::string{saved.spectator_token}};
  for (const SavedSeat& seat : saved.seats) tokens.seats.push_back({std::string{seat.token}});
  check_options(tokens);

  options_.spectator_token = tokens.spectator_token;
  for (size_t player = 0; player < saved.seats.size(); ++player) {
    const SavedSeat& seat = saved.seats[player];
    Peer& peer = peers_[player];
    options_.seats[player].token = seat.token;
    peer.closed = seat.closed;
    peer.epoch = seat.given_out ? 1 : 0;
    peer.reserved = seat.reserved;
    peer.awaited_back = saved.started && seat.connected;
  }
}

}  // namespace fixstep::detail::lockstep
