// The time that a scene's rays take in its starting world.
#include <limits>

#include "bench/measure.hpp"
#include "bench/table.hpp"

namespace fixstep::bench {
namespace {

struct Segment {
  Point from;
  Point to;
};

struct Volley {
  double seconds = std::numeric_limits<double>::infinity();
  size_t hits = 0;
  double summed_fractions = 0;
};

Volley fire(const Simulation& simulation, const std::vector<Segment>& rays, const Stopwatch& watch) {
  (void)simulation.cast_ray(rays[0].from, rays[0].to);  // Building an index is part of building the world.
  Volley volley;
  volley.seconds = watch.seconds([&] {
    for (const Segment& ray : rays) {
      const auto fraction = simulation.cast_ray(ray.from, ray.to);
      volley.hits += fraction ? 1 : 0;
      volley.summed_fractions += fraction.value_or(0);
    }
  });
  return volley;
}

void measure_rays(const Workload& workload, const Setup& setup) {
  std::vector<Segment> rays;
  for (const SceneQuery& query : workload.scene.queries) {
    const bool is_ray = query.type == SceneQuery::Type::Raycast && query.from != query.to;
    if (is_ray) rays.push_back({to_point(query.from), to_point(query.to)});
  }
  if (rays.empty()) return;

  const std::vector<Entrant> engines = entrants(workload, setup);
  const Stopwatch watch(setup.clock);
  std::vector<Volley> best(engines.size());
  for (uint32_t repeat = 0; repeat < setup.repeats; ++repeat) {
    for (size_t i = 0; i < engines.size(); ++i) {
      const Volley volley = fire(*engines[i].start(), rays, watch);
      if (volley.seconds < best[i].seconds) best[i] = volley;
    }
  }

  std::vector<Row> rows{{"Engine", "Total", "Ratio", "Per ray", "Hits", "Mean fraction"}};
  for (size_t i = 0; i < engines.size(); ++i) {
    const auto [seconds, hits, summed_fractions] = best[i];
    rows.push_back({engines[i].name, duration(seconds), figure(seconds / best[0].seconds),
                    duration(seconds / static_cast<double>(rays.size())), std::to_string(hits),
                    hits > 0 ? figure(summed_fractions / static_cast<double>(hits)) : "-"});
  }
  print_table(workload.name + ": " + std::to_string(rays.size()) + " rays", rows);
}

const NamedMeasure rays_measure("rays", measure_rays);

}  // namespace
}  // namespace fixstep::bench
