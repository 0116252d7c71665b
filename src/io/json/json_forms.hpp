#pragma once

#include "io/binary/layout.hpp"

// Where JSON departs from a value's layout, for the reader and the writer alike.
namespace fixstep::detail::json {

/// A variant of records is one flat object, with a tag that names the alternative.
inline std::string_view tag_key(const Layout& variant) { return &variant == &layout_of<Command>() ? "do" : "type"; }

/// A shape's geometry shares the shape's own object, and so do a particle system's settings.
inline bool is_inlined(const Layout::Member& field) { return field.name == "geometry" || field.name == "settings"; }

}  // namespace fixstep::detail::json
