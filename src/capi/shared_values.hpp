#pragma once

#include "capi/loans.hpp"
#include "capi/objects.hpp"

// Meshes and heightmaps, which C holds by handle. They never change, so they need no lock.
namespace fixstep::detail::capi {

struct SharedObject : Object {
  static constexpr Kind kind{"mesh or heightmap"};
  SharedObject(const Kind& own_kind, uint64_t own_hash) : Object(own_kind), hash(own_hash) {}

  uint64_t hash;
};

template <class T>
struct SharedValue final : SharedObject {
  static constexpr Kind kind{std::same_as<T, Mesh> ? "mesh" : "heightmap", &SharedObject::kind};
  explicit SharedValue(const T& given) : SharedObject(kind, given.hash()), value(given) {}

  T value;
};

template <class T>
uint64_t issue_shared(const T& value) {
  return issue_handle(std::make_shared<SharedValue<T>>(value));
}

template <class T>
T read_shared(uint64_t handle) {
  return find_object<SharedValue<T>>(handle)->value;
}

/// Withdraws a handle at its end, unless the caller has destroyed it by then.
struct LentHandle {
  LentHandle() = default;
  LentHandle(const LentHandle&) = delete;
  LentHandle& operator=(const LentHandle&) = delete;
  ~LentHandle() { withdraw_handle(handle); }

  uint64_t handle = 0;
};

template <class T>
uint64_t lend_shared(const T& value, Loans& loans) {
  const auto lent = std::make_shared<LentHandle>();
  loans.hold(lent);
  return lent->handle = issue_shared(value);
}

}  // namespace fixstep::detail::capi
