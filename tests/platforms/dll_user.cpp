// Verifies replays through fixstep.dll, and answers as the runner does.
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>

#include "fixstep/fixstep.h"

int main(int argc, char** argv) {
  for (int number = 1; number < argc; ++number) {
    std::ifstream in{argv[number], std::ios::binary};
    const std::string bytes{std::istreambuf_iterator<char>{in}, std::istreambuf_iterator<char>{}};
    fxs_verdict verdict{};
    if (fxs_verify_replay(bytes.data(), bytes.size(), &verdict, sizeof verdict) != FXS_OK) {
      std::fprintf(stderr, "%s\n", fxs_last_error());
      return 2;
    }
    std::printf("%s: %s\n", argv[number], verdict.status == FXS_REPLAY_OK ? "ok" : verdict.message);
  }
}
