#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "fuzz/fuzz.hpp"

// libFuzzer's entry points. It leaves alone the options that start with two dashes, so those are ours.
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

namespace fixstep::fuzz {
namespace {

struct Target {
  std::string_view name;
  void (*run)(const Bytes& input);
  Bytes (*mutate)(const Bytes& input, Random& random);
};

constexpr std::array targets{
    Target{"scene", fuzz_scene, mutate_scene},          Target{"replay", fuzz_replay, mutate_replay},
    Target{"snapshot", fuzz_snapshot, mutate_snapshot}, Target{"state", fuzz_state, mutate_state},
    Target{"network", fuzz_network, mutate_network},    Target{"connection", fuzz_connection, mutate_connection},
    Target{"tiled", fuzz_tiled, mutate_tiled},          Target{"surface", fuzz_surface, mutate_surface_file}};

const Target* chosen_target = nullptr;
long cpu_seconds = 0;

void take_option(std::string_view word) {
  const std::string value{word.substr(word.find('=') + 1)};
  if (word.starts_with("--write-seeds=")) {
    write_seeds(value);
    std::exit(0);
  }
  if (word.starts_with("--cpu-seconds=")) cpu_seconds = std::stol(value);
  for (const Target& target : targets) {
    if (word.starts_with("--target=") && value == target.name) chosen_target = &target;
  }
}

}  // namespace

Bytes mutate_bytes(Bytes bytes) {
  const size_t size = bytes.size();
  bytes.resize(size + 64);
  bytes.resize(LLVMFuzzerMutate(bytes.data(), size, bytes.size()));
  return bytes;
}

extern "C" int LLVMFuzzerInitialize(const int* count, char*** words) {
  for (int at = 1; at < *count; ++at) take_option((*words)[at]);
  if (chosen_target != nullptr) return 0;
  std::fputs(
      "Give --write-seeds=FOLDER, or --target=scene|replay|snapshot|state|network|connection|tiled|surface "
      "[--cpu-seconds=N].\n",
      stderr);
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  // libFuzzer's own limit is on the wall clock. On this signal it prints its figures and ends well.
  if (cpu_seconds != 0 && std::clock() / CLOCKS_PER_SEC >= cpu_seconds) std::raise(SIGUSR1);
  chosen_target->run({data, data + size});
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  Random random{seed};
  try {
    const Bytes changed = one_in(random, 6) ? Bytes{} : chosen_target->mutate({data, data + size}, random);
    if (!changed.empty() && changed.size() <= capacity) {
      std::memcpy(data, changed.data(), changed.size());
      return changed.size();
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): an input without structure gets a plain change.
  }
  return LLVMFuzzerMutate(data, size, capacity);
}

}  // namespace fixstep::fuzz
