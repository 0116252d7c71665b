#pragma once

#include <functional>
#include <vector>

#include "variant.hpp"

namespace fixstep::godot {

using Arguments = std::span<const Variant>;

/// A static method of the class FixstepNative. `call` gets arguments of the declared types, and throws if it fails.
struct Method {
  struct Argument {
    const char* name;
    VariantType type;
  };

  const char* name;
  std::vector<Argument> arguments;
  VariantType result;
  std::function<Variant(Arguments)> call;
};

/// One for each function of the tables.
std::vector<Method> table_methods();
/// The few functions whose arguments follow no rule, and the loops that would be slow in GDScript.
std::vector<Method> irregular_methods();

}  // namespace fixstep::godot
