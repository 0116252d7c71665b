#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "io/files/printable.hpp"

// Results go to standard output; logs and progress go to standard error.
namespace fixstep::cli {

using detail::printable;

/// Throws Error if the text cannot be written. Pass users' text through `printable` or the JSON writer first.
void print(std::string_view text);

/// These three escape control characters themselves.
void log_info(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);
void set_quiet(bool quiet);

/// Makes a closed pipe or a size limit fail the write instead of ending the process.
void report_failed_writes();
/// From now on the first Ctrl-C or SIGTERM only sets `interrupted()`. A second ends the process.
void catch_interrupts();
bool interrupted();

/// A bar that appears on a terminal once the work has taken half a second. Any thread may update it.
class Progress {
 public:
  /// With a total of 0 it shows only the count.
  Progress(std::string unit, uint64_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void update(uint64_t done, std::string_view note = {});
  /// Whether `update` would draw now.
  [[nodiscard]] bool due() const;

 private:
  using Clock = std::chrono::steady_clock;

  std::string unit_;
  uint64_t total_;
  bool shown_;
  std::atomic<Clock::time_point> next_;
};

}  // namespace fixstep::cli
