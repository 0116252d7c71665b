#pragma once

#include "io/binary/layout.hpp"

namespace fixstep::detail::json {

/// A variant of records is one flat object, with a tag that names the alternative.
inline std::string_view tag_key(const Layout& variant) { return &variant == &layout_of<Command>() ? "do" : "type"; }

}  // namespace fixstep::detail::json
