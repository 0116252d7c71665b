// Plays a match of rink.hpp, with a bot in place of a keyboard, or watches it.
// usage: example_online_player ADDRESS TOKEN [watch]
#include <fixstep/net_client.hpp>
#include <iostream>
#include <utility>

#include "rink.hpp"

using namespace fixstep;
using namespace std::chrono_literals;

namespace {

/// Skates at the puck.
uint8_t read_buttons(const World& world, uint32_t seat) {
  const BodyId skater = world.find_by_key(uint64_t{seat} + 1);
  if (!skater) return 0;
  const Vec2 way = world.state(world.find_by_key(Rink::puck_key)).position - world.state(skater).position;
  return static_cast<uint8_t>((way.x > 0 ? 1 : 0) | (way.y > 0 ? 2 : 0));
}

void play(const std::string& address, const std::string& token, bool watch) {
  World world;
  Rink game;
  LockstepSession session{world, game, {.token = token, .spectate = watch}};
  net::Client client{session, {.address = address, .patience = 60s}};

  for (auto before = std::chrono::steady_clock::now(); !client.done();) {
    client.receive(2ms);  // A game that draws frames would not wait here.
    const auto now = std::chrono::steady_clock::now();
    const ElapsedTime elapsed = now - std::exchange(before, now);
    for (uint32_t due = session.ticks_due(elapsed); due > 0; --due)
      session.advance({.bytes = {read_buttons(world, session.player())}});
    session.update(elapsed);
    client.send();
    for (const LockstepNotice& notice : session.take_notices()) std::cerr << notice.tick << ' ' << notice.text << '\n';
  }

  if (session.status() != LockstepSession::Status::Finished)
    throw std::runtime_error(client.status() == net::ClientStatus::Failed ? client.reason() : session.reason());
  std::cout << "hash " << world.hash() << "\ntouches";
  for (const int64_t touches : game.state.touches) std::cout << ' ' << touches;
  std::cout << "\nrollbacks " << session.rollbacks() << '\n';
}

}  // namespace

int main(int count, char** words) {
  try {
    if (count != 3 && count != 4) throw std::runtime_error("give the server's address and a token");
    play(words[1], words[2], count == 4);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
