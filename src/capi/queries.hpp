#pragma once

#include "capi/field_writers.hpp"

// What the queries of shapes and those of volumes share.
namespace fixstep::detail::capi {

/// `filter` may be null.
QueryFilter read_filter(const fxs_query_filter* filter);

inline constexpr auto found_or_zeros = [](const auto& found) {
  return found ? to_c(*found) : decltype(to_c(*found)){};
};

/// Runs `query` on a buffer of the thread's own, which grows with the answers and not with the caller's capacity.
template <class Answer, class C, class Query>
void answer(const Output<C>& out, uint32_t* total, Query query) {
  thread_local std::vector<Answer> answers(64);
  uint32_t& result = required(total, "total");
  Found found = query(std::span{answers}.first(std::min(answers.size(), out.capacity())));
  if (const size_t wanted = std::min(found.total, out.capacity()); wanted > found.count) {
    answers.resize(wanted);
    found = query(std::span{answers});
  }
  out.fill(std::span{answers}.first(found.count), as_c);
  result = static_cast<uint32_t>(found.total);
}

}  // namespace fixstep::detail::capi
