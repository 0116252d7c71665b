#include "lockstep/state_format.hpp"

#include <algorithm>

namespace fixstep::detail::lockstep {

bool is_field_name(std::string_view name) {
  return !name.empty() && name.size() <= 64 && std::ranges::all_of(name, [](char c) { return c >= ' ' && c <= '~'; });
}

StateScanner::StateScanner(std::span<const uint8_t> bytes) : in_(bytes) {
  if (bytes.size() < state_mark.size() || !std::ranges::equal(in_.take(state_mark.size()), state_mark)) {
    damaged("the bytes are not a StateWriter's");
  }
}

StateField StateScanner::next() {
  if (finished()) damaged("the state has ended");
  Level& level = levels_.back();
  const bool outermost = levels_.size() == 1;
  StateField field;
  if (!outermost || in_.left() != 0)
    field.type = static_cast<FieldType>(in_.varint(static_cast<uint8_t>(FieldType::Text)));
  const bool ends = field.type == FieldType::End;
  if (level.is_list && ends != (level.fields_read == level.count)) damaged("a list has the wrong number of items");
  if (ends) {
    if (outermost && in_.left() != 0) damaged("bytes are left over");
    levels_.pop_back();
    return field;
  }
  if (!level.is_list) field.name = level.name = read_name();
  ++level.fields_read;
  read_value(field);
  return field;
}

std::string_view StateScanner::read_name() {
  const auto number = static_cast<size_t>(in_.varint(names_.size()));
  if (number < names_.size()) return names_[number];
  const std::string_view name = in_.text();
  if (!is_field_name(name)) damaged("a name is not valid");
  return names_.emplace_back(name);
}

void StateScanner::read_value(StateField& field) {
  switch (field.type) {
    case FieldType::List:
      field.numbers[0] = in_.varint(in_.left());
      [[fallthrough]];
    case FieldType::Record:
      if (levels_.size() > max_state_depth) damaged("values are nested too deep");
      levels_.push_back({field.type == FieldType::List, field.numbers[0]});
      break;
    case FieldType::Bool:
      field.numbers[0] = in_.varint(1);
      break;
    case FieldType::Vec2:
      field.numbers = {in_.varint(), in_.varint()};
      break;
    case FieldType::Body:
      field.numbers = {in_.varint(UINT32_MAX), in_.varint(UINT32_MAX)};
      break;
    case FieldType::Text:
      field.text = in_.text();
      break;
    default:
      field.numbers[0] = in_.varint();
  }
}

std::string StateScanner::path() const {
  std::string path;
  for (const Level& level : levels_) {
    if (level.fields_read == 0) break;
    if (level.is_list) {
      path += "[" + std::to_string(level.fields_read - 1) + "]";
    } else {
      (path += path.empty() ? "" : ".") += level.name;
    }
  }
  return path;
}

void StateScanner::damaged(const char* cause) const { throw Error(ErrorCode::BadFile, path(), cause); }

}  // namespace fixstep::detail::lockstep
