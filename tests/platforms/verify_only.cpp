// The least program that plays replays. line_coverage.py reads which functions it holds.
#include "fixstep/replay.hpp"

int main(int argc, char** argv) {
  return argc == 2 && fixstep::verify_replay(argv[1]).status == fixstep::ReplayStatus::Ok ? 0 : 1;
}
