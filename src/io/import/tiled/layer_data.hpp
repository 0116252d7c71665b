#pragma once

#include <functional>

#include "io/import/tiled/node.hpp"

namespace fixstep::detail::tiled {

/// Cells side by side that have the same global ID, which is not 0.
struct CellRun {
  int32_t x;
  int32_t y;
  uint32_t count;
  uint32_t global_id;
};

/// Reads tile layers in every encoding, whole or in chunks.
class LayerData {
 public:
  /// `label` names the layer in errors.
  void read(const Node& layer, const std::string& label, const std::function<void(const CellRun&)>& take);

 private:
  uint64_t cells_ = 0;  ///< In all layers so far.
};

}  // namespace fixstep::detail::tiled
