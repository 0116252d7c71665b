#pragma once

#include "fixstep/import.hpp"
#include "fixstep/world.hpp"

namespace fixstep::detail {

/// Writes an imported scene, with a line for each body and each further shape, so that a change to a level is a short
/// diff.
class SceneText {
 public:
  /// `world` is the JSON of the scene's `world`. Throws Error if the scene reader refuses it.
  explicit SceneText(const std::string& world);

  /// Throws the engine's Error for a body that a world refuses, so that the caller can say where it came from.
  void add(const BodyDef& body);
  [[nodiscard]] bool has_name(const std::string& name) const { return static_cast<bool>(trial_.find_by_name(name)); }
  ImportedScene finish() &&;

 private:
  ImportedScene scene_;
  World trial_;
};

/// These give JSON, without the keys that are at their defaults.
std::string body_text(const BodyDef& body);
std::string shape_text(const Shape& shape);

}  // namespace fixstep::detail
