#pragma once

#include "base/inlining.hpp"
#include "base/reflect/field_constants.hpp"

namespace fixstep::detail {

/// Assigns every member of a record but one, whether it is a field or derived.
template <auto Skipped, Record T>
FIXSTEP_SHORT void assign_all_but(T& to, const T& from) {
  const auto assign = [&]<class Each>(Each /*each*/) {
    if constexpr (!same_member(Skipped, Each::field.member)) to.*Each::field.member = from.*Each::field.member;
  };
  for_each_constant<T>(assign);
  for_each_derived_constant<T>(assign);
}

}  // namespace fixstep::detail
