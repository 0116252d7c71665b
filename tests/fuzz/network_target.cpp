#include <iostream>
#include <sstream>

#include "fixstep/game_state.hpp"
#include "fixstep/lockstep_host.hpp"
#include "fuzz/fuzz.hpp"
#include "io/binary/codec.hpp"
#include "io/json/json_document.hpp"
#include "lockstep/protocol.hpp"
#include "net/bot.hpp"
#include "net/report.hpp"

// An input is a transcript: all that happens to one side of a match. No socket is opened.
namespace fixstep::fuzz {

enum class Cue : uint8_t { Receive, Tick, Silence, Close, Pause, Kick, HandOver, Delay, Order };

struct Happening {
  Cue cue = Cue::Receive;
  uint8_t connection = 0;
  Bytes message;
};

struct Rules {
  bool for_host = false;
  bool open_seats = false;
  bool permit_all = false;
  uint8_t input_delay = 0;
  uint8_t max_prediction = 0;
  bool turn_based = false;
  bool for_spectator = false;
};

struct Transcript {
  Rules rules;
  std::vector<Happening> happenings;
};

}  // namespace fixstep::fuzz

namespace fixstep::detail {

FIXSTEP_ENUM(fuzz::Cue, "receive", "tick", "silence", "close", "pause", "kick", "hand_over", "delay", "order");
FIXSTEP_RECORD(fuzz::Happening, "happening", FIXSTEP_FIELD(cue), FIXSTEP_FIELD(connection), FIXSTEP_FIELD(message));
FIXSTEP_RECORD(fuzz::Rules, "rules", FIXSTEP_FIELD(for_host), FIXSTEP_FIELD(open_seats), FIXSTEP_FIELD(permit_all),
               FIXSTEP_FIELD(input_delay), FIXSTEP_FIELD(max_prediction), FIXSTEP_FIELD(turn_based),
               FIXSTEP_FIELD(for_spectator));
FIXSTEP_RECORD(fuzz::Transcript, "transcript", FIXSTEP_FIELD(rules), FIXSTEP_FIELD(happenings));

}  // namespace fixstep::detail

namespace fixstep::fuzz {
namespace {

using std::chrono::milliseconds;

constexpr uint64_t match_ticks = 6;
constexpr milliseconds tick_length{30};
constexpr milliseconds timeout{250};

struct TooCostly {};

struct Score : LockstepGame {
  struct State {
    uint8_t points = 0;
    std::vector<std::string> names{"a"};
    static void fields(auto& io, auto& self) {
      io.field("points", self.points);
      io.field("names", self.names);
    }
  } state;

  void before_step(World& world, const TickInputs& /*inputs*/) override {
    if (!affordable(world)) throw TooCostly{};
  }
  void after_step(const World& world) override { state.points += static_cast<uint8_t>(world.events().size()); }
  void save(Bytes& bytes) const override { save_state(state, bytes); }
  void load(std::span<const uint8_t> bytes) override { load_state(bytes, state); }
  [[nodiscard]] bool is_at_rest(const World& world) const override { return world.tick() % 2 == 0; }
};

World small_world() {
  World world;
  world.add({.name = "player0", .position = {-1, 0}, .velocity = {9, 0}, .shape = Circle{1}, .restitution = 1});
  world.add({.name = "player1", .key = 7, .position = {1, 0}, .shape = Box{1, 1}});
  return world;
}

LockstepOptions options_for(const Rules& rules, const World& world) {
  const std::vector<std::vector<BodyId>> dealt = net::deal_bodies(world, 2);
  LockstepOptions options{.seats = {{"a", dealt[0]}, {"b", dealt[1]}},
                          .open_seats = rules.open_seats,
                          .players_to_start = 1,
                          .input_delay = rules.input_delay,
                          .max_prediction = rules.max_prediction % 8U,
                          .last_tick = world.tick() + match_ticks,
                          .timeout = timeout,
                          .input_deadline = tick_length,
                          .max_spectators = 1,
                          .turn_based = rules.turn_based};
  if (rules.turn_based) options.turn_timeout = timeout;
  if (rules.permit_all) options.permit = [](const World&, uint32_t, const Command&) { return true; };
  options.director = [](World& directed) {
    if (directed.tick() % 4 == 3) directed.schedule(directed.tick() + 1, SetGravity{{0, -1}});
  };
  return options;
}

/// The server's and the client's reports hold the other side's text, and must stay one line of JSON each.
void report(const std::vector<LockstepNotice>& notices) {
  for (const LockstepNotice& notice : notices) {
    std::stringbuf printed;
    std::streambuf* const console = std::cout.rdbuf(&printed);
    net::Reporter{}.notice(notice, {});
    std::cout.rdbuf(console);
    const std::string line = printed.str();
    require(line.find('\n') == line.size() - 1, "a notice is one line");
    detail::json::Document{"notice"}.parse(line);
  }
}

/// What a side sends must decode, whatever it was told.
std::vector<Packet> checked(std::vector<Packet> packets) {
  for (const Packet& packet : packets) detail::lockstep::decode_message(packet.bytes);
  return packets;
}

struct HostSide {
  HostSide(const Rules& rules, World start) : world(std::move(start)), host(world, game, options_for(rules, world)) {}

  std::vector<Packet> take(const Happening& next) {
    if (next.cue == Cue::Receive) {
      (void)host.expects(next.message);
      host.receive(next.connection, next.message);
    }
    if (next.cue == Cue::Tick) host.update(tick_length);
    for (int part = 0; next.cue == Cue::Silence && part < 5; ++part) host.update(timeout);
    if (next.cue == Cue::Close) host.disconnect(next.connection);
    if (next.cue == Cue::Pause) host.paused() ? host.resume() : host.pause();
    if (next.cue == Cue::Kick) host.kick(next.connection % 2U, "out");
    if (next.cue == Cue::HandOver) host.hand_over(next.connection % 2U, "token" + std::to_string(++handovers));
    if (next.cue == Cue::Delay) host.set_input_delay(next.connection % 2U, next.connection / 2U);
    if (next.cue == Cue::Order && ++orders < 100) host.send_order(Bytes{next.connection});
    report(host.take_notices());
    return checked(host.take_packets());
  }

  World world;
  Score game;
  LockstepHost host;
  int handovers = 0;
  int orders = 0;
};

struct PlayerSide {
  explicit PlayerSide(const std::string& token, bool spectate = false)
      : session(world, game, {.token = token, .spectate = spectate}) {}

  std::vector<Packet> take(const Happening& next) {
    if (next.cue == Cue::Receive) session.receive(next.message);
    if (next.cue == Cue::Tick) advance();
    for (int part = 0; next.cue == Cue::Silence && part < 5; ++part) session.update(timeout);
    if (next.cue == Cue::Close) session.reconnect();
    report(session.take_notices());
    return checked(session.take_packets());
  }

  void advance() {
    PlayerInput input = bot(world, session.own_bodies(), session.input_tick());
    input.bytes = {static_cast<uint8_t>(session.input_tick() / 3)};
    if (session.input_tick() % 2 == 0 && !session.own_bodies().empty()) {
      input.commands.emplace_back(ApplyImpulse{session.own_bodies()[0], {1, 2}});
    }
    if (session.input_tick() % 5 == 4) input.commands.emplace_back(AddBody{{.shape = Circle{1}}});
    if (session.input_tick() % 3 == 0) input.orders = {{1}};
    require(session.ticks_due(tick_length) <= 1000, "the ticks that are due are bounded");
    try {
      session.advance(input);
    } catch (const Error& error) {
      require(error.field() == "input", std::string("only an input that is too long is refused: ") + error.what());
    }
    session.update(tick_length);
  }

  World world;
  Score game;
  LockstepSession session;
  net::Bot bot = net::seeded_bot(1, 5);
};

template <class Side>
void play(Side& side, const Transcript& transcript) {
  try {
    for (const Happening& next : transcript.happenings) side.take(next);
    net::deal_bodies(side.world, 2);
    exercise(side.world);
  } catch (const TooCostly&) {  // NOLINT(bugprone-empty-catch): the input is passed over.
  }
}

/// Two honest sessions. At `slip` the first falls out of step, the second comes back, and the host pauses for a moment.
std::array<Transcript, 2> record_match(const Rules& rules, World start, int slip) {
  HostSide host{rules, std::move(start)};
  std::array<PlayerSide, 2> players{PlayerSide{rules.open_seats || rules.for_spectator ? "" : "a", rules.for_spectator},
                                    PlayerSide{"b"}};
  std::array<Transcript, 2> heard{{{rules}, {rules}}};
  heard[1].rules.for_host = true;
  std::array<std::vector<Packet>, 2> outgoing;
  const auto tell_player = [&](size_t seat, const Happening& next) {
    if (seat == 0) heard[0].happenings.push_back(next);
    for (Packet& packet : players[seat].take(next)) outgoing[seat].push_back(std::move(packet));
  };
  std::array<uint8_t, 2> connections{0, 1};
  const auto tell_host = [&](const Happening& next) {
    heard[1].happenings.push_back(next);
    for (const Packet& packet : host.take(next)) {
      const size_t seat = packet.connection % 2;
      if (packet.connection == connections[seat]) tell_player(seat, {Cue::Receive, 0, packet.bytes});
    }
  };
  for (int round = 0; round < 60 && players[0].session.status() < LockstepSession::Status::Finished; ++round) {
    if (round == slip) players[0].world.apply(SetGravity{{1, 0}});
    if (round == slip) {
      tell_player(1, {Cue::Close});
      connections[1] = 3;
      tell_host({Cue::Delay, 4});
      tell_host({Cue::Order});
    }
    if (round == slip || round == slip + 2) tell_host({Cue::Pause});
    for (const uint8_t seat : {uint8_t{0}, uint8_t{1}}) {
      tell_player(seat, {Cue::Tick});
      for (const Packet& packet : std::exchange(outgoing[seat], {}))
        tell_host({Cue::Receive, connections[seat], packet.bytes});
    }
    tell_host({Cue::Tick});
  }
  require(host.host.finished(), "a seed's match comes to its end");
  return heard;
}

}  // namespace

void fuzz_network(const Bytes& input) {
  Transcript transcript;
  try {
    detail::decode(input, transcript);
  } catch (const Error&) {
    transcript = {{.for_host = input.size() % 2 == 0}, {{Cue::Receive, 0, input}}};
  }
  if (transcript.rules.for_host) {
    HostSide side{transcript.rules, small_world()};
    play(side, transcript);
  } else {
    PlayerSide side{"a", transcript.rules.for_spectator};
    play(side, transcript);
  }
}

Bytes mutate_network(const Bytes& input, Random& random) {
  Transcript transcript;
  detail::decode(input, transcript);
  std::vector<Bytes*> messages;
  for (Happening& each : transcript.happenings) {
    if (each.cue == Cue::Receive) messages.push_back(&each.message);
  }
  const bool whole = messages.empty() || one_in(random, 4);
  mutate_value(whole ? detail::ref_to(transcript) : detail::ref_to(*messages[pick(random, messages.size())]), random);
  return detail::encode(transcript);
}

std::vector<Bytes> record_matches(const World* world) {
  if (world != nullptr) {
    const Rules rules{.permit_all = true, .input_delay = 1, .max_prediction = 2};
    return {detail::encode(record_match(rules, world->clone(), 99)[0])};
  }
  std::vector<Bytes> seeds;
  for (const Rules& rules : {Rules{}, Rules{.open_seats = true, .input_delay = 2},
                             Rules{.permit_all = true, .input_delay = 1, .max_prediction = 3},
                             Rules{.turn_based = true}, Rules{.for_spectator = true}}) {
    for (const int slip : {3, 99}) {
      for (const Transcript& side : record_match(rules, small_world(), slip)) seeds.push_back(detail::encode(side));
    }
  }
  return seeds;
}

}  // namespace fixstep::fuzz
