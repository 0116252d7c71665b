#pragma once

#include <memory>
#include <mutex>
#include <shared_mutex>

#include "capi/boundary.hpp"
#include "fixstep/world.hpp"

// The objects behind the handles. A call holds a reference to its object, so another thread may destroy it meanwhile.
namespace fixstep::detail::capi {

/// A type tag: each class of object has one static Kind, and kinds are compared by address.
struct Kind {
  const char* name;
  const Kind* family = nullptr;  ///< The Kind of a base class, as which the object may be found too.
};

struct Object {
  explicit Object(const Kind& own_kind) : kind_of_object(&own_kind) {}
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  const Kind* kind_of_object;
};

uint64_t issue_handle(std::shared_ptr<Object> object);
/// Does nothing for a stale handle.
void withdraw_handle(uint64_t handle);
/// Throws Error for a handle that names no such object.
std::shared_ptr<Object> find_object(uint64_t handle, const Kind& kind);

template <class T>
std::shared_ptr<T> find_object(uint64_t handle) {
  return std::static_pointer_cast<T>(find_object(handle, T::kind));
}

struct WorldObject final : Object {
  static constexpr Kind kind{"world"};
  explicit WorldObject(World made) : Object(kind), world(std::move(made)) {}
  std::shared_mutex& mutex() { return own_mutex; }

  World world;
  std::shared_mutex own_mutex;
};

/// An object that works on one world. It keeps the world alive, and uses the world's lock as its own.
struct Attachment : Object {
  Attachment(const Kind& own_kind, std::shared_ptr<WorldObject> own_home)
      : Object(own_kind), home(std::move(own_home)), world(home->world) {}
  [[nodiscard]] std::shared_mutex& mutex() const { return home->mutex(); }

  std::shared_ptr<WorldObject> home;
  World& world;
};

/// Gives handles to an attachment and to its world: both or neither.
void issue_handles(const std::shared_ptr<Attachment>& attachment, uint64_t& own_handle, fxs_world& world_handle);

/// An object, found and locked.
template <class T, class Lock, class View>
class Access {
 public:
  explicit Access(uint64_t handle) : object_(find_object<T>(handle)), lock_(object_->mutex()) {}
  View* operator->() const { return object_.get(); }
  View& operator*() const { return *object_; }

 private:
  std::shared_ptr<T> object_;  ///< Outlives the lock, which its destructor may take.
  Lock lock_;
};

template <class T = WorldObject>
using Reading = Access<T, std::shared_lock<std::shared_mutex>, const T>;
template <class T = WorldObject>
using Writing = Access<T, std::lock_guard<std::shared_mutex>, T>;

fxs_status run_reading(fxs_world world, void (*call)(const void*, const World&), const void* context) noexcept;
fxs_status run_writing(fxs_world world, void (*call)(const void*, World&), const void* context) noexcept;

/// These two are `guarded`, with a world locked.
template <class Call>
fxs_status read_world(fxs_world handle, const Call& call) noexcept {
  return run_reading(
      handle, [](const void* context, const World& world) { (*static_cast<const Call*>(context))(world); }, &call);
}

template <class Call>
fxs_status change_world(fxs_world handle, const Call& call) noexcept {
  return run_writing(
      handle, [](const void* context, World& world) { (*static_cast<const Call*>(context))(world); }, &call);
}

}  // namespace fixstep::detail::capi
