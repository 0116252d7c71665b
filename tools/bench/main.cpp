#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "bench/measure.hpp"

namespace fixstep::bench {
namespace {

std::vector<Peer> found_peers() {
  return {
#ifdef FIXSTEP_HAS_BOX2D3
      box2d3_peer(),
#endif
#ifdef FIXSTEP_HAS_BOX2D2
      box2d2_peer(),
#endif
#ifdef FIXSTEP_HAS_CHIPMUNK
      chipmunk_peer(),
#endif
  };
}

std::vector<BallPeer> found_ball_peers() {
  return {
#ifdef FIXSTEP_HAS_FASTFIZ
      fastfiz_peer(),
#endif
  };
}

void print_setup(const Setup& setup) {
  std::cout << "Threads: " << setup.threads << ". Each tick's best of " << setup.repeats << ", in "
            << (setup.clock == Clock::Wall ? "wall" : "the thread's CPU") << " time, after " << setup.warm_up
            << " untimed ticks. Ratio: the total over the first row's.\n\n";
  if (setup.with_fixstep) {
    std::cout << "- `fixstep`: SIMD " << (setup.simd ? "on" : "off");
#ifndef NDEBUG
    std::cout << ", BUILT WITH ASSERTIONS: time a Release build";
#endif
    std::cout << '\n';
  }
  for (const Peer& peer : setup.peers) std::cout << "- `" << peer.name << "`: " << peer.description << '\n';
  for (const BallPeer& peer : setup.ball_peers) std::cout << "- `" << peer.name << "`: " << peer.description << '\n';
}

// Leaves out the peers that cannot run the scene, and says why.
Setup setup_for(const Workload& workload, Setup setup) {
  std::erase_if(setup.peers, [&](const Peer& peer) {
    const auto reason = peer.refusal != nullptr ? peer.refusal(workload.model) : std::nullopt;
    if (reason) std::cout << "\n`" << peer.name << "` is left out of " << workload.name << ": " << *reason << ".\n";
    return reason.has_value();
  });
  if (!setup.with_fixstep && setup.peers.empty()) throw std::runtime_error("no chosen engine can run " + workload.name);
  return setup;
}

int run(int argc, char** argv) {
  Setup setup{.peers = found_peers(), .ball_peers = found_ball_peers()};
  std::vector<std::string> scenes;
  std::vector<std::string> engines{"fixstep"};
  for (const Peer& peer : setup.peers) engines.push_back(peer.name);
  for (const BallPeer& peer : setup.ball_peers) engines.push_back(peer.name);
  std::vector<std::string> chosen_measures{"step", "rays"};
  std::string simd = "auto";
  std::string clock = "wall";

  CLI::App app("Runs scenes on Fixstep and on its peers, and prints Markdown.");
  app.add_option("scenes", scenes, "Scene files")->required();
  const auto add_list = [&](const char* name, std::vector<std::string>& list, const char* help) {
    return app.add_option(name, list, help)->delimiter(',')->allow_extra_args(false)->capture_default_str();
  };
  add_list("--engines", engines, "Separated by commas")->check(CLI::IsMember(engines));
  add_list("--measures", chosen_measures, "Separated by commas")->check(CLI::IsMember(measures()));
  app.add_option("--threads", setup.threads, "For Fixstep and Box2D v3")->check(CLI::Range(1, 32));
  app.add_option("--simd", simd, "For Fixstep")->check(CLI::IsMember({"auto", "off"}));
  app.add_option("--repeats", setup.repeats, "Runs to take the best of (3)")->check(CLI::Range(1, 10000));
  app.add_option("--warm-up", setup.warm_up, "Ticks to play before timing")->check(CLI::Range(0, 1000000));
  app.add_option("--matches", setup.matches, "For the server (500)")->check(CLI::Range(1, 1000));
  app.add_option("--seconds", setup.seconds, "How long to measure the server (20)")->check(CLI::Range(1, 3600));
  app.add_option("--clock", clock, "cpu suits a busy machine")->check(CLI::IsMember({"wall", "cpu"}));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (clock == "cpu" && setup.threads > 1) throw std::runtime_error("--clock cpu can time only one thread");

  const auto chosen = [&](const std::string& name) { return std::count(engines.begin(), engines.end(), name) > 0; };
  setup.with_fixstep = chosen("fixstep");
  std::erase_if(setup.peers, [&](const Peer& peer) { return !chosen(peer.name); });
  std::erase_if(setup.ball_peers, [&](const BallPeer& peer) { return !chosen(peer.name); });
  setup.simd = simd == "auto";
  setup.clock = clock == "cpu" ? Clock::ThreadCpu : Clock::Wall;

  print_setup(setup);
  for (const std::string& scene : scenes) {
    const Workload workload = load_workload(scene);
    const Setup scene_setup = setup_for(workload, setup);
    for (const std::string& name : chosen_measures) measures().at(name)(workload, scene_setup);
  }
  return 0;
}

}  // namespace
}  // namespace fixstep::bench

int main(int argc, char** argv) {
  try {
    return fixstep::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "fixstep_bench: " << error.what() << '\n';
    return 2;
  }
}
