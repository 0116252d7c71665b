#include "properties/twins.hpp"

#include "fixstep/snapshot.hpp"
#include "properties/hunt.hpp"

namespace fixstep::test {

std::string difference(const World& plain, const World& twin) {
  if (plain.hash() != twin.hash()) {
    const Difference found = first_difference(plain, twin).value_or(Difference{.field = "the hash alone"});
    return at_tick(plain, "body " + std::to_string(found.body.index) + ", " + found.field + ": " + found.value_a +
                              " against " + found.value_b);
  }
  const bool alike =
      std::equal(plain.events().begin(), plain.events().end(), twin.events().begin(), twin.events().end());
  return alike && plain.settled() == twin.settled() ? "" : at_tick(plain, "the events or `settled` differ");
}

Check alike_despite(const std::function<void(const Script&, World&)>& meddle) {
  return [meddle](const Script& script) -> std::string {
    World plain = script.start();
    World twin = script.start();
    while (!script.is_over(plain)) {
      script.step(plain);
      script.command(twin);
      try {
        meddle(script, twin);
      } catch (const Error& error) {
        return at_tick(twin, error.what());
      }
      twin.step();
      if (std::string found = difference(plain, twin); !found.empty()) return found;
    }
    return "";
  };
}

}  // namespace fixstep::test
