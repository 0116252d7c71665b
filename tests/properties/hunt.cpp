#include "properties/hunt.hpp"

#include <gtest/gtest.h>

#include <iostream>

#include "support/seeds.hpp"
#include "support/validation.hpp"

namespace fixstep::test {
namespace {

/// In a run by the clock, the seconds after which a game of up to 200 bodies ends, so that a few do not take it all.
constexpr double patience = 0.1;

std::string save_failure(uint64_t seed, const Script& script, const Check& check) {
  const char* folder = environment_variable("FIXSTEP_FAILURES");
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
  size_t ticks = 0;
  for_each_seed(seeds, [&](const Seed& seed) {
    const double deadline = cpu_seconds() + patience * std::max(order.bodies / 100, 1U);
    const Script script = generate(seed.salted, order, [&] { return seed.by_the_clock && cpu_seconds() > deadline; });
    const std::string fault = check(script);
    ticks += script.ticks.size();
    if (!fault.empty()) ADD_FAILURE() << fault << "\n" << save_failure(seed.number, script, check);
  });
  std::cout << "Their worlds ran for " << ticks << " ticks\n";
}

}  // namespace fixstep::test
