// AddDiscBoxes on Highway's vectors, included by lanes_vector.cpp. A vector holds one body's x and y.

inline uint32_t add_disc_boxes(const LaunchedBodies& bodies, Lattice lattice, Intake& intake, uint32_t* others) {
  const hn::Full128<int64_t> fine;
  const hn::Full128<int32_t> coarse;
  const auto on_lattice = [shift = lattice.shift, coarse](hn::Vec<decltype(fine)> corner) HWY_ATTR {
    return hn::BitCast(coarse, hn::ShiftRightSame(hn::BitCast(hn::Full128<uint64_t>{}, corner), shift));
  };
  const LaunchedBodies own = bodies;
  const auto edge = hn::Set(fine, int64_t{CoarseBox::edge} << lattice.shift);
  auto beyond = hn::Zero(fine);
  auto lowest = hn::Set(coarse, CoarseBox::edge);
  auto highest = hn::Set(coarse, -CoarseBox::edge);
  auto least = hn::Set(coarse, INT32_MAX);
  auto most = hn::Zero(coarse);
  Entrant* next = intake.entrants.data() + intake.count;
  uint32_t* next_other = others;
  for (const size_t slot : own.slots) {
    const Gist& gist = own.gists[slot];
    const int64_t reach = gist.disc_reach;
    if (reach == 0) {
      *next_other++ = static_cast<uint32_t>(slot);
      continue;
    }
    const auto center = hn::LoadU(fine, reinterpret_cast<const int64_t*>(own.centers + slot));
    const auto travel = hn::LoadU(fine, reinterpret_cast<const int64_t*>(&own.flights[slot].travel));
    const auto back = (travel & hn::BroadcastSignBit(travel)) - hn::Set(fine, reach);
    const auto low = center + back;
    const auto high = center + travel - back;
    beyond = beyond | (low + edge) | (edge - high);
    const auto box = hn::ConcatEven(coarse, on_lattice(high), on_lattice(low));
    const auto sides = hn::Shuffle1032(box) - box;
    lowest = hn::Min(lowest, box);
    highest = hn::Max(highest, box);
    least = hn::Min(least, sides);
    most = hn::Max(most, sides);
    hn::StoreU(box, coarse, reinterpret_cast<int32_t*>(&next->box));
    next->proxy.part = gist.parts;
    (next++)->proxy.slot = static_cast<uint32_t>(slot);
  }
  if (!hn::AllFalse(fine, hn::Lt(beyond, hn::Zero(fine)))) {
    std::copy(own.slots.begin(), own.slots.end(), others);
    return static_cast<uint32_t>(own.slots.size());
  }
  const auto second_of = [](hn::Vec<decltype(coarse)> lanes) HWY_ATTR { return hn::GetLane(hn::Shuffle2301(lanes)); };
  intake.survey.join({{hn::GetLane(lowest), second_of(lowest), hn::GetLane(highest), second_of(highest)},
                      std::max(hn::GetLane(least), second_of(least)),
                      std::max(hn::GetLane(most), second_of(most))});
  intake.count = static_cast<size_t>(next - intake.entrants.data());
  return static_cast<uint32_t>(next_other - others);
}

inline AddDiscBoxes disc_boxes() { return add_disc_boxes; }
