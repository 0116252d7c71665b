#include "capi/irregular_fields.hpp"

#include "capi/field_readers.hpp"
#include "capi/field_writers.hpp"

namespace fixstep::detail::capi {
namespace {

void apply_preset(uint32_t preset, WorldSettings& cpp) {
  switch (preset) {
    case FXS_PRESET_NONE:
      return;
    case FXS_PRESET_CROWD:
      cpp = presets::crowd();
      return;
    case FXS_PRESET_FLICK:
      cpp = presets::flick();
      return;
    case FXS_PRESET_RIGID:
      cpp = presets::rigid();
      return;
    case FXS_PRESET_DEFAULT:
      cpp = {};
      return;
    default:
      refuse_choice("preset");
  }
}

Setting<Bounds> read_bounds(const fxs_settings& c) {
  if (c.bounds_mode != FXS_BOUNDS_NONE) {
    if (c.bounds_mode > last_choice(BoundsMode{})) refuse_choice("bounds_mode");
    return Bounds{from_c(c.bounds_min), from_c(c.bounds_max), static_cast<BoundsMode>(c.bounds_mode - 1)};
  }
  if (is_zero(c.bounds_min) && is_zero(c.bounds_max)) return {};
  refuse(ErrorCode::InvalidValue, "bounds_mode", "is none, but bounds are given: choose clamp or eject");
}

}  // namespace

void read_irregular_fields(const fxs_body_def& c, BodyDef& cpp) {
  if ((c.fields & FXS_BODY_SHAPES) != 0) cpp.shape.reset();
}

void write_irregular_fields(const BodyDef& cpp, Loans& loans, fxs_body_def& c) {
  if (!cpp.shape) return;
  c.fields |= FXS_BODY_SHAPES;
  c.shapes = lend_record(Shape{*cpp.shape}, loans);
  c.shape_count = 1;
}

void read_irregular_fields(fxs_settings& c, WorldSettings& cpp) {
  apply_preset(c.preset, cpp);
  if (take_bit("bounds", c.fields, FXS_WORLD_BOUNDS, c.bounds_min, c.bounds_max, c.bounds_mode))
    cpp.bounds = read_bounds(c);
  if (take_bit("cell_size", c.fields, FXS_WORLD_CELL_SIZE, c.cell_size))
    cpp.cell_size = c.cell_size != 0 ? Setting<Fixed>{from_c(c.cell_size)} : std::nullopt;
}

void write_irregular_fields(const WorldSettings& cpp, Loans& /*loans*/, fxs_settings& c) {
  c.preset = FXS_PRESET_DEFAULT;
  c.fields |= FXS_WORLD_BOUNDS | FXS_WORLD_CELL_SIZE;
  c.cell_size = to_c(cpp.cell_size.value_or(0));
  if (!cpp.bounds) return;
  c.bounds_min = to_c(cpp.bounds->min);
  c.bounds_max = to_c(cpp.bounds->max);
  c.bounds_mode = bounds_mode_to_c(cpp.bounds->mode);
}

}  // namespace fixstep::detail::capi
