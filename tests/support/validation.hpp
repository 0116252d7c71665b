#pragma once

#include "world/validator.hpp"

namespace fixstep::test {

/// Turns the validation of every step on or off while it lives. Validating allocates, so a test that counts
/// allocations turns it off.
class Validation {
 public:
  explicit Validation(bool on) : before_(detail::validates_steps.exchange(on)) {}
  Validation(const Validation&) = delete;
  Validation& operator=(const Validation&) = delete;
  ~Validation() { detail::validates_steps = before_; }

 private:
  bool before_;
};

}  // namespace fixstep::test
