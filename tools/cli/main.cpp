#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <iostream>

#include "cli/command_line.hpp"
#include "cli/console.hpp"
#include "cli/subcommand.hpp"
#include "fixstep/world.hpp"

namespace fixstep::cli {
namespace {

void require_if_positional(CLI::Option* option) { option->required(option->get_positional()); }

std::string release() {
  return std::to_string(FIXSTEP_VERSION_MAJOR) + "." + std::to_string(FIXSTEP_VERSION_MINOR) + "." +
         std::to_string(FIXSTEP_VERSION_PATCH);
}

int dispatch(std::vector<std::string> words) {
  CLI::App app{"Plays, records and verifies deterministic 2D physics.", "fixstep"};
  app.set_version_flag("--version", "fixstep " + release() + ", simulation " + std::to_string(simulation_number));
  app.footer("Exit status: 0 all well, 1 a desync or a difference, 2 bad input or usage, 130 interrupted.");
  app.require_subcommand(0, 1);
  app.failure_message([](const CLI::App* /*app*/, const CLI::Error& error) {
    return printable(error.what()) + "\nRun with --help for more information.\n";
  });

  std::vector<Subcommand::Entry>& entries = Subcommand::all();
  std::sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
  bool quiet = false;
  for (const Subcommand::Entry& entry : entries) {
    Arguments arguments{*app.add_subcommand(entry.name, entry.help)};
    entry.declare(arguments);
    arguments.flag("-q,--quiet", quiet, "Log only warnings and errors, and show no progress");
  }
  try {
    std::reverse(words.begin(), words.end());  // CLI11 takes them from the back.
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? exit_ok : exit_bad_input;
  }

  set_quiet(quiet);
  for (const Subcommand::Entry& entry : entries) {
    if (app.got_subcommand(entry.name)) return entry.run();
  }
  std::cerr << app.help();
  return exit_bad_input;
}

}  // namespace

std::vector<Subcommand::Entry>& Subcommand::all() {
  static std::vector<Entry> entries;
  return entries;
}

std::optional<uint64_t> parse_count(std::string_view text) {
  uint64_t count = 0;
  const char* end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, count);
  if (result.ec != std::errc{} || result.ptr != end) return {};
  return count;
}

void Arguments::flag(const std::string& name, bool& out, const std::string& help) { app_.add_flag(name, out, help); }

void Arguments::text(const std::string& name, const std::string& kind, std::string& out, const std::string& help) {
  const auto not_empty = [](const std::string& value) { return std::string(value.empty() ? "must not be empty" : ""); };
  require_if_positional(app_.add_option(name, out, help)->type_name(kind)->check(not_empty));
}

void Arguments::texts(const std::string& name, const std::string& kind, std::vector<std::string>& out,
                      const std::string& help) {
  require_if_positional(app_.add_option(name, out, help)->type_name(kind));
}

void Arguments::each_text(const std::string& name, const std::string& kind, std::vector<std::string>& out,
                          const std::string& help) {
  app_.add_option(name, out, help)->type_name(kind)->allow_extra_args(false);
}

void Arguments::number(const std::string& name, std::optional<uint64_t>& out, uint64_t least, uint64_t most,
                       const std::string& help) {
  // CLI11's own conversion wraps -1 round and reads 010 as 8.
  const auto convert = [&out, name, least, most](const std::string& value) {
    out = parse_count(value);
    if (out && *out >= least && *out <= most) return;
    throw CLI::ValidationError(name, "must be a whole number from " + std::to_string(least) + " to " +
                                         std::to_string(most) + ", not " + value);
  };
  require_if_positional(app_.add_option_function<std::string>(name, convert, help)->type_name("N"));
}

void Arguments::choice(const std::string& name, std::string& out, const std::vector<std::string>& choices,
                       const std::string& help) {
  require_if_positional(app_.add_option(name, out, help)->transform(CLI::IsMember(choices, CLI::ignore_case)));
}

}  // namespace fixstep::cli

int main(int count, char** words) {
  using namespace fixstep::cli;
  try {
    report_failed_writes();
    return dispatch(utf8_arguments(count, words));
  } catch (const std::bad_alloc&) {
    log_error("out of memory");
  } catch (const std::exception& error) {
    log_error(error.what());
  }
  return exit_bad_input;
}
