#include "fixstep/tiles.hpp"

#include "capi/field_readers.hpp"
#include "capi/field_writers.hpp"

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_merge_tiles(const fxs_tile_grid* grid, fxs_merged_tiles* out) {
  return guarded([&] {
    thread_local Loans loans;
    write_record(out, merge_tiles(read_argument<TileGrid>("grid", grid)), loans);
  });
}
