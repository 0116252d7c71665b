#include "state/bodies/names.hpp"

#include "base/reflect/digest.hpp"

namespace fixstep::detail {

uint32_t Names::find(std::string_view name) const {
  return index_.find(spread(digest_text(name)), [&](uint32_t slot) { return of(slot) == name; });
}

void Names::set(uint32_t slot, std::string_view name) {
  if (of(slot) == name) return;
  const auto hash_of = [this](uint32_t row) { return spread(digest_text(of(row))); };
  if (slot >= spans_.size()) spans_.resize(slot + 1);
  if (spans_[slot].size != 0) {
    index_.erase(slot, hash_of);
    unused_ += spans_[slot].size;
    spans_[slot] = {};
  }
  if (name.empty()) return;
  if (unused_ > text_.size() / 2 + spans_.size()) compact();
  spans_[slot] = {static_cast<uint32_t>(text_.size()), static_cast<uint32_t>(name.size())};
  text_.insert(text_.end(), name.begin(), name.end());
  index_.insert(slot, hash_of);
}

void Names::compact() {
  std::vector<char> packed;
  for (Span& span : spans_) {
    const auto start = static_cast<uint32_t>(packed.size());
    packed.insert(packed.end(), text_.begin() + span.start, text_.begin() + span.start + span.size);
    span.start = start;
  }
  text_.swap(packed);
  unused_ = 0;
}

}  // namespace fixstep::detail
