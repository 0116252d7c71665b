#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "bench/model.hpp"

namespace fixstep::bench {

/// One scene running on one engine.
class Simulation {
 public:
  virtual ~Simulation() = default;
  virtual void set_velocity(uint32_t body, Point velocity) = 0;
  virtual void step() = 0;
  [[nodiscard]] virtual Motion motion(uint32_t body) const = 0;
  /// The fraction of the way at which a ray first hits.
  [[nodiscard]] virtual std::optional<double> cast_ray(Point from, Point to) const = 0;
  /// Only engines that have such things answer these two.
  [[nodiscard]] virtual std::optional<bool> settled() const { return {}; }
  [[nodiscard]] virtual std::optional<uint64_t> hash() const { return {}; }
};

struct Peer {
  std::string name;         ///< As --engines takes it.
  std::string description;  ///< Its version and settings, for the report.
  /// The model must outlive the simulation.
  std::unique_ptr<Simulation> (*start)(const Model& model, uint32_t threads);
  /// Why this engine cannot run the model as the others do, if so.
  std::optional<std::string> (*refusal)(const Model& model) = nullptr;
};

template <class Run>
std::unique_ptr<Simulation> start_as(const Model& model, uint32_t threads) {
  return std::make_unique<Run>(model, threads);
}

// Each is defined only if CMake found its library.
Peer box2d3_peer();
Peer box2d2_peer();
Peer chipmunk_peer();

}  // namespace fixstep::bench
