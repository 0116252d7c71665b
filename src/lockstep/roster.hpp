#pragma once

#include "fixstep/lockstep_host.hpp"
#include "lockstep/peer.hpp"
#include "lockstep/saved_seats.hpp"

namespace fixstep::detail::lockstep {

/// Throws the Error that turns a connection away.
[[noreturn]] void refuse(const std::string& cause);
/// Throws Error unless the bytes are a Hello.
Hello read_hello(std::span<const uint8_t> bytes);

/// A match's seats and its places for spectators, and who may have each.
class Roster {
 public:
  /// The options must be checked already, and must outlive it. It changes the seats' tokens in them.
  explicit Roster(LockstepOptions& options);

  /// The seats in order, and then the places for spectators.
  [[nodiscard]] std::span<Peer> all() { return peers_; }
  [[nodiscard]] std::span<Peer> seats() { return all().first(options_.seats.size()); }
  [[nodiscard]] std::span<Peer> spectators() { return all().subspan(options_.seats.size()); }
  /// Throws Error if there is no such seat.
  [[nodiscard]] Peer& seat(uint32_t player);
  /// These two give null if there is none.
  [[nodiscard]] Peer* at(uint32_t connection);
  [[nodiscard]] Peer* place_for(const Hello& hello);

  /// Gives a newcomer its place, which may still have an older connection. Throws Error, saying why, if it has none.
  Peer& claim(const Hello& hello);
  /// Keeps a seat for the holder of a new token. Throws Error for a token that is too long or in use.
  void change_token(uint32_t player, const std::string& token);

  /// Fills in all of `saved` but the input delays and its own two flags, of which `started` must be set already.
  void save(SavedSeats& saved) const;
  /// Throws Error, and changes nothing, if the seats are not this match's or someone has joined.
  void load(const SavedSeats& saved);

 private:
  [[nodiscard]] Peer* open_seat();

  LockstepOptions& options_;
  std::vector<Peer> peers_;
};

}  // namespace fixstep::detail::lockstep
