#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

// The C API as data. tools/api/emit_godot_native.py writes the tables.
namespace fixstep::godot {

enum class Kind : uint8_t {
  Bool,
  Byte,
  Int32,
  Uint32,
  Int64,
  Float,
  Double,
  Text,
  Tuple,   ///< A vector or a quaternion: an Array of its numbers.
  Struct,  ///< A Dictionary.
  Sized,   ///< A struct that begins with its `size`.
  Tagged,  ///< A sized struct whose `type` says which members count.
};

struct Type;

enum class Form : uint8_t { InPlace, Pointer, List };

struct Member {
  const char* name;
  const Type* type;
  uint32_t offset;
  Form form = Form::InPlace;
  uint32_t count_offset = 0;  ///< Of a list's length.
  uint32_t bits_offset = 0;   ///< Of the word that holds `bit`.
  uint64_t bit = 0;           ///< Says that the member is given.
};

struct Constant {
  const char* name;
  uint64_t value;
};

struct Type {
  Kind kind;
  uint32_t size;
  std::span<const Member> members{};
  std::span<const Constant> choices{};  ///< The names that a scene has for the values.
};

enum class Role : uint8_t {
  // GDScript passes these five.
  Value,
  Pointer,
  List,   ///< `link` is the place of its Length.
  InOut,  ///< It also comes back.
  Most,   ///< The most answers that are wanted, in all or for each item of a List.
  Length,
  Stride,  ///< The size of its type.
  Capacity,
  Total,
  // These come back.
  Out,
  OutList,
  Lent,
  LentList,
};

struct Parameter {
  const char* name;
  Role role;
  const Type* type;
  uint32_t link = 0;
};

/// Any argument or result of a C function.
using Word = uint64_t;

struct Function {
  const char* name;
  Word (*call)(const Word* arguments);
  const Type* result;  ///< Null for a status.
  std::span<const Parameter> parameters;
};

extern const std::span<const Function> functions;
extern const std::span<const Constant> constants;

template <class T>
T from_word(Word word) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<T>(static_cast<uintptr_t>(word));  // NOLINT(performance-no-int-to-ptr)
  } else if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(std::bit_cast<double>(word));
  } else {
    return static_cast<T>(word);
  }
}

template <class T>
Word to_word(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<uintptr_t>(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<Word>(double{value});
  } else {
    return static_cast<Word>(value);
  }
}

template <auto function>
Word call_with_words([[maybe_unused]] const Word* words) {
  return [&]<class Result, class... Arguments>(Result (*)(Arguments...)) {
    return [&]<size_t... place>(std::index_sequence<place...>) {
      return to_word(function(from_word<Arguments>(words[place])...));
    }
    (std::index_sequence_for<Arguments...>{});
  }(function);
}

}  // namespace fixstep::godot
