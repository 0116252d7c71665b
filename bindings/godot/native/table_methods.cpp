#include <algorithm>
#include <optional>

#include "marshalling.hpp"
#include "methods.hpp"

namespace fixstep::godot {
namespace {

constexpr size_t most_parameters = 16;
constexpr size_t first_capacity = 32;

bool is_passed(const Parameter& parameter) { return parameter.role <= Role::Most; }
bool comes_back(const Parameter& parameter) { return parameter.role == Role::InOut || parameter.role >= Role::Out; }

/// One call of a C function.
class Call {
 public:
  Call(const Function& function, Arguments arguments) : function_(function) {
    for (size_t place = 0, next = 0; place < function.parameters.size(); ++place) {
      if (is_passed(function.parameters[place])) take(place, arguments[next++]);
    }
  }

  /// What the function writes: true if that is nothing, and a Dictionary by the parameters' names if it is several.
  Variant run() {
    if (function_.result != nullptr) return scalar_to_variant(*function_.result, function_.call(words_.data()));
    const bool grows = has(Role::Capacity);
    size_t capacity = grows ? first_capacity : length_.value_or(1) * most_;
    invoke(capacity);
    while (grows && total_ > capacity) invoke(capacity = total_);
    const size_t count = has(Role::Total) ? total_ : capacity;

    const auto outputs = std::ranges::count_if(function_.parameters, comes_back);
    Variant all = outputs == 0 ? Variant::of(true) : Variant::empty(dictionary_type);
    for (size_t place = 0; place < function_.parameters.size(); ++place) {
      const Parameter& parameter = function_.parameters[place];
      if (!comes_back(parameter)) continue;
      if (outputs == 1) return output(place, count);
      all.set(Variant::text(parameter.name), output(place, count));
    }
    return all;
  }

 private:
  [[nodiscard]] bool has(Role role) const {
    return std::ranges::any_of(function_.parameters, [&](const Parameter& each) { return each.role == role; });
  }

  void take(size_t place, const Variant& value) {
    const auto& [name, role, type, link] = function_.parameters[place];
    if (role == Role::List) {
      size_t length = 0;
      words_[place] = to_word(arena_.read_list(*type, value, name, length));
      if (length_ && link == length_place_ && length != *length_)
        throw Refusal(std::string{name} + ": the lists differ in length");
      words_[link] = *(length_ = length);
      length_place_ = link;
    } else if (role == Role::Pointer || role == Role::InOut) {
      words_[place] = value.is_nil() ? 0 : to_word(arena_.read(*type, value, name));
    } else {
      words_[place] = arena_.read_scalar(*type, value, name);
      if (role == Role::Most) most_ = static_cast<size_t>(words_[place]);
    }
  }

  void invoke(size_t capacity) {
    const Parameter* total = nullptr;
    for (size_t place = 0; place < function_.parameters.size(); ++place) {
      const Parameter& parameter = function_.parameters[place];
      Word& word = words_[place];
      if (parameter.role == Role::Stride) word = parameter.type->size;
      if (parameter.role == Role::Capacity) word = capacity;
      if (parameter.role == Role::Out) word = to_word(arena_.make(*parameter.type));
      if (parameter.role == Role::OutList) word = to_word(arena_.make(*parameter.type, capacity));
      if (parameter.role >= Role::Lent) word = to_word(&loans_[place]);
      if (parameter.role == Role::Total) total = &parameter;
    }
    // A total is a uint32_t or a size_t.
    uint32_t narrow = 0;
    size_t wide = 0;
    if (total != nullptr)
      words_[total - function_.parameters.data()] = total->type->size == 4 ? to_word(&narrow) : to_word(&wide);
    check(from_word<int32_t>(function_.call(words_.data())));
    total_ = narrow + wide;
  }

  [[nodiscard]] Variant output(size_t place, size_t count) const {
    const Parameter& parameter = function_.parameters[place];
    const Type& type = *parameter.type;
    const void* value = parameter.role >= Role::Lent ? loans_[place] : from_word<const void*>(words_[place]);
    if (parameter.role == Role::OutList || parameter.role == Role::LentList) return list_to_variant(type, value, count);
    if (type.kind == Kind::Text) return scalar_to_variant(type, to_word(value));
    return value != nullptr ? to_variant(type, value) : Variant::empty(variant_type(type));
  }

  const Function& function_;
  Arena arena_;
  std::array<Word, most_parameters> words_{};
  std::array<const void*, most_parameters> loans_{};
  std::optional<size_t> length_;
  uint32_t length_place_ = 0;
  size_t most_ = 1;
  size_t total_ = 0;
};

VariantType result_of(const Function& function) {
  if (function.result != nullptr) return variant_type(*function.result);
  const auto outputs = std::ranges::count_if(function.parameters, comes_back);
  if (outputs != 1) return outputs == 0 ? bool_type : dictionary_type;
  const Parameter& only = *std::ranges::find_if(function.parameters, comes_back);
  return only.role == Role::OutList || only.role == Role::LentList ? list_type(*only.type) : variant_type(*only.type);
}

}  // namespace

std::vector<Method> table_methods() {
  std::vector<Method> methods;
  for (const Function& function : functions) {
    Method method{function.name, {}, result_of(function), [&](Arguments given) { return Call{function, given}.run(); }};
    for (const Parameter& parameter : function.parameters) {
      // A pointer may be null, and a list any kind of array.
      const bool is_open = parameter.role == Role::Pointer || parameter.role == Role::List;
      if (is_passed(parameter))
        method.arguments.push_back({parameter.name, is_open ? any_type : variant_type(*parameter.type)});
    }
    methods.push_back(std::move(method));
  }
  return methods;
}

}  // namespace fixstep::godot
