#pragma once

#include <cstddef>

namespace fixstep::bench {

/// A Simulation also derives from this if its engine can go back in time.
class Rewindable {
 public:
  virtual ~Rewindable() = default;
  virtual void save() = 0;
  virtual void restore() = 0;
  /// The size of the present state as a file.
  [[nodiscard]] virtual size_t snapshot_bytes() const = 0;
};

}  // namespace fixstep::bench
