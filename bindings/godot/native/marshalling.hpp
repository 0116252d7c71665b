#pragma once

#include <stdexcept>
#include <vector>

#include "tables.hpp"
#include "variant.hpp"

// Godot's values to the C API's, and back.
namespace fixstep::godot {

/// Why a call failed.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws the C API's last error, unless `status` is FXS_OK.
void check(int32_t status);

/// Holds all that one call's arguments point to.
class Arena {
 public:
  /// Zeroed values, with the `size` of each set if it has one.
  std::byte* make(const Type& type, size_t count = 1);
  /// These throw a Refusal that names the field.
  Word read_scalar(const Type& type, const Variant& value, std::string_view field);
  std::byte* read(const Type& type, const Variant& value, std::string_view field);
  std::byte* read_list(const Type& type, const Variant& list, std::string_view field, size_t& count);

 private:
  void read_into(std::byte* place, const Type& type, const Variant& value, std::string_view field);
  void read_member(std::byte* owner, const Member& member, const Variant& value);
  std::byte* allocate(size_t size);

  std::vector<std::vector<uint64_t>> blocks_;
};

VariantType variant_type(const Type& type);
VariantType list_type(const Type& type);
Variant scalar_to_variant(const Type& type, Word word);
Variant to_variant(const Type& type, const void* place);
Variant list_to_variant(const Type& type, const void* first, size_t count);

}  // namespace fixstep::godot
