#include "bench/measure.hpp"

#include "bench/fixstep_run.hpp"

namespace fixstep::bench {

std::vector<Entrant> entrants(const Workload& workload, const Setup& setup) {
  std::vector<Entrant> all;
  if (setup.with_fixstep) all.push_back({"fixstep", [&] { return std::make_unique<FixstepRun>(workload, setup); }});
  for (const Peer& peer : setup.peers) {
    all.push_back({peer.name, [&] { return peer.start(workload.model, setup.threads); }});
  }
  return all;
}

std::map<std::string, Measure>& measures() {
  static std::map<std::string, Measure> by_name;
  return by_name;
}

}  // namespace fixstep::bench
