#include "dynamics/islands/sleep.hpp"

#include "dynamics/islands/parking.hpp"

namespace fixstep::detail {
namespace {

void put_to_sleep(const SleepData& data, uint32_t slot) {
  Bodies& bodies = data.bodies;
  FIXSTEP_ASSERT(bodies.has(slot, body_flag::awake));
  bodies.stop(slot);
  bodies.lower(slot, body_flag::speeding_up | body_flag::jammed);
  bodies.close(slot, false);
  data.non_moving.add(bodies, slot);
}

template <class Row>
void park_rows(const SleepData& data, PairTable<Row>& table, PairItems items) {
  const Bodies& bodies = data.bodies;
  for (uint32_t row = table.first_active(); row < table.size(); ++row) {
    const PairKey key = table[row].key;
    if (bodies.is_static_or_sleeping(key.a) && bodies.is_static_or_sleeping(key.b) &&
        can_be_parked(bodies, data.non_moving, key, items))
      table.park(row);
  }
}

}  // namespace

void SleepStage::run(const SleepData& data) {
  const size_t awake_before = data.bodies.awake.size();
  const SlotNumbers& solved = data.solver_set.bodies;
  FIXSTEP_ASSERT(solved.empty() || data.solver_set.islands.size() == solved.size());
  ready_.assign(solved.size(), 0);
  for (const uint32_t slot : data.ready_to_sleep) {
    if (solved.contains(slot)) {
      ready_[solved[slot]] = 1;
    } else {
      put_to_sleep(data, slot);  // It is an island of its own.
    }
  }
  stays_awake_.assign(solved.size(), 0);
  for (uint32_t body = 0; body < solved.size(); ++body) {
    if (ready_[body] == 0) stays_awake_[data.solver_set.islands.flat_root(body)] = 1;
  }
  for (uint32_t body = 0; body < solved.size(); ++body) {
    if (stays_awake_[data.solver_set.islands.flat_root(body)] == 0) put_to_sleep(data, solved.slots()[body]);
  }
  if (data.bodies.awake.size() == awake_before) return;
  park_rows(data, data.pairs.contacts, PairItems::Children);
  park_rows(data, data.pairs.touches, PairItems::Shapes);
  park_rows(data, data.pairs.sensed, PairItems::Shapes);
}

}  // namespace fixstep::detail
