#include "variant.hpp"

#include <algorithm>
#include <optional>

namespace fixstep::godot {
namespace {

struct Interface {
  GDExtensionInterfaceGetProcAddress find;

  template <class Function>
  Function load(const char* name) const {
    return reinterpret_cast<Function>(find(name));
  }

#define FIXSTEP_LOAD(Type, name) GDExtensionInterface##Type name = load<GDExtensionInterface##Type>(#name)
  FIXSTEP_LOAD(VariantNewCopy, variant_new_copy);
  FIXSTEP_LOAD(VariantDestroy, variant_destroy);
  FIXSTEP_LOAD(VariantConstruct, variant_construct);
  FIXSTEP_LOAD(VariantCall, variant_call);
  FIXSTEP_LOAD(VariantGet, variant_get);
  FIXSTEP_LOAD(VariantSet, variant_set);
  FIXSTEP_LOAD(VariantGetType, variant_get_type);
  FIXSTEP_LOAD(VariantGetTypeName, variant_get_type_name);
  FIXSTEP_LOAD(VariantStringify, variant_stringify);
  FIXSTEP_LOAD(VariantGetPtrDestructor, variant_get_ptr_destructor);
  FIXSTEP_LOAD(GetVariantFromTypeConstructor, get_variant_from_type_constructor);
  FIXSTEP_LOAD(GetVariantToTypeConstructor, get_variant_to_type_constructor);
  FIXSTEP_LOAD(GetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter);
  FIXSTEP_LOAD(StringNewWithUtf8CharsAndLen2, string_new_with_utf8_chars_and_len2);
  FIXSTEP_LOAD(StringToUtf8Chars, string_to_utf8_chars);
  FIXSTEP_LOAD(StringNameNewWithUtf8Chars, string_name_new_with_utf8_chars);
  FIXSTEP_LOAD(PackedByteArrayOperatorIndex, packed_byte_array_operator_index);
  FIXSTEP_LOAD(PackedByteArrayOperatorIndexConst, packed_byte_array_operator_index_const);
  FIXSTEP_LOAD(PackedInt64ArrayOperatorIndex, packed_int64_array_operator_index);
  FIXSTEP_LOAD(PackedInt64ArrayOperatorIndexConst, packed_int64_array_operator_index_const);
  FIXSTEP_LOAD(PackedFloat32ArrayOperatorIndex, packed_float32_array_operator_index);
  FIXSTEP_LOAD(ClassdbGetMethodBind, classdb_get_method_bind);
  FIXSTEP_LOAD(ObjectMethodBindPtrcall, object_method_bind_ptrcall);
  FIXSTEP_LOAD(ObjectGetInstanceFromId, object_get_instance_from_id);
#undef FIXSTEP_LOAD
};

std::optional<Interface> api;

struct Methods {
  Name size{"size"};
  Name resize{"resize"};
  Name keys{"keys"};
  // Bound once, since it is asked for every event. The number is the hash of its signature in extension_api.json.
  GDExtensionMethodBindPtr has_connections =
      api->classdb_get_method_bind(Name{"Object"}.get(), Name{"has_connections"}.get(), 2619796661);
};

std::optional<Methods> methods;

/// A String that Godot writes.
struct String {
  String() = default;
  String(const String&) = delete;
  String& operator=(const String&) = delete;
  ~String() { api->variant_get_ptr_destructor(string_type)(&opaque); }

  [[nodiscard]] std::string utf8() const {
    std::string text(api->string_to_utf8_chars(&opaque, nullptr, 0), '\0');
    api->string_to_utf8_chars(&opaque, text.data(), static_cast<GDExtensionInt>(text.size()));
    return text;
  }

  void* opaque = nullptr;
};

}  // namespace

void load_interface(GDExtensionInterfaceGetProcAddress find) {
  api = Interface{find};
  methods.emplace();
}

void unload_interface() { methods.reset(); }

Name::Name(const char* text) { api->string_name_new_with_utf8_chars(&opaque_, text); }
Name::~Name() { api->variant_get_ptr_destructor(GDEXTENSION_VARIANT_TYPE_STRING_NAME)(&opaque_); }

Variant::Variant(const Variant& other) { api->variant_new_copy(self(), other.self()); }
Variant::~Variant() { api->variant_destroy(self()); }

Variant Variant::copy_of(GDExtensionConstVariantPtr variant) {
  Variant made;
  api->variant_new_copy(made.self(), variant);
  return made;
}

Variant Variant::from_typed(VariantType type, const void* value) {
  if (type == any_type) return copy_of(value);
  Variant made;
  api->get_variant_from_type_constructor(type)(made.self(), const_cast<void*>(value));
  return made;
}

void Variant::assign_to_typed(VariantType type, void* value) const {
  if (type == any_type) {
    api->variant_destroy(value);
    return api->variant_new_copy(value, self());
  }
  if (const GDExtensionPtrDestructor destroy = api->variant_get_ptr_destructor(type)) destroy(value);
  api->get_variant_to_type_constructor(type)(value, self());
}

Variant Variant::empty(VariantType type) {
  Variant made;
  GDExtensionCallError error{};
  api->variant_construct(type, made.self(), nullptr, 0, &error);
  return made;
}

Variant Variant::of(bool value) { return from_typed(bool_type, &value); }
Variant Variant::of(int64_t value) { return from_typed(int_type, &value); }
Variant Variant::of(double value) { return from_typed(float_type, &value); }

Variant Variant::text(std::string_view utf8) {
  String string;
  if (!utf8.empty())
    api->string_new_with_utf8_chars_and_len2(&string.opaque, utf8.data(), static_cast<GDExtensionInt>(utf8.size()));
  return from_typed(string_type, &string.opaque);
}

Variant Variant::resized(VariantType type, size_t size) {
  Variant made = empty(type);
  if (size != 0) made.call(methods->resize, {of(static_cast<int64_t>(size)).self()});
  return made;
}

Variant Variant::array(size_t size) { return resized(array_type, size); }

Variant Variant::packed(std::span<const uint8_t> items) {
  Variant made = resized(bytes_type, items.size());
  if (!items.empty()) std::ranges::copy(items, api->packed_byte_array_operator_index(made.typed(), 0));
  return made;
}

Variant Variant::packed(std::span<const int64_t> items) {
  Variant made = resized(ints_type, items.size());
  if (!items.empty()) std::ranges::copy(items, api->packed_int64_array_operator_index(made.typed(), 0));
  return made;
}

Variant Variant::packed(std::span<const float> items) {
  Variant made = resized(floats_type, items.size());
  if (!items.empty()) std::ranges::copy(items, api->packed_float32_array_operator_index(made.typed(), 0));
  return made;
}

VariantType Variant::type() const { return api->variant_get_type(self()); }

std::string Variant::type_name() const {
  String name;
  api->variant_get_type_name(type(), &name.opaque);
  return name.utf8();
}

void* Variant::typed() const { return api->variant_get_ptr_internal_getter(type())(self()); }

bool Variant::as_bool() const { return *static_cast<const bool*>(typed()); }
int64_t Variant::as_int() const { return *static_cast<const int64_t*>(typed()); }
double Variant::as_float() const { return *static_cast<const double*>(typed()); }

std::span<const uint8_t> Variant::as_bytes() const {
  const size_t count = size();
  return {count != 0 ? api->packed_byte_array_operator_index_const(typed(), 0) : nullptr, count};
}

std::span<const int64_t> Variant::as_ints() const {
  const size_t count = size();
  return {count != 0 ? api->packed_int64_array_operator_index_const(typed(), 0) : nullptr, count};
}

std::string Variant::as_text() const {
  String string;
  api->variant_stringify(self(), &string.opaque);
  return string.utf8();
}

size_t Variant::size() const { return static_cast<size_t>(call(methods->size).as_int()); }

Variant Variant::get(const Variant& key) const {
  Variant item;
  GDExtensionBool found = 0;
  api->variant_get(self(), key.self(), item.self(), &found);
  if (found == 0) item = {};
  return item;
}

void Variant::set(const Variant& key, const Variant& value) {
  GDExtensionBool done = 0;
  api->variant_set(self(), key.self(), value.self(), &done);
}

Variant Variant::keys() const { return call(methods->keys); }

Variant Variant::call(Name& method, std::initializer_list<GDExtensionConstVariantPtr> arguments) const {
  Variant result;
  GDExtensionCallError error{};
  api->variant_call(self(), method.get(), arguments.begin(), static_cast<GDExtensionInt>(arguments.size()),
                    result.self(), &error);
  return result;
}

Signal::Signal(Variant name)
    : name_(std::move(name)), typed_(name_.type() == GDEXTENSION_VARIANT_TYPE_STRING_NAME ? name_.typed() : nullptr) {}

bool Signal::has_connections(int64_t instance_id) const {
  GDExtensionObjectPtr object = api->object_get_instance_from_id(static_cast<GDObjectInstanceID>(instance_id));
  GDExtensionBool answer = 0;
  if (object != nullptr && typed_ != nullptr)
    api->object_method_bind_ptrcall(methods->has_connections, object, &typed_, &answer);
  return answer != 0;
}

}  // namespace fixstep::godot
