#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "fixstep/world.hpp"

// Poses for drawing. They are floats and depend on the frame, so never feed them back into the simulation.
namespace fixstep {

/// Where to draw a body's origin. The angle is within a whole turn of zero.
struct Pose2D {
  float x = 0;
  float y = 0;
  float angle = 0;
  float elevation = 0;
  bool operator==(const Pose2D&) const = default;
};

/// The same with the plane on XZ and elevation up. A positive yaw turns +x toward -z, so it is minus the angle.
struct Pose3D {
  float x = 0;
  float y = 0;
  float z = 0;
  float yaw = 0;
  bool operator==(const Pose3D&) const = default;
};

/// A unit quaternion that takes a point of a body, such as a ball's number, to where it is drawn about the center.
struct Orientation {
  float x = 0;
  float y = 0;
  float z = 0;
  float w = 1;
  bool operator==(const Orientation&) const = default;
};

/// Which axis a renderer has for the elevation.
enum class UpAxis : uint8_t {
  Z,  ///< The engine's own axes.
  Y,  ///< The axes of Pose3D: the plane is on XZ.
};

/// Where to draw a body's origin in space, and how to turn it: by its `tilt`, and then by its angle.
struct FullPose {
  float x = 0;
  float y = 0;
  float z = 0;
  Orientation rotation{};
  bool operator==(const FullPose&) const = default;
};

/// The bodies of a world at its last two ticks, by BodyId::index. It is a plain value that needs no world.
class Frame {
 public:
  [[nodiscard]] uint64_t tick() const { return tick_; }
  /// One more than the highest index. Past it, or at an unused index, there is a null body that is not enabled.
  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(to_.size()); }
  [[nodiscard]] BodyId body(uint32_t index) const;
  [[nodiscard]] uint64_t key(uint32_t index) const;
  [[nodiscard]] bool enabled(uint32_t index) const;

  /// Fills `out` with `size()` poses. The fraction is clamped: 0 is the previous tick, and 1 the latest.
  void sample(Fixed fraction, std::vector<Pose2D>& out) const;
  void sample(Fixed fraction, std::vector<Pose3D>& out) const;
  void sample(Fixed fraction, UpAxis up, std::vector<FullPose>& out) const;
  /// These throw Error if `out` is shorter than `size()`.
  void sample(Fixed fraction, std::span<Pose2D> out) const;
  void sample(Fixed fraction, std::span<Pose3D> out) const;
  void sample(Fixed fraction, UpAxis up, std::span<FullPose> out) const;
  /// One body's pose. These throw Error if the frame does not hold it.
  [[nodiscard]] Pose2D pose(BodyId body, Fixed fraction) const;
  [[nodiscard]] FullPose full_pose(BodyId body, Fixed fraction, UpAxis up) const;
  /// How a ball is turned, with z up from the plane. Any other body is turned as in its FullPose.
  /// Throws Error if the frame does not hold it.
  [[nodiscard]] Orientation orientation(BodyId body, Fixed fraction) const;
  /// The same in the axes of Pose3D.
  [[nodiscard]] Orientation orientation_3d(BodyId body, Fixed fraction) const;

 private:
  friend class Interpolator;

  /// The center of mass of a body whose origin lies elsewhere, in the body's own frame.
  struct LocalCenter {
    uint32_t index = 0;
    float x = 0;
    float y = 0;
    [[nodiscard]] Pose2D origin_of(Pose2D center) const;
    bool operator==(const LocalCenter&) const = default;
  };

  /// How a ball turned in the last tick.
  struct BallTurn {
    uint32_t index = 0;
    Quaternion end{};
    std::array<float, 3> turn{};  ///< The axis times the angle, which may be many whole turns.
    /// The angular velocity with which the next tick starts. A scheduled command may leave it unknown.
    std::optional<std::array<float, 3>> spin{};

    void advance(const Quaternion& next, const std::array<float, 3>& next_spin, float seconds);
    [[nodiscard]] Orientation before_end(float left) const;
  };

  /// A rotation for each index. It ends at the last that is turned, so a world without tilts has none.
  struct Tilts {
    std::vector<Orientation> turns;
    [[nodiscard]] Orientation operator[](size_t index) const;
    void set(size_t index, const Orientation& turn);
  };

  template <class Pose, class Convert>
  void sample_into(Fixed fraction, std::span<Pose> out, Convert convert) const;
  [[nodiscard]] FullPose in_space(size_t index, const Pose2D& flat, float left, UpAxis up) const;
  [[nodiscard]] std::vector<LocalCenter>::const_iterator local_center_from(uint32_t index) const;
  /// The place in `balls_` of the first ball at this index or a later one.
  [[nodiscard]] size_t ball_from(uint32_t index) const;

  uint64_t tick_ = 0;
  /// Of the centers of mass, which move in straight lines while the origins swing round them.
  std::vector<Pose2D> from_;
  std::vector<Pose2D> to_;
  std::vector<LocalCenter> local_centers_;  ///< By index.
  std::vector<BallTurn> balls_;             ///< By index.
  Tilts tilts_from_;
  Tilts tilts_to_;
  std::vector<uint64_t> keys_;
  std::vector<uint32_t> generations_;
  std::vector<uint8_t> flags_;
};

/// Keeps a Frame up to date with a world, which must outlive it and stay where it is.
/// A teleport or a restore snaps, and a new body starts from where it was made. A new `tilt` is blended in over the
/// next tick, unless the same command gives a position.
class Interpolator final : private Observer {
 public:
  /// Poses are measured from `origin`, so that floats stay precise far out in a large world.
  explicit Interpolator(World& world, Vec2 origin = {});
  Interpolator(const Interpolator&) = delete;
  Interpolator& operator=(const Interpolator&) = delete;
  ~Interpolator() override;

  [[nodiscard]] const Frame& frame() const { return frame_; }
  /// Throws Error if the origin is outside the range of coordinates.
  void set_origin(Vec2 origin);
  /// Hides the jump that a rollback makes: each body is drawn on from where it was, and its error halves every
  /// `half_life` seconds. One that is further off than `max_distance` snaps. A half-life of 0 turns this off,
  /// and drops the errors at once. Throws Error for a half-life outside 0 to 10, or a negative distance.
  void set_smoothing(Fixed half_life, Fixed max_distance = Fixed::max());

 private:
  /// Which parts of a body's pose a command may have set.
  struct Jump {
    BodyId body;
    bool position = false;
    bool angle = false;
    bool elevation = false;
    bool orientation = false;
    bool tilt = false;
    bool spin = false;  ///< A ball's angular velocity, about any axis.
  };

  /// The frame's poses are the world's plus these errors.
  struct Smoothing {
    Fixed half_life;
    Fixed max_distance;
    std::vector<Pose2D> errors;  ///< By index. Empty once they have faded.
    Frame::Tilts tilt_errors;
    uint32_t ticks_left = 0;  ///< Until they have.
    /// During a rollback: what was drawn before it, at the tick that it will come back to.
    std::optional<uint64_t> shown_tick;
    std::vector<Pose2D> shown;
    Frame::Tilts shown_tilts;
    std::vector<Jump> shown_jumps;  ///< Whose pose each is, and which parts the replayed commands have set.
  };

  void on_command(const World& world, const Command& command, std::optional<uint64_t> due) override;
  void on_step(const World& world) override;
  void on_restore(const World& world) override;

  [[nodiscard]] Jump jump_of(const Command& command) const;
  void capture();
  void capture_tilts();
  void resize();
  void adopt_added();
  void adopt_scheduled();
  void refresh(uint32_t index, Jump jump);
  bool refresh_local_center(uint32_t index);
  void refresh_ball(uint32_t index, bool snap);
  Frame::BallTurn* find_ball(uint32_t index);
  void turn_balls();
  void look_ahead();
  void remember_shown();
  void measure_errors();
  void measure_tilt_error(uint32_t index);
  void fade_errors();
  void drop_errors();
  void forget_error(uint32_t index, Jump jump);

  World& world_;
  Vec2 origin_;
  Frame frame_;
  Smoothing smoothing_;
  /// Copies of the world's values. Comparing them with the world shows which bodies are new.
  std::vector<uint32_t> free_slots_;
  uint64_t next_serial_ = 0;
  std::vector<Jump> scheduled_jumps_;  ///< For the next step: observers do not see scheduled commands run.
};

}  // namespace fixstep
