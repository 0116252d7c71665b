// Times a scene's rays in its starting world, and then as many rays that cross the whole world.
#include <limits>
#include <numbers>
#include <random>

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

/// Chords of the circle round all the bodies, so that each ray starts and ends outside them.
std::vector<Segment> crossing_rays(const Model& model, size_t count) {
  Point center;
  for (const ModelBody& body : model.bodies) center = center + body.start.position;
  center = (1.0 / static_cast<double>(model.bodies.size())) * center;
  double radius = 0;
  for (const ModelBody& body : model.bodies) {
    radius = std::max(radius, length(body.start.position - center) + body.reach());
  }
  std::minstd_rand dice;
  const auto any_share = [&] { return static_cast<double>(dice()) / std::minstd_rand::modulus; };
  const auto on_circle = [&](double turns) {
    const double angle = 2 * std::numbers::pi * turns;
    return center + radius * Point{std::cos(angle), std::sin(angle)};
  };
  std::vector<Segment> rays(count);
  for (Segment& ray : rays) {
    const double start = any_share();
    ray = {on_circle(start), on_circle(start + 0.375 + any_share() / 4)};
  }
  return rays;
}

void compare(const Workload& workload, const Setup& setup, const std::vector<Segment>& rays, const char* kind) {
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
  print_table(workload.name + ": " + std::to_string(rays.size()) + " " + kind, rows);
}

void measure_rays(const Workload& workload, const Setup& setup) {
  std::vector<Segment> rays;
  for (const detail::SceneQuery& query : workload.scene.queries) {
    const bool is_ray = query.type == detail::SceneQuery::Type::Raycast && query.from != query.to;
    if (is_ray) rays.push_back({to_point(query.from), to_point(query.to)});
  }
  if (rays.empty() || workload.model.bodies.empty()) return;
  compare(workload, setup, rays, "rays");
  compare(workload, setup, crossing_rays(workload.model, rays.size()), "rays across the whole world");
}

const NamedMeasure rays_measure("rays", measure_rays);

}  // namespace
}  // namespace fixstep::bench
