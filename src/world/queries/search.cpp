#include "world/queries/search.hpp"

#include "world/engine.hpp"

namespace fixstep::detail {

ChildFilter::ChildFilter(const Engine& engine, const QueryFilter& filter, Sensors usual)
    : bodies_(engine.state.bodies), filter_(filter), sensors_(filter.sensors.value_or(usual == Sensors::Reported)) {
  if (!filter.ignore) return;
  if (!bodies_.contains(filter.ignore)) throw Error(ErrorCode::StaleHandle, "filter.ignore", "there is no such body");
  ignored_ = filter.ignore.index;
}

ChildSearch::ChildSearch(const Engine& engine, const QueryFilter& filter, Sensors usual)
    : ChildFilter(engine, filter, usual),
      indexes_{&engine.non_moving.boxes(), &engine.query_cache.awake_children(bodies())} {}

}  // namespace fixstep::detail
