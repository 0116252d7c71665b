// The program that the platform matrix runs on each target. It answers in lines of "key: value", which matrix.py
// judges.
#include <exception>
#include <vector>

#include "runner.hpp"

namespace fixstep::platform {
namespace {

constexpr const char* usage = R"(usage: fixstep_platform about
       fixstep_platform digest   SIMD THREADS SCENE...
       fixstep_platform verify   SIMD THREADS REPLAY...
       fixstep_platform save     SIMD THREADS FOLDER REPLAY...
       fixstep_platform continue SIMD THREADS FOLDER REPLAY...
SIMD is "off", or an instruction set that "about" lists.
)";

bool run(const std::vector<std::string>& words) {
  if (words.size() == 1 && words[0] == "about") {
    say_what_this_is();
    return true;
  }
  if (words.size() < 4) return false;
  const Mode mode{words[1] != "off", static_cast<uint32_t>(std::stoul(words[2]))};
  if (mode.simd) choose_simd(words[1]);
  const std::vector<std::filesystem::path> paths(words.begin() + 3, words.end());
  if (words[0] == "digest") {
    digest_math();
    digest_lanes(mode);
    digest_queries();
    digest_volumes();
    digest_scenes(paths);
    digest_import();
  } else if (words[0] == "verify") {
    verify_replays(mode, paths);
  } else if (words[0] == "save") {
    save_halfway(mode, paths[0], Paths{paths}.subspan(1));
  } else if (words[0] == "continue") {
    continue_replays(mode, paths[0], Paths{paths}.subspan(1));
  } else {
    return false;
  }
  return true;
}

}  // namespace
}  // namespace fixstep::platform

int main(int argc, char** argv) {
  try {
    if (fixstep::platform::run({argv + 1, argv + argc})) return 0;
    std::fputs(fixstep::platform::usage, stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "fixstep_platform: %s\n", error.what());
  }
  return 2;
}
