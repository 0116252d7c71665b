#include "cli/console.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <system_error>

#include "fixstep/error.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace fixstep::cli {
namespace {

std::atomic<bool> interrupt_seen{false};
bool is_quiet = false;
std::mutex terminal;
size_t bar_width = 0;  ///< Of the bar that is on the screen. Guarded by `terminal`.

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made{"fixstep", std::make_shared<spdlog::sinks::stderr_color_sink_mt>()};
    made.set_pattern("%n: %^%l%$: %v");
    return made;
  }();
  return instance;
}

void draw_bar(const std::string& line) {
  if (line.empty() && bar_width == 0) return;
  const std::string padding(bar_width - std::min(bar_width, line.size()), ' ');
  std::fputs((line + padding + '\r').c_str(), stderr);
  bar_width = line.size();
}

void log(spdlog::level::level_enum level, std::string_view message) {
  const std::string text = printable(message);
  const std::lock_guard lock{terminal};
  draw_bar("");
  logger().log(level, spdlog::string_view_t{text.data(), text.size()});
}

void on_interrupt(int number) {
  interrupt_seen = true;
  std::signal(number, SIG_DFL);
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  throw Error(ErrorCode::Io, "standard output", "cannot be written: " + std::generic_category().message(errno));
}

void log_info(std::string_view message) { log(spdlog::level::info, message); }
void log_warning(std::string_view message) { log(spdlog::level::warn, message); }
void log_error(std::string_view message) { log(spdlog::level::err, message); }

void set_quiet(bool quiet) {
  is_quiet = quiet;
  logger().set_level(quiet ? spdlog::level::warn : spdlog::level::info);
}

void report_failed_writes() {
#ifndef _WIN32
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
#endif
}

void catch_interrupts() {
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGTERM, on_interrupt);
}

bool interrupted() { return interrupt_seen; }

Progress::Progress(std::string unit, uint64_t total)
    : unit_(std::move(unit)),
      total_(total),
      shown_(!is_quiet && isatty(fileno(stderr)) != 0),
      next_(Clock::now() + std::chrono::milliseconds(500)) {}

Progress::~Progress() {
  const std::lock_guard lock{terminal};
  draw_bar("");
}

bool Progress::due() const { return shown_ && Clock::now() >= next_.load(); }

void Progress::update(uint64_t done, std::string_view note) {
  if (!due()) return;
  next_ = Clock::now() + std::chrono::milliseconds(100);
  constexpr size_t cells = 30;
  std::string line = std::to_string(done);
  if (total_ != 0) {
    const auto filled = static_cast<size_t>(std::min(done, total_) * cells / total_);
    line =
        "[" + std::string(filled, '#') + std::string(cells - filled, '-') + "] " + line + "/" + std::to_string(total_);
  }
  const std::lock_guard lock{terminal};
  draw_bar(line + " " + unit_ + std::string(note));
}

}  // namespace fixstep::cli
