#pragma once

#include <vector>

#include "dynamics/ccd/ccd_data.hpp"

// The time of impact (TOI) of one pair. It comes from the pair's own state alone.
namespace fixstep::detail {

struct ToiResult {
  ProxyPair pair;     ///< The older body first.
  int64_t time;       ///< Or `never`.
  int64_t depth;      ///< The overlap at which it counts as an impact.
  uint16_t cost = 0;  ///< Of the search, to the bodies' budgets.
};

/// Searches from `time` to the end of the tick. `contact` is the pair's, or null if it has none.
ToiResult find_impact(const CcdData& data, ProxyPair pair, int64_t time, const Contact* contact);

/// Searches a batch of the `impulse` pair list from the start of the tick, and appends the pairs that hit.
void find_first_impacts(const CcdData& data, Run pairs, std::vector<ToiResult>& found);

}  // namespace fixstep::detail
