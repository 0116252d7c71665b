#include "base/reflect/digest.hpp"
#include "state/fields.hpp"
#include "world/engine.hpp"

namespace fixstep {
namespace detail {
namespace {

template <class T>
uint64_t digest_of_set(const std::vector<T>& items, uint64_t seed) {
  uint64_t sum = 0;
  for (const T& item : items) sum += Digest::of(item, seed);
  return sum;
}

/// Keeps a sum of one kind from standing in for that of another. An unused feature adds nothing.
uint64_t tagged(uint64_t sum, uint64_t tag) { return sum == 0 ? 0 : digest_of(tag, sum); }

uint64_t digest_of_the_rest(const State& state) {
  const uint64_t scheduled = state.scheduled.empty() ? 0 : Digest::of(state.scheduled);
  const uint64_t particles = state.particles.systems.empty() ? 0 : Digest::of(state.particles, 6);
  const uint64_t sum = Digest::of(state.settings, state.tick) + digest_of_set(state.pending_forces, 4) +
                       digest_of_set(state.ignored, 5) + scheduled + particles;
  // These are in `sum`, or World::hash adds them.
  using PackedPairs = MemberSet<&Pairs::contacts, &Pairs::touches, &Pairs::sensed>;
  using Packed = MemberSet<&State::settings, &State::tick, &State::bodies, &State::pairs, &State::joints,
                           &State::pending_forces, &State::ignored, &State::scheduled, &State::particles>;
  return Digest::with_other_fields<Packed>(Digest::with_other_fields<PackedPairs>(sum, state.pairs), state);
}

}  // namespace
}  // namespace detail

uint64_t World::hash() const {
  using detail::tagged;
  const detail::State& state = engine_->state;
  return state.bodies.digest() + tagged(state.pairs.contacts.digest(), 1) + tagged(state.pairs.touches.digest(), 2) +
         tagged(state.pairs.sensed.digest(), 3) + state.joints.digest() + detail::digest_of_the_rest(state);
}

uint64_t World::audit_hash() const {
  using detail::tagged;
  const detail::State& state = engine_->state;
  detail::Bodies bodies = state.bodies;
  bodies.rebuild_derived();
  detail::Joints joints = state.joints;
  joints.rebuild_derived();
  return bodies.digest() + tagged(state.pairs.contacts.audit_digest(), 1) +
         tagged(state.pairs.touches.audit_digest(), 2) + tagged(state.pairs.sensed.audit_digest(), 3) +
         joints.digest() + detail::digest_of_the_rest(state);
}

}  // namespace fixstep
