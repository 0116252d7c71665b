#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace fixstep::cli {

inline constexpr int exit_ok = 0;
inline constexpr int exit_differs = 1;
inline constexpr int exit_bad_input = 2;
inline constexpr int exit_interrupted = 130;

/// Declares a subcommand's arguments. It keeps CLI11, which is slow to compile, in one file.
/// A name without dashes is positional and required.
class Arguments {
 public:
  explicit Arguments(CLI::App& app) : app_(app) {}

  void flag(const std::string& name, bool& out, const std::string& help);
  /// `kind` stands for the value in the help, as in "FILE".
  void text(const std::string& name, const std::string& kind, std::string& out, const std::string& help);
  void texts(const std::string& name, const std::string& kind, std::vector<std::string>& out, const std::string& help);
  /// An option that may be repeated, with one value each time.
  void each_text(const std::string& name, const std::string& kind, std::vector<std::string>& out,
                 const std::string& help);
  void number(const std::string& name, std::optional<uint64_t>& out, uint64_t least, uint64_t most,
              const std::string& help);
  void choice(const std::string& name, std::string& out, const std::vector<std::string>& choices,
              const std::string& help);
  /// For anything else; include <CLI/CLI.hpp>.
  CLI::App& app() { return app_; }

 private:
  CLI::App& app_;
};

/// One of these at namespace scope adds a subcommand. `Options` has `void declare(Arguments&)`, and `run` gives the
/// exit status. An exception from `run` is logged and gives exit_bad_input.
class Subcommand {
 public:
  template <class Options>
  Subcommand(const char* name, const char* help, int (*run)(const Options&)) {
    static Options options;
    all().push_back(
        {name, help, [](Arguments& arguments) { options.declare(arguments); }, [run] { return run(options); }});
  }

  struct Entry {
    std::string name;
    std::string help;
    std::function<void(Arguments&)> declare;
    std::function<int()> run;
  };

  static std::vector<Entry>& all();
};

/// Decimal digits and nothing else.
std::optional<uint64_t> parse_count(std::string_view text);

}  // namespace fixstep::cli
