#include "capi/objects.hpp"

#include <array>
#include <atomic>
#include <utility>

namespace fixstep::detail::capi {
namespace {

/// Each slot has a lock and a cache line of its own, so that threads with different worlds never contend.
struct alignas(64) Slot {
  std::mutex mutex;
  std::shared_ptr<Object> object;
  uint32_t generation = 1;
  uint32_t next_free = 0;
};

/// A handle is a generation, then `object_bit`, then an index. Slots never move, so a look-up takes no shared lock.
class HandleTable {
 public:
  uint64_t issue(std::shared_ptr<Object> object) {
    const uint32_t index = take_free_slot();
    Slot& slot = *slot_at(index);
    const std::lock_guard lock{slot.mutex};
    slot.object = std::move(object);
    return uint64_t{slot.generation} << 32 | object_bit | index;
  }

  /// These two give null for a stale handle.
  std::shared_ptr<Object> find(uint64_t handle) {
    Slot* slot = slot_at(index_of(handle));
    if (slot == nullptr) return {};
    const std::lock_guard lock{slot->mutex};
    return slot->generation == handle >> 32 ? slot->object : nullptr;
  }

  std::shared_ptr<Object> withdraw(uint64_t handle) {
    Slot* slot = slot_at(index_of(handle));
    if (slot == nullptr) return {};
    const std::lock_guard table_lock{mutex_};
    const std::lock_guard lock{slot->mutex};
    if (slot->generation != handle >> 32 || !slot->object) return {};
    // A slot that has used up its generations is never used again.
    if (++slot->generation != 0) slot->next_free = std::exchange(first_free_, index_of(handle));
    return std::move(slot->object);
  }

 private:
  /// Never set in the handle of a body or a joint, so passing one of those as an object is caught.
  static constexpr uint32_t object_bit = 1U << 31;
  static constexpr uint32_t chunk_slots = 512;
  static constexpr uint32_t most_chunks = 4096;
  static constexpr uint32_t no_slot = UINT32_MAX;

  static uint32_t index_of(uint64_t handle) { return static_cast<uint32_t>(handle) ^ object_bit; }

  Slot* slot_at(uint32_t index) {
    if (index / chunk_slots >= most_chunks) return nullptr;
    Slot* chunk = chunks_[index / chunk_slots].load(std::memory_order_acquire);
    return chunk == nullptr ? nullptr : chunk + index % chunk_slots;
  }

  uint32_t take_free_slot() {
    const std::lock_guard lock{mutex_};
    if (first_free_ != no_slot) return std::exchange(first_free_, slot_at(first_free_)->next_free);
    if (used_ == chunk_slots * most_chunks) refuse(ErrorCode::LimitExceeded, "", "2097152 objects are alive already");
    if (used_ % chunk_slots == 0) chunks_[used_ / chunk_slots].store(new Slot[chunk_slots], std::memory_order_release);
    return used_++;
  }

  std::array<std::atomic<Slot*>, most_chunks> chunks_{};
  std::mutex mutex_;  ///< For the two below, and each slot's `next_free`.
  uint32_t first_free_ = no_slot;
  uint32_t used_ = 0;
};

HandleTable& handle_table() {
  // Never destroyed: a garbage collector may destroy objects while the process exits.
  static auto* const table = new HandleTable;
  return *table;
}

[[noreturn]] void refuse_handle(uint64_t handle, const char* field) {
  refuse(ErrorCode::StaleHandle, field, handle == 0 ? "is the null handle" : "was destroyed, or never made");
}

}  // namespace

uint64_t issue_handle(std::shared_ptr<Object> object) { return handle_table().issue(std::move(object)); }

void withdraw_handle(uint64_t handle) { handle_table().withdraw(handle); }

void issue_handles(const std::shared_ptr<Attachment>& attachment, uint64_t& own_handle, fxs_world& world_handle) {
  const uint64_t first = issue_handle(attachment);
  try {
    world_handle = issue_handle(attachment->home);
  } catch (...) {
    withdraw_handle(first);
    throw;
  }
  own_handle = first;
}

std::shared_ptr<Object> find_object(uint64_t handle, const Kind& kind) {
  std::shared_ptr<Object> object = handle_table().find(handle);
  if (!object) refuse_handle(handle, kind.name);
  if (object->kind_of_object != &kind && object->kind_of_object->family != &kind)
    throw Error(ErrorCode::StaleHandle, kind.name, std::string("is the handle of a ") + object->kind_of_object->name);
  return object;
}

fxs_status run_reading(fxs_world world, void (*call)(const void*, const World&), const void* context) noexcept {
  return guarded([&] {
    call(
        context, Reading<> { world } -> world);
  });
}

fxs_status run_writing(fxs_world world, void (*call)(const void*, World&), const void* context) noexcept {
  return guarded([&] {
    call(
        context, Writing<> { world } -> world);
  });
}

}  // namespace fixstep::detail::capi

using namespace fixstep::detail::capi;

fxs_status fxs_destroy(uint64_t object) {
  return guarded([&] {
    if (!handle_table().withdraw(object)) refuse_handle(object, "object");
  });
}
