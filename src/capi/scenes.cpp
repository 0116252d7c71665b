#include "capi/objects.hpp"
#include "fixstep/scene.hpp"

namespace fixstep::detail::capi {
namespace {

struct SceneObject final : Attachment {
  static constexpr Kind kind{"scene"};
  explicit SceneObject(Scene read)
      : Attachment(kind, std::make_shared<WorldObject>(make_world(read))), scene(std::move(read)), player(scene) {}

  Scene scene;
  ScenePlayer player;
};

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_scene_open(const void* bytes, size_t size, const char* source, fxs_scene* scene, fxs_world* world) {
  return guarded([&] {
    required(scene, "scene");
    required(world, "world");
    Scene read = parse_scene(text_in(bytes, size), source != nullptr ? source : "scene");
    issue_handles(std::make_shared<SceneObject>(std::move(read)), *scene, *world);
  });
}

fxs_status fxs_scene_step(fxs_scene scene) {
  return guarded([&] {
    const Writing<SceneObject> own{scene};
    own->player.apply_due(own->world);
    own->world.step();
  });
}

fxs_status fxs_scene_get_info(fxs_scene scene, fxs_scene_info* out, uint32_t out_size) {
  return guarded([&] {
    const Reading<SceneObject> own{scene};
    Output{out, out_size}.write({.ticks = own->scene.run().ticks,
                                 .until_settled = own->scene.run().until_settled,
                                 .pending = own->player.pending(own->world),
                                 .finished = own->player.finished(own->world)});
  });
}
