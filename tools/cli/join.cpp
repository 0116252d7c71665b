#include <cstdlib>

#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/subcommand.hpp"
#include "fixstep/decimal.hpp"
#include "net/bot_player.hpp"

namespace fixstep::cli {
namespace {

struct JoinOptions {
  std::string server;
  std::string token;
  std::string server_key;
  std::string trust;
  std::string script;
  std::string speed = "5";
  std::optional<uint64_t> seed = 1;
  std::optional<uint64_t> patience = 10;
  std::optional<uint64_t> corrupt_at;
  bool spectate = false;
  bool json = false;

  void declare(Arguments& arguments) {
    arguments.text("server", "ADDRESS", server, "Where `fixstep serve` listens: HOST:PORT, or wss://HOST:PORT");
    arguments.text("--token", "TOKEN", token, "The seat's token (FIXSTEP_TOKEN, or else an open seat)");
    arguments.text("--server-key", "KEY", server_key, "The key that a UDP server must prove (the one in the token)");
    arguments.text("--trust", "FILE", trust, "The certificates that vouch for a wss:// server (the system's)");
    arguments.flag("--spectate", spectate, "Watch the match, and take no seat");
    arguments.number("--seed", seed, 0, UINT64_MAX, "Seeds the bot (1)");
    arguments.text("--speed", "V", speed, "The bot's fastest flick (5)");
    arguments.text("--script", "SCENE", script, "Give this scene's commands instead of the bot's");
    arguments.number("--patience", patience, 1, 86'400, "Seconds to try to reach the server (10)");
    arguments.number("--corrupt-at", corrupt_at, 0, UINT64_MAX, "Go out of step on purpose at this tick");
    arguments.flag("--json", json, "Print every event as a line of JSON");
  }
};

net::Bot make_bot(const JoinOptions& options) {
  if (!options.script.empty()) return net::scripted_bot(read_scene(options.script));
  const std::optional<Fixed> speed = try_parse_fixed(options.speed);
  if (!speed || *speed < 0 || *speed > limits::speed) {
    throw Error(ErrorCode::OutOfRange, "--speed", "must be a number from 0 to " + to_string(limits::speed));
  }
  return net::seeded_bot(*options.seed, *speed);
}

int join(const JoinOptions& options) {
  net::BotPlayerOptions player{
      {options.server, options.server_key, options.trust, std::chrono::seconds{*options.patience}},
      {.token = options.token, .spectate = options.spectate},
      make_bot(options),
      options.corrupt_at};
  if (const char* token = std::getenv("FIXSTEP_TOKEN"); token != nullptr && options.token.empty())
    player.session.token = token;
  const net::Reporter reporter{options.json ? nullptr : log_info};
  const bool in_step = net::play_match(player, reporter);
  reporter.require_written();
  return in_step ? exit_ok : exit_differs;
}

const Subcommand join_command{"join", "Play a match on a server, with a seeded or scripted bot", join};

}  // namespace
}  // namespace fixstep::cli
