#include <map>

#include "fixstep/game_state.hpp"
#include "lockstep/state_format.hpp"

namespace fixstep {

using namespace detail::lockstep;

class StateWriter::Impl {
 public:
  explicit Impl(std::vector<uint8_t>& bytes) : out_(bytes) {
    out_.insert(out_.end(), state_mark.begin(), state_mark.end());
  }

  void write(FieldType type, std::string_view name, std::initializer_list<uint64_t> numbers) {
    std::optional<size_t>& items_left = levels_.back();
    if (items_left) {
      if (*items_left == 0) throw Error(ErrorCode::InvalidState, "", "the list has all its items");
      if (!name.empty()) throw Error(ErrorCode::InvalidValue, "name", "must be empty for an item of a list");
      --*items_left;
      out_.push_back(static_cast<uint8_t>(type));
    } else {
      write_named(type, name);
    }
    for (const uint64_t number : numbers) put_varint(out_, number);
  }

  void write_text(std::string_view text) { put_text(out_, text); }

  void begin(std::string_view name, std::optional<size_t> count) {
    if (levels_.size() > max_state_depth) throw Error(ErrorCode::LimitExceeded, "", "values nest at most 32 deep");
    write(count ? FieldType::List : FieldType::Record, name, {});
    if (count) put_varint(out_, *count);
    levels_.push_back(count);
  }

  void end() {
    if (levels_.size() == 1) throw Error(ErrorCode::InvalidState, "", "no record or list was begun");
    if (levels_.back().value_or(0) != 0) throw Error(ErrorCode::InvalidState, "", "the list lacks items");
    levels_.pop_back();
    out_.push_back(static_cast<uint8_t>(FieldType::End));
  }

  void finish() const {
    if (levels_.size() != 1) throw Error(ErrorCode::InvalidState, "", "a record or a list is not ended");
  }

 private:
  void write_named(FieldType type, std::string_view name) {
    const auto known = numbers_.find(name);
    const bool is_new = known == numbers_.end();
    if (is_new && !is_field_name(name))
      throw Error(ErrorCode::InvalidValue, "name", "must have 1 to 64 printable ASCII characters");
    out_.push_back(static_cast<uint8_t>(type));
    put_varint(out_, is_new ? numbers_.size() : known->second);
    if (!is_new) return;
    write_text(name);
    numbers_.emplace(name, numbers_.size());
  }

  std::vector<uint8_t>& out_;
  std::map<std::string, size_t, std::less<>> numbers_;
  std::vector<std::optional<size_t>> levels_{std::nullopt};  ///< For a list, how many items it lacks.
};

StateWriter::StateWriter(std::vector<uint8_t>& bytes) : impl_(std::make_unique<Impl>(bytes)) {}
StateWriter::StateWriter(StateWriter&& other) noexcept = default;
StateWriter& StateWriter::operator=(StateWriter&& other) noexcept = default;
StateWriter::~StateWriter() = default;

void StateWriter::write_bool(std::string_view name, bool value) {
  impl_->write(FieldType::Bool, name, {value ? 1U : 0U});
}
void StateWriter::write_int(std::string_view name, int64_t value) {
  impl_->write(FieldType::Int, name, {to_zigzag(value)});
}
void StateWriter::write_uint(std::string_view name, uint64_t value) { impl_->write(FieldType::Uint, name, {value}); }
void StateWriter::write_fixed(std::string_view name, Fixed value) {
  impl_->write(FieldType::Fixed, name, {to_zigzag(value.raw())});
}
void StateWriter::write_vec2(std::string_view name, Vec2 value) {
  impl_->write(FieldType::Vec2, name, {to_zigzag(value.x.raw()), to_zigzag(value.y.raw())});
}
void StateWriter::write_body(std::string_view name, BodyId value) {
  impl_->write(FieldType::Body, name, {value.index, value.generation});
}
void StateWriter::write_text(std::string_view name, std::string_view value) {
  impl_->write(FieldType::Text, name, {});
  impl_->write_text(value);
}
void StateWriter::begin_record(std::string_view name) { impl_->begin(name, {}); }
void StateWriter::begin_list(std::string_view name, size_t count) { impl_->begin(name, count); }
void StateWriter::end() { impl_->end(); }
void StateWriter::finish() const { impl_->finish(); }

}  // namespace fixstep
