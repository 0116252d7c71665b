#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <tuple>

#include "base/reflect/digest.hpp"

namespace fixstep::detail::space {

/// Gives the `Data` that is in memory with these parts, or else builds it. So equal meshes are one object, however they
/// were made: loading one again builds no tree, and comparing two reads neither.
template <class Data>
class Interned {
 public:
  /// `parts_of` gives a tuple of what a Data was built from.
  template <class PartsOf, class... Parts>
  static std::shared_ptr<const Data> of(PartsOf parts_of, Parts... parts) {
    static Interned all;
    const uint64_t key = (key_of(parts) + ...);
    std::unique_lock lock{all.mutex_};
    if (auto found = all.find(key, parts_of, std::tie(parts...))) return found;
    lock.unlock();
    auto built = std::make_shared<const Data>(std::move(parts)...);
    lock.lock();
    // Another thread may have built it meanwhile.
    if (auto found = all.find(key, parts_of, parts_of(*built))) return found;
    all.add(key, built);
    return built;
  }

 private:
  // A key never leaves the process, so it may depend on the byte order.
  template <class T>
  static uint64_t key_of(const std::vector<T>& items) {
    return digest_text({reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)});
  }
  static uint64_t key_of(Fixed number) { return digest_of(0, number.raw()); }
  static uint64_t key_of(uint32_t number) { return number; }

  template <class PartsOf, class Tuple>
  [[nodiscard]] std::shared_ptr<const Data> find(uint64_t key, PartsOf parts_of, const Tuple& parts) const {
    for (auto [entry, end] = entries_.equal_range(key); entry != end; ++entry) {
      std::shared_ptr<const Data> data = entry->second.lock();
      if (data && parts_of(*data) == parts) return data;
    }
    return {};
  }

  void add(uint64_t key, const std::shared_ptr<const Data>& data) {
    if (entries_.size() >= next_sweep_) {
      std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
      next_sweep_ = 2 * entries_.size() + 16;
    }
    entries_.emplace(key, data);
  }

  std::mutex mutex_;
  std::multimap<uint64_t, std::weak_ptr<const Data>> entries_;
  size_t next_sweep_ = 0;
};

}  // namespace fixstep::detail::space
