#include "state/contacts/pairs.hpp"

#include "base/reflect/digest.hpp"

namespace fixstep::detail {
namespace {

uint64_t word(int32_t high, int32_t low) {
  return uint64_t{static_cast<uint32_t>(high)} << 32 | static_cast<uint32_t>(low);
}

}  // namespace

static_assert(fields_of<PairKey>().size == 4, "hash the key's new field in the digests below");

uint64_t Touch::digest(bool parked) const {
  return Digest::with_other_fields<MemberSet<&Touch::key>>(digest_of(parked ? 1 : 0, key.slots(), key.items()), *this);
}

uint64_t Contact::digest(bool parked) const {
  const int32_t status = points << 16 | color << 8 | (embedded ? 2 : 0) | (parked ? 1 : 0);
  const uint64_t sum = digest_of(0, key.slots(), key.items(), impulse[0], impulse[1], impulse[2], separation[0],
                                 separation[1], slack, word(normal[0], normal[1]), word(arm_a[0], arm_b[0]),
                                 word(arm_a[1], arm_b[1]), word(arm_a[2], arm_b[2]), word(mass[0], mass[1]),
                                 word(mass[2], share_a), word(friction, status), word(feature[0], feature[1]));
  using Packed = MemberSet<&Contact::key, &Contact::impulse, &Contact::separation, &Contact::slack, &Contact::normal,
                           &Contact::arm_a, &Contact::arm_b, &Contact::mass, &Contact::share_a, &Contact::friction,
                           &Contact::feature, &Contact::points, &Contact::color, &Contact::embedded>;
  return Digest::with_other_fields<Packed>(sum, *this);
}

}  // namespace fixstep::detail
