#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <ctime>
#include <iostream>
#include <string>

#include "fixstep/random.hpp"

namespace fixstep::test {

inline const char* environment_variable(const char* name) {
  return std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
}

inline double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

inline std::string test_name() { return testing::UnitTest::GetInstance()->current_test_info()->name(); }

struct Seed {
  uint64_t number;
  uint64_t salted;  ///< With the test's name, so that two tests do not spend their time on the same cases.
  bool by_the_clock;
};

/// Calls `run(seed)` for `seeds` seeds, unless the environment asks otherwise; see docs/properties.md.
template <class Run>
void for_each_seed(uint64_t seeds, Run run) {
  constexpr int most_failures = 20;
  const auto setting = [](const char* name, uint64_t otherwise) -> uint64_t {
    const char* text = environment_variable(name);
    return text == nullptr ? otherwise : std::stoull(text);
  };
  const uint64_t first = setting("FIXSTEP_FIRST_SEED", 0);
  const auto seconds = static_cast<double>(setting("FIXSTEP_SECONDS", 0));
  const uint64_t count = setting("FIXSTEP_SEEDS", seconds > 0 ? UINT64_MAX : seeds);
  uint64_t salt = 0;
  for (const char letter : test_name()) salt = salt * 131 + static_cast<uint8_t>(letter);
  const testing::TestResult& result = *testing::UnitTest::GetInstance()->current_test_info()->result();
  const double start = cpu_seconds();
  std::pair<double, uint64_t> slowest{0, first};
  uint64_t seed = first;
  for (; seed - first < count && result.total_part_count() < most_failures; ++seed) {
    const double before = cpu_seconds();
    if (seconds > 0 && before - start >= seconds) break;
    // Ahead of the work, because a sanitizer or an assertion ends the program.
    std::cout << "seed " << seed << '\r' << std::flush;
    SCOPED_TRACE("FIXSTEP_FIRST_SEED=" + std::to_string(seed));
    run(Seed{seed, Random{Random{salt}.next_bits() + seed}.next_bits(), seconds > 0});
    slowest = std::max(slowest, {cpu_seconds() - before, seed});
  }
  std::cout << test_name() << ": " << seed - first << " seeds from " << first << " in " << cpu_seconds() - start
            << " s of CPU; the slowest, " << slowest.second << ", took " << slowest.first << " s\n";
}

}  // namespace fixstep::test
