#include "state/bodies/paths.hpp"

#include <algorithm>

#include "fixstep/limits.hpp"
#include "geometry/range_checks.hpp"

namespace fixstep::detail {
namespace {

auto first_path_from(std::vector<SliderPath>& rows, uint32_t slot) {
  return std::partition_point(rows.begin(), rows.end(), [&](const SliderPath& row) { return row.body.index < slot; });
}

}  // namespace

void SliderPaths::put(SliderPath path) {
  const uint32_t slot = path.body.index;
  erase(slot);
  rows.insert(first_path_from(rows, slot), std::move(path));
}

void SliderPaths::erase(uint32_t slot) {
  const auto row = first_path_from(rows, slot);
  if (row != rows.end() && row->body.index == slot) rows.erase(row);
}

void SliderPaths::check_loaded() const {
  for (size_t row = 0; row < rows.size(); ++row) {
    if (row != 0 && rows[row - 1].body.index >= rows[row].body.index)
      throw Error(ErrorCode::InvalidValue, "rows", "the paths are not in the order of their bodies");
    require_count("points", rows[row].points.size(), 1, limits::path_points);
    for (const Vec2 point : rows[row].points) require_within("points", point, limits::speed);
  }
}

}  // namespace fixstep::detail
