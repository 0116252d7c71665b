#pragma once

#include <map>

#include "fixstep/import.hpp"
#include "io/import/surfaces/soft_float.hpp"
#include "io/json/json_read.hpp"

// The container of a glTF file, and the arrays of numbers in its buffers.
namespace fixstep::detail::gltf {

/// Throws Error if the key is missing.
json::Value need(json::Value object, std::string_view key);

/// An array whose bounds are checked. It is a view of its Asset's buffers.
class Accessor {
 public:
  [[nodiscard]] uint32_t size() const { return size_; }
  /// Throws Error for an element that does not exist.
  [[nodiscard]] std::array<SoftFloat, 3> point(uint32_t element) const;
  [[nodiscard]] uint32_t index(uint32_t element) const { return bits(element, 0); }

 private:
  friend class Asset;

  /// Elements at even steps. With no bytes, they are all zeros.
  struct Run {
    std::string_view bytes;
    size_t stride = 0;
    size_t component_size = 0;

    [[nodiscard]] uint32_t bits(uint32_t element, size_t component) const;
  };

  [[nodiscard]] uint32_t bits(uint32_t element, size_t component) const;

  uint32_t size_ = 0;
  uint32_t component_type_ = 0;
  bool normalized_ = false;
  Run dense_;
  std::vector<uint32_t> sparse_elements_;  ///< Rising. They take their values from `sparse_`.
  Run sparse_;
};

class Asset {
 public:
  /// Takes a .gltf or a .glb. The reader must outlive it.
  Asset(std::string path, std::string bytes, const FileReader& reader);

  [[nodiscard]] json::Value root() const { return root_; }
  /// One of the root's lists, such as "nodes". Empty if there is none.
  const std::vector<json::Value>& list(std::string_view name);
  /// The place in that list that `reference` gives, checked.
  size_t place_in(std::string_view name, json::Value reference);
  json::Value item(std::string_view name, json::Value reference) { return list(name)[place_in(name, reference)]; }

  /// `type` is "VEC3" for points or "SCALAR" for indices.
  const Accessor& accessor(json::Value reference, std::string_view type);

 private:
  std::string open_container(std::string_view bytes);
  void read_sparse(json::Value sparse, size_t components, Accessor& accessor);
  Accessor::Run read_run(json::Value owner, uint32_t count, size_t component_size, size_t components);
  std::string_view buffer(json::Value reference);
  std::string fetch(json::Value uri);

  std::string path_;
  const FileReader& reader_;
  json::Document document_;
  json::Value root_;
  std::optional<std::string> binary_chunk_;
  std::map<std::string_view, std::vector<json::Value>> lists_;
  std::map<size_t, std::string> buffers_;
  uint64_t buffer_bytes_ = 0;
  uint64_t sparse_count_ = 0;
  std::map<size_t, Accessor> accessors_;
};

}  // namespace fixstep::detail::gltf
