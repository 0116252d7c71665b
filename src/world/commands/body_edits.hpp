#pragma once

#include "world/engine.hpp"

// Changes to bodies between steps. Definitions come already validated; on Error nothing has changed.
namespace fixstep::detail {

/// The slot of a live body. Throws Error for a stale handle.
uint32_t slot_of(const Bodies& bodies, BodyId id, std::string_view field = "body");

/// Throws whatever `add_body` would for the body itself, without adding. Returns the number of its vertices.
uint64_t check_new_body(const Engine& engine, const BodyDef& def);
/// Whether the definition or one of its shapes has a `density`.
bool gives_density(const BodyDef& def);
/// The number of vertices, as limits::vertices counts them.
uint64_t vertices_in(const Geometry& geometry);
uint64_t vertices_in(const std::vector<Shape>& shapes);
uint64_t vertices_in(const std::vector<Volume>& volumes);
uint64_t vertices_in(const Traits& traits);
/// Throws Error if `more` further vertices would take the world past limits::vertices.
void require_room_for_vertices(Engine& engine, uint64_t more);
BodyId add_body(Engine& engine, const BodyDef& def);
void change_body(Engine& engine, uint32_t slot, const BodyDef& changes);
void remove_body(Engine& engine, uint32_t slot);
BodyDef definition_of(const Traits& traits);
BodyDef definition_of(const Bodies& bodies, uint32_t slot);

/// Wakes a body's island if it sleeps, and restarts its count of calm ticks.
void wake_body(Engine& engine, uint32_t slot);
void wake_all(Engine& engine);

}  // namespace fixstep::detail
