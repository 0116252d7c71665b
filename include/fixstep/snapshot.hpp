#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fixstep/world.hpp"

namespace fixstep {

/// The whole state as compact, checksummed bytes that are the same on every platform. Throws Error if they would pass
/// limits::file_bytes.
std::vector<uint8_t> save_snapshot(const World& world);

/// Throws Error for bytes that are truncated, damaged or of a newer format. A snapshot of an earlier simulation opens
/// whole. One of a later simulation opens without its contacts, and its sleepers wake to find them again.
World load_snapshot(std::span<const uint8_t> bytes);

/// Replaces the state of `world`, which keeps its observers, hooks and threads. On Error it is unchanged.
void load_snapshot(std::span<const uint8_t> bytes, World& world);

/// The simulation number that wrote a snapshot.
uint32_t snapshot_simulation(std::span<const uint8_t> bytes);

/// The first hashed value in which two worlds differ.
struct Difference {
  BodyId body{};  ///< Null if the value does not belong to a body.
  uint64_t key = 0;
  std::string name{};     ///< Of the body, joint or particle system, if it has one.
  std::string field{};    ///< As a scene spells it: "velocity", "shapes[0].radius", "world.gravity".
  std::string value_a{};  ///< As JSON text.
  std::string value_b{};
};

std::optional<Difference> first_difference(const World& a, const World& b);

}  // namespace fixstep
