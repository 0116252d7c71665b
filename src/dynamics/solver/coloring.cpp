#include "dynamics/solver/coloring.hpp"

#include <tuple>

namespace fixstep::detail {

void Coloring::run(const Bodies& bodies, PairTable<Contact>& contacts, std::span<Link> links, uint32_t body_count) {
  // The last entry stands in for bodies that do not yield.
  used_.assign(body_count + 1, 0);
  const auto claim = [&](const Link& link, uint32_t color) {
    used_[std::min(link.a, body_count)] |= 1U << color;
    used_[std::min(link.b, body_count)] |= 1U << color;
    used_[body_count] = 0;
  };
  newcomers_.clear();
  leftovers_.clear();
  for (uint32_t place = 0; place < links.size(); ++place) {
    if (links[place].color < color_count) {
      claim(links[place], links[place].color);
    } else {
      const Contact& contact = contacts[contacts.first_active() + place];
      newcomers_.push_back({bodies.serial[contact.key.a], bodies.serial[contact.key.b], contact.key.items(), place});
    }
  }
  std::sort(newcomers_.begin(), newcomers_.end(), [](const Newcomer& a, const Newcomer& b) {
    return std::tie(a.serial_a, a.serial_b, a.items) < std::tie(b.serial_a, b.serial_b, b.items);
  });
  for (const Newcomer& newcomer : newcomers_) {
    Link& link = links[newcomer.place];
    const uint32_t used = used_[std::min(link.a, body_count)] | used_[std::min(link.b, body_count)];
    if (used == UINT32_MAX) {
      leftovers_.push_back(newcomer.place);
      continue;
    }
    // Contacts with the level take the last colors, so that they have the last word.
    const bool with_level = link.a == none || link.b == none;
    const int color = with_level ? color_count - 1 - std::countl_one(used) : std::countr_one(used);
    contacts[contacts.first_active() + newcomer.place].color = link.color = static_cast<uint8_t>(color);
    claim(link, static_cast<uint32_t>(color));
  }
}

}  // namespace fixstep::detail
