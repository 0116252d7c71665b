#include <algorithm>

#include "io/import/surfaces/affine.hpp"
#include "io/import/surfaces/gltf_data.hpp"
#include "io/import/surfaces/mesh_builder.hpp"

// Bakes the nodes of a glTF scene into one mesh.
namespace fixstep::detail {
namespace gltf {
namespace {

using json::Value;

/// The items of a list that may be left out.
std::vector<Value> items_of(Value owner, std::string_view key) {
  std::vector<Value> items;
  if (const std::optional<Value> list = owner.find(key)) {
    list->expect(json::Kind::Array, "a list");
    for (const Value item : *list) items.push_back(item);
  }
  return items;
}

template <size_t count>
std::array<SoftFloat, count> numbers_of(Value list) {
  list.expect(json::Kind::Array, "a list");
  if (list.size() != count) list.fail("must be " + std::to_string(count) + " numbers");
  std::array<SoftFloat, count> numbers;
  auto next = numbers.begin();
  for (const Value item : list) {
    item.expect(json::Kind::Number, "a number");
    *next++ = SoftFloat::from_decimal(item.text());
  }
  return numbers;
}

Affine transform_of(Value node) {
  if (const auto matrix = node.find("matrix")) {
    const auto cells = numbers_of<16>(*matrix);
    const auto column = [&](size_t at) { return Affine::Vector{cells[4 * at], cells[4 * at + 1], cells[4 * at + 2]}; };
    return {{column(0), column(1), column(2)}, column(3)};
  }
  const SoftFloat one{1};
  const auto scale = node.find("scale");
  Affine transform = Affine::scaling(scale ? numbers_of<3>(*scale) : Affine::Vector{one, one, one});
  if (const auto rotation = node.find("rotation")) {
    const auto [x, y, z, w] = numbers_of<4>(*rotation);
    if ((x * x + y * y + z * z + w * w).sign() == 0) rotation->fail("is all zeros, which is no rotation");
    transform = Affine::rotation({x, y, z, w}) * transform;
  }
  if (const auto translation = node.find("translation")) transform.origin = numbers_of<3>(*translation);
  return transform;
}

void require_known_extensions(Value root) {
  constexpr std::array harmless{"KHR_mesh_quantization", "KHR_materials_", "KHR_texture_", "EXT_texture_",
                                "KHR_lights_"};
  for (const Value extension : items_of(root, "extensionsRequired")) {
    const std::string_view name = json::read_text(extension);
    if (std::none_of(harmless.begin(), harmless.end(), [&](const char* start) { return name.starts_with(start); }))
      extension.fail(json::quote_short(name) + " is not read: export without it", ErrorCode::UnsupportedVersion);
  }
}

/// Refuses what would move the points, so that no mesh is silently other than it looks.
void require_rigid(Value owner) {
  if (const auto skin = owner.find("skin")) skin->fail("skins are not read: export the mesh in its pose, without one");
  for (const Value weight : items_of(owner, "weights")) {
    if (json::read_fixed(weight) != 0) weight.fail("morph targets are not read: apply them before the export");
  }
  const auto extensions = owner.find("extensions");
  if (const auto instances = extensions ? extensions->find("EXT_mesh_gpu_instancing") : std::nullopt)
    instances->fail("is not read: export each instance as a node", ErrorCode::UnsupportedVersion);
}

struct Primitive {
  enum Mode : uint64_t { Triangles = 4, Strip, Fan };

  Value place;
  uint64_t mode;
  const Accessor* points;
  const Accessor* indices;  ///< Null if the points are in order.

  [[nodiscard]] uint32_t corner_count() const { return (indices != nullptr ? indices : points)->size(); }
  [[nodiscard]] uint32_t triangle_count() const {
    return mode == Triangles ? corner_count() / 3 : std::max(corner_count(), uint32_t{2}) - 2;
  }
  [[nodiscard]] MeshTriangle triangle(uint32_t at) const {
    MeshTriangle corners = mode == Triangles ? MeshTriangle{3 * at, 3 * at + 1, 3 * at + 2}
                           : mode == Strip   ? MeshTriangle{at, at + 1 + at % 2, at + 2 - at % 2}
                                             : MeshTriangle{at + 1, at + 2, 0};
    for (uint32_t& corner : corners) corner = indices != nullptr ? indices->index(corner) : corner;
    return corners;
  }
};

class SceneBaker {
 public:
  SceneBaker(Asset& asset, const MeshOptions& options, MeshBuilder& mesh)
      : asset_(asset), options_(options), mesh_(mesh), seen_(asset.list("nodes").size()) {}

  std::vector<std::string> bake() && {
    const Value root = asset_.root();
    require_known_extensions(root);
    if (asset_.list("scenes").empty()) root.fail("has no scene");
    const auto chosen = root.find("scene");
    const SoftFloat scale{options_.scale};
    push(chosen ? asset_.item("scenes", *chosen) : asset_.list("scenes")[0], "nodes",
         {root, Affine::scaling({scale, scale, scale}), options_.object.empty()});
    while (!waiting_.empty()) {
      const Node node = waiting_.back();
      waiting_.pop_back();
      visit(node);
    }
    // Only now, so that too many triangles are refused before any is read.
    for (const Node& node : with_meshes_) {
      for (const Primitive& primitive : primitives_of(node.value))
        json::check_at(primitive.place, [&] { add(primitive, node.transform); });
    }
    return std::move(names_);
  }

 private:
  struct Node {
    Value value;
    Affine transform;  ///< Its parent's, until it is visited.
    bool wanted;
  };

  void push(Value owner, std::string_view key, const Node& parent) {
    const std::vector<Value> children = items_of(owner, key);
    for (auto child = children.rbegin(); child != children.rend(); ++child) {
      const size_t place = asset_.place_in("nodes", *child);
      if (seen_[place]) child->fail("the node is in the scene twice, or within itself");
      seen_[place] = true;
      waiting_.push_back({asset_.list("nodes")[place], parent.transform, parent.wanted});
    }
  }

  void visit(Node node) {
    const Affine own = transform_of(node.value);
    json::check_at(node.value, [&] { node.transform = node.transform * own; });
    if (const auto name = node.value.find("name"))
      node.wanted = names_.emplace_back(json::read_text(*name)) == options_.object || node.wanted;
    push(node.value, "children", node);
    if (!node.wanted || !node.value.find("mesh")) return;
    require_rigid(node.value);
    for (const Primitive& primitive : primitives_of(node.value))
      json::check_at(node.value, [&] { mesh_.expect_triangles(primitive.triangle_count()); });
    with_meshes_.push_back(node);
  }

  /// Those that have triangles. Points and lines are left out.
  const std::vector<Primitive>& primitives_of(Value node) {
    const size_t place = asset_.place_in("meshes", need(node, "mesh"));
    const auto [entry, is_new] = primitives_.try_emplace(place);
    if (!is_new) return entry->second;
    const Value mesh = asset_.list("meshes")[place];
    require_rigid(mesh);
    for (const Value given : items_of(mesh, "primitives")) {
      const auto points = need(given, "attributes").find("POSITION");
      const auto indices = given.find("indices");
      const auto given_mode = given.find("mode");
      const uint64_t mode =
          given_mode ? json::read_unsigned(*given_mode, Primitive::Fan) : uint64_t{Primitive::Triangles};
      if (!points || mode < Primitive::Triangles) continue;
      const Primitive primitive{given, mode, &asset_.accessor(*points, "VEC3"),
                                indices ? &asset_.accessor(*indices, "SCALAR") : nullptr};
      if (mode == Primitive::Triangles && primitive.corner_count() % 3 != 0)
        given.fail("has " + std::to_string(primitive.corner_count()) + " corners, which make no whole triangles");
      if (primitive.triangle_count() != 0) entry->second.push_back(primitive);
    }
    return entry->second;
  }

  void add(const Primitive& primitive, const Affine& transform) {
    const bool mirrors = transform.mirrors();
    const auto placed = [&](uint32_t index) {
      const auto [x, y, z] = transform.apply(primitive.points->point(index));
      return Vec3{x.to_fixed(), y.to_fixed(), z.to_fixed()};
    };
    for (uint32_t at = 0; at < primitive.triangle_count(); ++at) {
      const auto [a, b, c] = primitive.triangle(at);
      mesh_.add_face(std::array{placed(a), placed(mirrors ? c : b), placed(mirrors ? b : c)});
    }
  }

  Asset& asset_;
  const MeshOptions& options_;
  MeshBuilder& mesh_;
  std::vector<bool> seen_;
  std::vector<Node> waiting_;
  std::vector<Node> with_meshes_;
  std::map<size_t, std::vector<Primitive>> primitives_;
  std::vector<std::string> names_;
};

}  // namespace
}  // namespace gltf

std::vector<std::string> read_gltf(const std::string& path, std::string bytes, const MeshOptions& options,
                                   MeshBuilder& mesh) {
  gltf::Asset asset{path, std::move(bytes), options.read_file};
  return gltf::SceneBaker{asset, options, mesh}.bake();
}

}  // namespace fixstep::detail
