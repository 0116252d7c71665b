#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/subcommand.hpp"
#include "fixstep/decimal.hpp"
#include "net/bot.hpp"
#include "net/server_log.hpp"
#include "net/speed_limit.hpp"

namespace fixstep::cli {
namespace {

struct ServeOptions {
  std::string scene;
  std::string listen = "127.0.0.1";
  std::string folder = "matches";
  std::string max_speed;
  std::string certificate;
  std::string private_key;
  std::vector<std::string> origins;
  std::optional<uint64_t> websocket_port;
  std::optional<uint64_t> max_commands = 16;
  std::optional<uint64_t> players = 2;
  std::optional<uint64_t> players_to_start;
  std::optional<uint64_t> matches = 1;
  std::optional<uint64_t> port = 7777;
  std::optional<uint64_t> ticks;
  std::optional<uint64_t> input_delay = 3;
  std::optional<uint64_t> max_prediction = 8;
  std::optional<uint64_t> timeout = 5;
  std::optional<uint64_t> input_deadline = 200;
  std::optional<uint64_t> spectators = 0;
  bool open = false;
  bool tokens_only = false;
  bool behind_proxy = false;
  bool compress = false;
  bool fresh = false;
  bool json = false;

  void declare(Arguments& arguments) {
    arguments.text("scene", "SCENE", scene, "The scene that each match starts from");
    arguments.number("--players", players, 1, 64, "Seats in each match (2)");
    arguments.number("--players-to-start", players_to_start, 1, 64, "Start once this many players are there (all)");
    arguments.number("--matches", matches, 1, 2000, "Matches to host side by side (1)");
    arguments.number("--port", port, 0, 65535, "The UDP port, or 0 for any that is free (7777)");
    arguments.number("--websocket-port", websocket_port, 0, 65535, "A TCP port for browsers, or 0 for any (none)");
    arguments.text("--certificate", "FILE", certificate, "With --private-key, in PEM form: makes it wss://");
    arguments.text("--private-key", "FILE", private_key, "The certificate's key");
    arguments.flag("--behind-proxy", behind_proxy, "A proxy does the WebSocket's TLS");
    arguments.texts("--origin", "SITE", origins, "The sites whose pages may connect (on loopback, this machine's)");
    arguments.text("--listen", "ADDRESS", listen, "The IPv4 address to listen on (127.0.0.1)");
    arguments.flag("--open", open, "Give unused seats to whoever asks (the default on loopback)");
    arguments.flag("--private", tokens_only, "Give a seat only for its token (the default elsewhere)");
    arguments.number("--ticks", ticks, 0, UINT64_MAX, "The length of a match (the scene's)");
    arguments.number("--input-delay", input_delay, 0, 256, "Input delay in ticks (3)");
    arguments.number("--max-prediction", max_prediction, 0, 256, "Ticks of prediction, or 0 for strict lockstep (8)");
    arguments.number("--input-deadline", input_deadline, 0, 60'000,
                     "Milliseconds until a late input is filled in (200)");
    arguments.number("--spectators", spectators, 0, 256, "How many may watch each match (0)");
    arguments.number("--timeout", timeout, 1, 86'400, "Seconds until a silent player is dropped (5)");
    arguments.text("--max-speed", "V", max_speed, "The highest speed that a player may give a body (from the scene)");
    arguments.number("--max-commands", max_commands, 1, 4096, "Players' commands for one body in one tick (16)");
    arguments.text("--folder", "DIR", folder, "Where replays and desync dumps go (matches)");
    arguments.flag("--compress", compress, "Write the replays with zstd");
    arguments.flag("--fresh", fresh, "Start new matches, though a killed server left some unfinished");
    arguments.flag("--json", json, "Print every event as a line of JSON");
  }
};

uint32_t narrow(const std::optional<uint64_t>& number) { return static_cast<uint32_t>(*number); }

Fixed max_speed(const ServeOptions& options, const Scene& scene) {
  if (options.max_speed.empty()) return net::default_max_speed(scene);
  const std::optional<Fixed> speed = try_parse_fixed(options.max_speed);
  if (!speed || *speed < 0) throw Error(ErrorCode::OutOfRange, "--max-speed", "must be a number, 0 or more");
  return *speed;
}

net::ListenOptions listen_options(const ServeOptions& options) {
  net::ListenOptions listen{.address = options.listen,
                            .port = static_cast<uint16_t>(*options.port),
                            .certificate = options.certificate,
                            .private_key = options.private_key,
                            .behind_proxy = options.behind_proxy,
                            .origins = options.origins,
                            .max_players = narrow((*options.players + *options.spectators) * *options.matches)};
  if (options.websocket_port) listen.websocket_port = static_cast<uint16_t>(*options.websocket_port);
  return listen;
}

net::MatchSetup set_up_match(const ServeOptions& options, const Scene& scene, Fixed speed_limit, bool loopback) {
  net::MatchSetup setup{
      .world = make_world(scene),
      .rules = {.open_seats = options.open || (loopback && !options.tokens_only),
                .players_to_start = narrow(options.players_to_start.value_or(*options.players)),
                .input_delay = narrow(options.input_delay),
                .max_prediction = narrow(options.max_prediction),
                .last_tick = options.ticks.value_or(scene.run().ticks),
                .timeout = std::chrono::seconds{*options.timeout},
                .director = [script = ScenePlayer{scene}](World& world) mutable { script.apply_due(world); },
                .max_speed = speed_limit,
                .max_commands_per_body = narrow(options.max_commands),
                .input_deadline = std::chrono::milliseconds{*options.input_deadline},
                .max_spectators = narrow(options.spectators)}};
  for (std::vector<BodyId>& bodies : net::deal_bodies(setup.world, narrow(options.players)))
    setup.rules.seats.push_back({.bodies = std::move(bodies)});
  return setup;
}

/// What a restart must have in common with a killed server, to take over its matches.
std::string label_of(const ServeOptions& options, const Scene& scene) {
  return "scene " + net::hex(make_world(scene).hash()) + ", " + std::to_string(*options.players) + " players, " +
         std::to_string(options.ticks.value_or(scene.run().ticks)) + " ticks";
}

int serve(const ServeOptions& options) {
  if (options.open && options.tokens_only) throw Error(ErrorCode::InvalidValue, "--open", "cannot go with --private");
  if (options.players_to_start > options.players)
    throw Error(ErrorCode::OutOfRange, "--players-to-start", "is more than --players");
  const Scene scene = read_scene(options.scene);
  const Fixed speed_limit = max_speed(options, scene);
  const std::string label = label_of(options, scene);
  const net::ListenOptions listen = listen_options(options);
  const bool loopback = net::is_loopback(listen);
  bool resuming = true;
  net::Server server{{.listen = listen,
                      .setup = [&](const std::string& wanted) -> std::optional<net::MatchSetup> {
                        if (resuming && options.fresh) throw Error(ErrorCode::InvalidState, "", "--fresh was given");
                        if (wanted != label)
                          throw Error(ErrorCode::InvalidValue, "",
                                      "it has " + wanted + ", and this server has " + label);
                        return set_up_match(options, scene, speed_limit, loopback);
                      },
                      .folder = options.folder,
                      .compress = options.compress}};
  resuming = false;
  const bool resumed = server.busy();
  for (uint64_t count = 0; !resumed && count < *options.matches; ++count) server.add_match(label);

  const net::Reporter reporter{options.json ? nullptr : log_info};
  net::ServerLog log{reporter, log_warning, narrow(options.players), *options.spectators > 0};
  catch_interrupts();
  for (net::Match* match : server.matches()) log.announce(*match, resumed);
  log.listening(options.listen, server.info(), speed_limit);
  while (server.busy()) {
    if (interrupted()) {
      for (net::Match* match : server.matches()) match->host().finish();
    }
    for (const net::ServerEvent& event : server.update()) log.report(event);
  }
  log.throw_if_any_failed();
  reporter.require_written();
  return interrupted() ? exit_interrupted : log.in_step() ? exit_ok : exit_differs;
}

const Subcommand serve_command{"serve", "Host lockstep matches over UDP and WebSocket, and record each", serve};

}  // namespace
}  // namespace fixstep::cli
