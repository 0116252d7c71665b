#include "state/contacts/pairs.hpp"

#include "base/reflect/digest.hpp"

namespace fixstep::detail {
namespace {

uint64_t word(int32_t high, int32_t low) {
  return uint64_t{static_cast<uint32_t>(high)} << 32 | static_cast<uint32_t>(low);
}

}  // namespace

uint64_t Touch::digest(bool parked) const { return digest_of(parked ? 1 : 0, key.slots(), key.items()); }

uint64_t Contact::digest(bool parked) const {
  const int32_t status = points << 16 | color << 8 | (embedded ? 2 : 0) | (parked ? 1 : 0);
  return digest_of(0, key.slots(), key.items(), impulse[0], impulse[1], impulse[2], separation[0], separation[1], slack,
                   word(normal[0], normal[1]), word(arm_a[0], arm_b[0]), word(arm_a[1], arm_b[1]),
                   word(arm_a[2], arm_b[2]), word(mass[0], mass[1]), word(mass[2], share_a), word(friction, status),
                   word(feature[0], feature[1]));
}

}  // namespace fixstep::detail
