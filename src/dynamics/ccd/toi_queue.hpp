#pragma once

#include <vector>

#include "dynamics/collide/narrow_phase.hpp"

namespace fixstep::detail {

/// A pair that will touch, unless either body changes course first.
struct Appointment {
  ProxyPair pair;  ///< The older body first; for a pocket, the pocket first.
  int64_t depth = 0;
  std::array<uint32_t, 2> party{};
  std::array<uint32_t, 2> next{};  ///< Each party's previous appointment.
  std::array<uint16_t, 2> course{};
  bool pocket = false;
  bool kept = false;
  uint32_t wave = none;  ///< The last wave that looked at it.
};

/// Past this fatigue a body stops bouncing, and the resting solver has it in the next tick.
inline constexpr uint16_t jamming_fatigue = 1024;
/// Past this it also stands still for the rest of the tick.
inline constexpr uint16_t halting_fatigue = 3 * jamming_fatigue;

/// A body that has had an appointment in this tick.
struct Party {
  uint32_t slot = 0;
  uint32_t latest = none;  ///< Its appointments, newest first.
  uint16_t course = 0;     ///< Counts its changes of course.
  uint16_t fatigue = 0;    ///< Grows with long searches and with each impact, the more the deader it is.
  uint32_t member = none;  ///< Its place in the running wave.
  bool has_slope = false;
  bool turned = false;  ///< Its course changed in the running wave.
  bool unpredicted = false;
  Vec slope;  ///< What its velocity gains over a whole tick.

  void tire(uint16_t more) { fatigue = std::min<uint16_t>(fatigue + more, halting_fatigue); }
};

/// A light ball between a wall and a heavy one takes hundreds of honest hits in a tick, while dead bodies that hit
/// again and again are collapsing. So an elastic hit costs a thousandth of the budget and a dead one a quarter.
inline uint16_t fatigue_of(int64_t restitution) {
  const int64_t loss = Fixed::raw_one - restitution;
  return static_cast<uint16_t>(1 + ((255 * mul(loss, loss)) >> 32));
}

/// Predicts when pairs touch, and hands them out in time order. A time comes from the pair's own state alone.
class ImpactQueue {
 public:
  /// Predicts every impulse pair and pocket from the start of the tick.
  void begin(Tick& tick, const NarrowPhase& narrow);
  void note_change_of_course(uint32_t party) {
    if (!std::exchange(parties_[party].turned, true)) append(turned_, party);
  }
  /// Predicts anew for the bodies whose courses changed, at `time`.
  void predict_anew(Tick& tick, int64_t time);
  /// Takes the appointments of the earliest time that still stand. Returns that time, or `never`.
  int64_t take_next(std::vector<uint32_t>& due);
  /// Asks for the memory that the next appointment will read, while this one is solved.
  void prefetch_next(const Tick& tick) const;
  void end(Tick& tick);

  Appointment& appointment(uint32_t number) { return appointments_[number]; }
  Party& party(uint32_t number) { return parties_[number]; }
  [[nodiscard]] bool stands(const Appointment& appointment) const {
    return parties_[appointment.party[0]].course == appointment.course[0] &&
           parties_[appointment.party[1]].course == appointment.course[1];
  }
  /// Whether no other appointment of either party stands.
  [[nodiscard]] bool is_alone(uint32_t number) const;

 private:
  struct Due {
    int64_t time;
    uint32_t appointment;
    bool operator<(const Due& other) const { return time > other.time; }
  };
  struct Forecast {
    ProxyPair pair;
    int64_t time;
    int64_t depth;
    uint16_t fatigue = 0;  ///< For the search, if it was a long one.
  };

  void drop_earliest();
  uint32_t party_of(Tick& tick, uint32_t slot);
  void book(Tick& tick, const Forecast& forecast, bool pocket);
  static Forecast forecast(const Tick& tick, ProxyPair pair, int64_t time, const Contact* contact);
  static Forecast first_forecast(const Tick& tick, ProxyPair pair, const Sighting* sighting);
  void predict_pockets(Tick& tick, ProxyPair pair, int64_t time);
  void predict_near(Tick& tick, uint32_t proxy, int64_t time);

  std::vector<Appointment> appointments_;
  std::vector<Party> parties_;
  std::vector<uint32_t> turned_;
  std::vector<Due> heap_;
  std::vector<std::vector<Forecast>> forecasts_;
  FoundPairs near_;
  Hull point_ = make_circle({}, 0);
};

}  // namespace fixstep::detail
