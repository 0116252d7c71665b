#pragma once

#include <cstddef>
#include <cstdint>

#include "fixstep/fixed.hpp"

/// The operating range. Input outside it is refused, and no input inside it overflows.
namespace fixstep::limits {

inline constexpr Fixed coordinate = 10'000'000;  ///< A body that gets here is ejected.
inline constexpr Fixed min_size = Fixed::ratio(1, 1000);
inline constexpr Fixed max_size = 100'000;           ///< Also bounds shape offsets, points and joint anchors.
inline constexpr Fixed heightmap_width = 1'000'000;  ///< From the first sample to the last, along x or y.
inline constexpr Fixed speed = 100'000;
inline constexpr Fixed spin = 10'000;       ///< Radians per second.
inline constexpr Fixed roll = 200'000'000;  ///< Of a ball. The speed that it gives the surface stops at `speed`.
inline constexpr Fixed min_mass = Fixed::ratio(1, 10'000);
inline constexpr Fixed max_mass = 100'000'000;
inline constexpr Fixed density = 1'000'000'000;  ///< The mass that it gives must be in range too.
inline constexpr Fixed acceleration = 100'000;   ///< Gravity and ground friction.
inline constexpr Fixed gravity_scale = 100;
inline constexpr Fixed force =
    2'000'000'000;  ///< Forces, torques and impulses; their effect stops at the speed limits.
inline constexpr Fixed damping = 1000;
inline constexpr Fixed friction = 100;
inline constexpr Fixed min_nose_height = Fixed::ratio(1, 10);
inline constexpr Fixed max_nose_height = Fixed::ratio(19, 10);
inline constexpr Fixed push_strength = 1000;

inline constexpr uint32_t bodies = 1'000'000;
inline constexpr uint32_t joints = 1'000'000;
inline constexpr uint32_t shapes_per_body = 1024;
inline constexpr uint32_t polygon_points = 32;
inline constexpr uint32_t chain_points = 65'536;
inline constexpr uint32_t path_points = 64;      ///< In a MoveAlong.
inline constexpr uint32_t vertices = 8'000'000;  ///< In a world or a scene. A circle, box or capsule counts as one.
inline constexpr uint32_t volumes_per_body = 1024;
inline constexpr uint32_t hull_points = 4096;  ///< In a ConvexHull.
inline constexpr uint32_t mesh_points = 3'000'000;
inline constexpr uint32_t mesh_triangles = 2'000'000;
inline constexpr uint32_t heightmap_side = 16'385;  ///< Samples in a row or a column.
inline constexpr uint32_t heightmap_samples = 4097 * 4097;
/// In a world's distinct meshes and heightmaps together: one for a height, and three for a point or a triangle. Each
/// takes at most 8 bytes in a snapshot, so they fit a message to a joiner and a line of a replay.
inline constexpr uint32_t surface_numbers = 24'000'000;
inline constexpr uint32_t particles = 1'000'000;  ///< In a world, counting the slots of removed ones.
inline constexpr uint32_t links = 4'000'000;
inline constexpr uint32_t particle_systems = 4096;
inline constexpr uint32_t particles_per_system = 65'536;
inline constexpr uint32_t links_per_system = 262'144;
inline constexpr uint32_t particle_iterations = 256;
inline constexpr uint32_t attractors = 64;  ///< In a particle system.
inline constexpr uint32_t name_bytes = 1024;
inline constexpr uint32_t scheduled_commands = 1'000'000;
inline constexpr uint32_t tick_rate = 10'000;
inline constexpr uint32_t substeps = 64;
inline constexpr uint32_t threads = 256;

// What a file may hold.
inline constexpr size_t file_bytes = size_t{512} << 20;  ///< A scene, a snapshot, or one line of a replay.
inline constexpr uint32_t commands = 5'000'000;          ///< In a scene.
inline constexpr uint32_t queries = 2'000'000;
inline constexpr uint64_t ticks = 1'000'000'000;  ///< In a scene.

}  // namespace fixstep::limits
