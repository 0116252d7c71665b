#pragma once

#include "capi/loans.hpp"
#include "capi/values.hpp"
#include "fixstep/settings.hpp"

// The few fields whose C form follows no general rule. The generated conversions call these; tools/api/c_rules.py lists
// the fields.
namespace fixstep::detail::capi {

/// C has only `shapes`, where C++ also has the short form `shape`.
void read_irregular_fields(const fxs_body_def& c, BodyDef& cpp);
void write_irregular_fields(const BodyDef& cpp, Loans& loans, fxs_body_def& c);

/// The preset, the bounds and the cell size. Reading clears their bits.
void read_irregular_fields(fxs_settings& c, WorldSettings& cpp);
void write_irregular_fields(const WorldSettings& cpp, Loans& loans, fxs_settings& c);

/// C counts from FXS_BOUNDS_NONE, which C++ has no value for.
inline uint32_t bounds_mode_to_c(BoundsMode mode) { return static_cast<uint32_t>(mode) + 1; }

}  // namespace fixstep::detail::capi
