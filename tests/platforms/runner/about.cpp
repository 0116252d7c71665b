#include <bit>
#include <stdexcept>
#include <thread>
#include <type_traits>

#include "base/simd/simd_targets.hpp"
#include "runner.hpp"
// After simd_targets.hpp, as in the engine.
#include <hwy/targets.h>

namespace fixstep::platform {
namespace {

int64_t supported_targets() { return detail::supported_simd_targets() & detail::compiled_simd_targets(); }

/// Best first.
std::string target_names(int64_t targets) {
  std::string names;
  for (; targets != 0; targets &= targets - 1) {
    names += names.empty() ? "" : " ";
    names += hwy::TargetName(targets & -targets);
  }
  return names;
}

const char* system_name() {
#if defined(_WIN32)
  return "Windows";
#elif defined(__EMSCRIPTEN__)
  return "Emscripten";
#elif defined(__linux__)
  return "Linux";
#else
  return "other";
#endif
}

const char* processor_name() {
#if defined(__x86_64__)
  return "x86-64";
#elif defined(__aarch64__)
  return "ARM64";
#elif defined(__arm__)
  return "ARM";
#elif defined(__s390x__)
  return "s390x";
#elif defined(__wasm__)
  return "WebAssembly";
#else
  return "other";
#endif
}

const char* compiler_name() {
#if defined(__clang__)
  return "Clang";
#elif defined(__GNUC__)
  return "GCC";
#else
  return "other";
#endif
}

const char* library_name() {
#if defined(_LIBCPP_VERSION)
  return "libc++";
#elif defined(__GLIBCXX__)
  return "libstdc++";
#else
  return "other";
#endif
}

const char* optimization() {
#if defined(__FAST_MATH__)
  return "fast-math";
#elif defined(__OPTIMIZE__)
  return "on";
#else
  return "off";
#endif
}

bool can_start_a_thread() {
  try {
    bool ran = false;
    std::thread([&] { ran = true; }).join();
    return ran;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

void say_what_this_is() {
  say("system", system_name());
  say("processor", processor_name());
  say("compiler", compiler_name());
  say("library", library_name());
  say("optimization", optimization());
  say("byte order", std::endian::native == std::endian::big ? "big" : "little");
  say("pointer bits", std::to_string(8 * sizeof(void*)));
  say("int128", std::is_class_v<detail::Int128> ? "portable" : "native");
  say("threads", can_start_a_thread() ? "yes" : "no");
  say("simd compiled", target_names(detail::compiled_simd_targets()));
  say("simd supported", target_names(supported_targets()));
}

void choose_simd(const std::string& name) {
  for (int64_t targets = supported_targets(); targets != 0; targets &= targets - 1) {
    if (name == hwy::TargetName(targets & -targets)) detail::limit_simd_targets(targets & -targets);
  }
  const std::string running = hwy::TargetName(detail::running_simd_target());
  if (running != name) throw std::runtime_error("the engine runs " + running + ", not " + name);
}

}  // namespace fixstep::platform
