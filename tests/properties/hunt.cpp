#include "properties/hunt.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <ctime>
#include <iostream>

#include "support/validation.hpp"

namespace fixstep::test {
namespace {

constexpr int most_failures = 20;
/// In a run by the clock, the seconds after which a game of up to 200 bodies ends, so that a few do not take it all.
constexpr double patience = 0.1;

const char* variable(const char* name) { return std::getenv(name); }  // NOLINT(concurrency-mt-unsafe)

uint64_t number(const char* name, uint64_t otherwise) {
  const char* text = variable(name);
  return text == nullptr ? otherwise : std::stoull(text);
}

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

std::string test_name() { return testing::UnitTest::GetInstance()->current_test_info()->name(); }

/// So that two properties do not spend their time on the same worlds.
uint64_t salted(uint64_t seed) {
  uint64_t salt = 0;
  for (const char letter : test_name()) salt = salt * 131 + static_cast<uint8_t>(letter);
  return Random{Random{salt}.next_bits() + seed}.next_bits();
}

std::string save_failure(uint64_t seed, const Script& script, const Check& check) {
  const char* folder = variable("FIXSTEP_FAILURES");
  if (folder == nullptr) return "FIXSTEP_FAILURES=FOLDER saves it as a replay.";
  std::filesystem::create_directories(folder);
  const auto file = std::filesystem::path{folder} / (test_name() + "-" + std::to_string(seed) + ".jsonl");
  const Script small = shrunk(script, check);
  write_replay(small, file);
  return "Shrunk in " + file.string() + ": " + check(small);
}

}  // namespace

std::string at_tick(const World& world, const std::string& what) {
  return "tick " + std::to_string(world.tick()) + ": " + what;
}

void hunt(uint64_t seeds, const Order& order, const Check& check) {
  const Validation on{true};
  const uint64_t first = number("FIXSTEP_FIRST_SEED", 0);
  const auto seconds = static_cast<double>(number("FIXSTEP_SECONDS", 0));
  const uint64_t count = number("FIXSTEP_SEEDS", seconds > 0 ? UINT64_MAX : seeds);
  const double start = cpu_seconds();
  std::pair<double, uint64_t> slowest{0, first};
  uint64_t seed = first;
  size_t ticks = 0;
  for (int failures = 0; seed - first < count && failures < most_failures; ++seed) {
    const double before = cpu_seconds();
    if (seconds > 0 && before - start >= seconds) break;
    // Ahead of the work, because a sanitizer or an assertion ends the program.
    std::cout << "seed " << seed << '\r' << std::flush;
    const double deadline = before + patience * std::max(order.bodies / 100, 1U);
    const Script script = generate(salted(seed), order, [&] { return seconds > 0 && cpu_seconds() > deadline; });
    const std::string fault = check(script);
    ticks += script.ticks.size();
    slowest = std::max(slowest, {cpu_seconds() - before, seed});
    if (fault.empty()) continue;
    ++failures;
    ADD_FAILURE() << "FIXSTEP_FIRST_SEED=" << seed << ", " << fault << "\n" << save_failure(seed, script, check);
  }
  std::cout << test_name() << ": " << seed - first << " worlds and " << ticks << " ticks from seed " << first << " in "
            << cpu_seconds() - start << " s of CPU; the slowest, seed " << slowest.second << ", took " << slowest.first
            << " s\n";
}

}  // namespace fixstep::test
