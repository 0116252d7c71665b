// Registers the class FixstepNative, whose static methods are the C API's functions.
#include <deque>

#include "marshalling.hpp"
#include "methods.hpp"

namespace fixstep::godot {
namespace {

constexpr const char* class_name = "FixstepNative";
constexpr const char* last_error_name = "last_error";
// Godot's PropertyUsageFlags.
constexpr uint32_t usage_default = 6;
constexpr uint32_t usage_nil_is_variant = 1 << 17;

GDExtensionInterfaceGetProcAddress find_function;
GDExtensionClassLibraryPtr library;
std::vector<Method> all_methods;

std::string& last_error() {
  thread_local std::string text;
  return text;
}

template <class Function>
Function godot_function(const char* name) {
  return reinterpret_cast<Function>(find_function(name));
}

/// No exception may reach Godot. A call that fails gives the empty value of its type.
template <class Read>
Variant run(const Method& method, const Read& read_argument) noexcept {
  try {
    std::vector<Variant> arguments;
    arguments.reserve(method.arguments.size());
    for (const auto& [name, type] : method.arguments) {
      Variant& value = arguments.emplace_back(read_argument(arguments.size(), type));
      if (type == float_type && value.type() == int_type) value = Variant::of(static_cast<double>(value.as_int()));
      if (type == string_type && value.type() == GDEXTENSION_VARIANT_TYPE_STRING_NAME)
        value = Variant::text(value.as_text());
      if (type != any_type && value.type() != type)
        throw Refusal(name + (": must be " + Variant::empty(type).type_name()) + ", not " + value.type_name());
    }
    Variant result = method.call(arguments);
    if (method.name != last_error_name) last_error().clear();
    return result;
  } catch (const std::exception& error) {
    last_error() = error.what();
    return Variant::empty(method.result);
  }
}

void call_with_variants(void* data, GDExtensionClassInstancePtr /*instance*/, const GDExtensionConstVariantPtr* given,
                        GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError* error) {
  const Method& method = *static_cast<const Method*>(data);
  if (const auto wanted = static_cast<int32_t>(method.arguments.size()); count != wanted) {
    *error = {count < wanted ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0,
              wanted};
    return;
  }
  run(method, [&](size_t i, VariantType) { return Variant::copy_of(given[i]); }).assign_to_typed(any_type, result);
}

void call_with_types(void* data, GDExtensionClassInstancePtr /*instance*/, const GDExtensionConstTypePtr* given,
                     GDExtensionTypePtr result) {
  const Method& method = *static_cast<const Method*>(data);
  const Variant value = run(method, [&](size_t i, VariantType type) { return Variant::from_typed(type, given[i]); });
  if (result != nullptr) value.assign_to_typed(method.result, result);
}

void register_method(Name& owner, Method& method) {
  Name none{""};
  const Variant no_hint = Variant::text("");
  std::deque<Name> names;
  const auto describe = [&](const char* name, VariantType type) {
    const uint32_t usage = usage_default | (type == any_type ? usage_nil_is_variant : 0);
    return GDExtensionPropertyInfo{type, names.emplace_back(name).get(), none.get(), 0, no_hint.typed(), usage};
  };
  GDExtensionPropertyInfo result = describe("", method.result);
  std::vector<GDExtensionPropertyInfo> arguments;
  for (const auto& [name, type] : method.arguments) arguments.push_back(describe(name, type));
  std::vector<GDExtensionClassMethodArgumentMetadata> metadata(arguments.size());
  const GDExtensionClassMethodInfo info{.name = names.emplace_back(method.name).get(),
                                        .method_userdata = &method,
                                        .call_func = call_with_variants,
                                        .ptrcall_func = call_with_types,
                                        .method_flags = GDEXTENSION_METHOD_FLAG_NORMAL | GDEXTENSION_METHOD_FLAG_STATIC,
                                        .has_return_value = 1,
                                        .return_value_info = &result,
                                        .argument_count = static_cast<uint32_t>(arguments.size()),
                                        .arguments_info = arguments.data(),
                                        .arguments_metadata = metadata.data()};
  godot_function<GDExtensionInterfaceClassdbRegisterExtensionClassMethod>("classdb_register_extension_class_method")(
      library, owner.get(), &info);
}

void initialize(void* /*data*/, GDExtensionInitializationLevel level) {
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  load_interface(find_function);
  Name owner{class_name};
  const GDExtensionClassCreationInfo5 info{.is_abstract = 1, .is_exposed = 1};
  godot_function<GDExtensionInterfaceClassdbRegisterExtensionClass5>("classdb_register_extension_class5")(
      library, owner.get(), Name{"Object"}.get(), &info);

  all_methods = table_methods();
  for (Method& method : irregular_methods()) all_methods.push_back(std::move(method));
  all_methods.push_back({last_error_name, {}, string_type, [](Arguments) { return Variant::text(last_error()); }});
  for (Method& method : all_methods) register_method(owner, method);

  const auto add_constant = godot_function<GDExtensionInterfaceClassdbRegisterExtensionClassIntegerConstant>(
      "classdb_register_extension_class_integer_constant");
  for (const auto& [name, value] : constants)
    add_constant(library, owner.get(), Name{""}.get(), Name{name}.get(), static_cast<GDExtensionInt>(value), 0);
}

void deinitialize(void* /*data*/, GDExtensionInitializationLevel level) {
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  godot_function<GDExtensionInterfaceClassdbUnregisterExtensionClass>("classdb_unregister_extension_class")(
      library, Name{class_name}.get());
  unload_interface();
}

}  // namespace
}  // namespace fixstep::godot

#ifdef _WIN32
#define FIXSTEP_EXPORT __declspec(dllexport)
#else
#define FIXSTEP_EXPORT __attribute__((visibility("default")))
#endif

extern "C" FIXSTEP_EXPORT GDExtensionBool fixstep_godot_init(GDExtensionInterfaceGetProcAddress find,
                                                             GDExtensionClassLibraryPtr library,
                                                             GDExtensionInitialization* initialization) {
  fixstep::godot::find_function = find;
  fixstep::godot::library = library;
  *initialization = {GDEXTENSION_INITIALIZATION_SCENE, nullptr, fixstep::godot::initialize,
                     fixstep::godot::deinitialize};
  return 1;
}
