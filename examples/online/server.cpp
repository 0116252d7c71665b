// Hosts a match of rink.hpp for three players. Kill it and start it again, and the match goes on.
// usage: example_online_server UDP_PORT WEBSOCKET_PORT [CERTIFICATE PRIVATE_KEY]
#include <fixstep/net_server.hpp>
#include <iostream>

#include "rink.hpp"

using namespace fixstep;

namespace {

std::optional<net::MatchSetup> set_up(const std::string& /*label*/) {
  return net::MatchSetup{.world = Rink::make_world(),
                         .game = std::make_unique<Rink>(),
                         .rules = {.seats = {{}, {}, {}}, .max_prediction = 16, .last_tick = 600, .max_spectators = 4}};
}

void serve(const net::ListenOptions& listen) {
  net::Server server{{.listen = listen, .setup = set_up}};
  if (!server.busy()) server.add_match();  // It found none to resume.

  LockstepHost& host = server.matches().front()->host();
  for (const uint32_t seat : {0U, 1U, 2U, no_seat}) std::cout << "token " << host.token(seat) << '\n';
  std::cout << "ports " << *server.info().port << ' ' << *server.info().websocket_port << std::endl;

  while (server.busy()) {
    for (const net::ServerEvent& event : server.update()) {
      if (!event.notice.text.empty()) std::cerr << event.notice.text << '\n';
      if (event.kind == net::ServerEvent::Kind::Notice && event.notice.kind == LockstepNotice::Kind::Finished)
        std::cout << "hash " << event.match->world().hash() << std::endl;
    }
  }
}

}  // namespace

int main(int count, char** words) {
  try {
    if (count != 3 && count != 5) throw std::runtime_error("give two ports, and perhaps a certificate and its key");
    serve({.port = static_cast<uint16_t>(std::stoi(words[1])),
           .websocket_port = static_cast<uint16_t>(std::stoi(words[2])),
           .certificate = count == 5 ? words[3] : "",
           .private_key = count == 5 ? words[4] : "",
           .max_players = 7});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
