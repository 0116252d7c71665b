#include "lockstep/connections.hpp"

#include <utility>

#include "geometry3d/surface_facts.hpp"
#include "lockstep/desync.hpp"
#include "world/engine.hpp"

namespace fixstep::detail::lockstep {
namespace {

constexpr uint32_t spectator_welcomes_per_second = 4;

}  // namespace

Connections::Connections(const World& world, const Referee& referee, LockstepOptions& options)
    : roster(options),
      world_(world),
      referee_(referee),
      options_(options),
      spectator_welcomes_(spectator_welcomes_per_second, options.max_spectators + spectator_welcomes_per_second) {
  spectator_welcomes_.fill();
  measure_state(save_snapshot(world));
}

Peer* Connections::admit(uint32_t connection, const Hello& hello) {
  Peer& peer = roster.claim(hello);
  if (hello.spectate && !spectator_welcomes_.take()) {
    dismiss(connection, Goodbye{"too many spectators are joining", true});
    return nullptr;
  }
  // Most likely the player has reconnected before the old connection timed out.
  if (peer.connected()) drop(peer, "another connection claimed the seat", false);
  const bool returning = peer.epoch != 0 && !hello.token.empty();
  notify(LockstepNotice::Kind::Joined, peer.player, hello.spectate ? "a spectator" : returning ? "again" : "");
  peer.connection = connection;
  peer.link = {};
  peer.messages.fill();
  return &peer;
}

std::optional<std::string> Connections::judge(Peer& peer, Dump dump) {
  Desync desync{.tick = dump.tick};
  if (peer.player) {
    std::optional<Dump> expected = std::exchange(peer.expected, {});
    if (!expected || expected->tick != dump.tick) expected = referee_.dump(dump.tick);
    desync = diagnose(std::move(expected), std::move(dump));
  }
  std::string verdict = to_string(desync);
  notices.push_back({LockstepNotice::Kind::Desync, desync.tick, peer.player, verdict, std::move(desync)});
  if (++peer.desyncs <= options_.max_recoveries && (peer.player || spectator_welcomes_.take())) return verdict;
  drop(peer, "out of step too often; " + verdict, false);
  if (peer.player) peer.closed = "the seat fell out of step too often";
  return {};
}

void Connections::welcome(Peer& peer, uint32_t input_delay, std::string verdict) {
  peer.phase = Peer::Phase::Loading;
  peer.joined_at = peer.acknowledged = world_.tick();
  peer.frames = Outbox{world_.tick()};
  peer.awaited = {};
  peer.told.reset();
  peer.expected.reset();
  Welcome message{.epoch = ++peer.epoch,
                  .player = peer.player.value_or(no_seat),
                  .player_count = static_cast<uint32_t>(options_.seats.size()),
                  .input_delay = input_delay,
                  .max_prediction = options_.max_prediction,
                  .max_input_bytes = options_.max_input_bytes,
                  .timeout_ms = static_cast<uint32_t>(options_.timeout.count()),
                  .token = peer.player ? options_.seats[*peer.player].token : options_.spectator_token,
                  .verdict = std::move(verdict),
                  .snapshot = save_snapshot(world_),
                  .game_bytes = referee_.game_bytes(),
                  .turn_based = options_.turn_based};
  if (peer.player) message.bodies = options_.seats[*peer.player].bodies;
  measure_state(message.snapshot);
  send(peer, std::move(message));
}

Message Connections::read(Peer& peer, std::span<const uint8_t> bytes) const {
  if (!peer.messages.take()) refuse("too many messages");
  const size_t most = !peer.player ? envelope_bytes : starts_as_dump(bytes) ? max_message_bytes() : max_inputs_bytes();
  if (bytes.size() > most) refuse("the message is too long");
  Message message = decode_message(bytes);
  peer.silence = {};
  return message;
}

void Connections::send(const Peer& peer, const Message& message, bool reliable) {
  packets.push_back({peer.connection, encode_message(message), reliable});
}

void Connections::drop(Peer& peer, const std::string& reason, bool may_return) {
  notify(LockstepNotice::Kind::Dropped, peer.player, reason);
  dismiss(peer.connection, Goodbye{reason, may_return});
}

void Connections::dismiss(uint32_t connection, const Message& last_message) {
  if (Peer* peer = roster.at(connection)) peer->phase = Peer::Phase::Vacant;
  packets.push_back({connection, encode_message(last_message), true, true});
  dismissed_.push_back(connection);
  if (dismissed_.size() > 4 * max_players + options_.max_spectators) dismissed_.pop_front();
}

void Connections::closed(uint32_t connection) {
  std::erase(dismissed_, connection);
  if (Peer* peer = roster.at(connection)) {
    peer->phase = Peer::Phase::Vacant;
    notify(LockstepNotice::Kind::Dropped, peer->player, "the connection closed");
  }
}

void Connections::notify(LockstepNotice::Kind kind, Setting<uint32_t> player, std::string text) {
  notices.push_back({kind, world_.tick(), player, std::move(text)});
}

bool Connections::was_dismissed(uint32_t connection) const {
  return std::find(dismissed_.begin(), dismissed_.end(), connection) != dismissed_.end();
}

size_t Connections::max_inputs_bytes() const {
  return std::max<size_t>(batch_bytes, options_.max_input_bytes) + envelope_bytes;
}

// A dump may be a few times the size of the host's own state, which grows as bodies come to touch.
void Connections::measure_state(const Bytes& snapshot) {
  max_dump_bytes_ = 4 * (snapshot.size() + referee_.game_bytes().size());
}

size_t Connections::max_message_bytes() const {
  // The world may have gained a mesh since it was measured. A number of one takes at most 8 bytes.
  const uint64_t numbers = std::min<uint64_t>(engine_of(world_).surfaces.numbers(), limits::surface_numbers);
  return max_inputs_bytes() + max_dump_bytes_ + 8 * static_cast<size_t>(numbers) + size_t{512} * world_.body_count() +
         2 * referee_.game_bytes().size();
}

}  // namespace fixstep::detail::lockstep
