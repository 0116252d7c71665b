# How hard each source of the npm package's module is optimized. The module has a size limit, so only the code in which
# most games spend a step is built for speed.

# Sets `result` to -O2, -Os or -Oz for a path from the root of the repository, or to nothing outside that module.
function(fixstep_module_level result path)
  set(cold
      base state world drivers tiles io capi lockstep
      "math/(decimal|space)"
      "geometry3d/(hull_builder|mesh|solid)"
      "geometry/(mass|outline|public_geometry|range_checks|split)"
      dynamics/solver/kernels_scalar)
  set(warm
      geometry/hull geometry3d
      "broadphase/(box_forest|box_index[.]|nearest_tree|overcrowding|spatial_index|volume_index)"
      "dynamics/(joints|movers|particles|sensors|islands)"
      "dynamics/ccd/(backing|contact_graph|island_runs|rigid_rows)"
      dynamics/collide/surface_filter
      "dynamics/crowd/(crowd_waking|rotation_guard)"
      dynamics/solver/rolling_resistance
      "dynamics/step/(external_forces|hit_events|pair_filters)"
      "dynamics/table/(disc_contact|zones)")
  list(JOIN cold | cold)
  list(JOIN warm | warm)
  if(NOT FIXSTEP_BUILD_NPM OR NOT path MATCHES "^src/")
    set(${result} "" PARENT_SCOPE)
  elseif(path MATCHES "^src/(${cold})")
    set(${result} -Oz PARENT_SCOPE)
  elseif(path MATCHES "^src/(${warm})")
    set(${result} -Os PARENT_SCOPE)
  else()
    set(${result} -O2 PARENT_SCOPE)
  endif()
endfunction()
