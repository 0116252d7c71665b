#pragma once

#include "fixstep/volumes.hpp"
#include "io/json/json_read.hpp"
#include "io/json/json_write.hpp"

// The keys of a mesh or a heightmap, in an object that may have others.
namespace fixstep::detail::json {

/// These give an empty value if a key is missing, which the object's `finish` reports.
Mesh read_mesh(Object& object);
Heightmap read_heightmap(Object& object);

void write_mesh(Writer& out, const Mesh& mesh);
void write_heightmap(Writer& out, const Heightmap& heightmap);

}  // namespace fixstep::detail::json
