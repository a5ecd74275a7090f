// A simulator in C++: a pack of dogs that call each other to a scent, and share where it is.
// With --attach it waits for the studio, and then runs in real time until it is stopped.

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <iostream>
#include <stdexcept>
#include <string_view>
#include <thread>

#include "drillmaster.h"

namespace {

constexpr double tick = 0.1;  // seconds
constexpr double scent_x = 30, scent_y = 0;

constexpr auto behavior_text = R"(drill 1

blackboard { found: message }
shared unit { find_x: m  find_y: m }

network dog(home_x: m, home_y: m) {
  state search {
    run_to(home_x, home_y)
    run_to(0 m, 0 m)
    when smells_it goto bark
    when has_message(found) goto come
  }
  state bark {
    set find_x = x
    set find_y = y
    send(found)
    sit
  }
  state come {
    run_to(find_x, find_y, pace: 8 m/s)
    sit
  }
}
)";

void check(DmResult result) {
  if (result != DM_OK) throw std::runtime_error(dm_last_error());
}

// Destroys a handle at the end of its scope.
template <typename Handle, DmResult (*destroy)(Handle)>
struct Owned {
  Handle handle{};
  Owned() = default;
  Owned(const Owned &) = delete;
  Owned &operator=(const Owned &) = delete;
  ~Owned() { destroy(handle); }
};

struct Dog {
  double x = 0, y = 0, east = 0, north = 0;  // meters, and meters per second

  DmStatus run_to(double to_x, double to_y, double pace) noexcept {
    const double gap = std::hypot(to_x - x, to_y - y);
    const double share = gap < 0.01 ? 0 : std::min(pace / gap, 1 / tick);
    east = (to_x - x) * share;
    north = (to_y - y) * share;
    return gap < 0.01 ? DM_SUCCESS : DM_RUNNING;
  }
};
using Pack = std::array<Dog, 3>;

Dog &dog_of(const DmCall *call) noexcept { return (*static_cast<Pack *>(call->world))[call->entity]; }

// No exception may leave a callback, which `noexcept` makes sure of.
void declare_words(DmVocabulary words) {
  const auto observe = [&](const char *signature, DmObserveFn function) {
    check(dm_vocabulary_declare_observation(words, signature, function, nullptr));
  };
  observe("x: m", [](const DmCall *call) noexcept { return dog_of(call).x; });
  observe("y: m", [](const DmCall *call) noexcept { return dog_of(call).y; });
  observe("smells_it: bool", [](const DmCall *call) noexcept -> double {
    return std::hypot(dog_of(call).x - scent_x, dog_of(call).y - scent_y) < 5;
  });
  check(dm_vocabulary_declare_action(
      words, "run_to(east: m, north: m, pace: m/s = 3 m/s)",
      [](DmCall *call) noexcept {
        return dog_of(call).run_to(call->arguments[0], call->arguments[1], call->arguments[2]);
      },
      [](const DmCall *call) noexcept { dog_of(call).east = dog_of(call).north = 0; }, nullptr));
  check(dm_vocabulary_declare_action(
      words, "sit", [](DmCall *) noexcept -> DmStatus { return DM_RUNNING; }, nullptr, nullptr));
}

bool pose_of(void *world, uint32_t entity, DmPose *pose) noexcept {
  const Dog &dog = (*static_cast<Pack *>(world))[entity];
  *pose = {dog.x, dog.y, 0, std::atan2(dog.east, dog.north) * 180 / std::acos(-1.0)};
  return true;
}

void add_dogs(DmRuntime runtime) {
  DmBehavior behavior;
  check(dm_behavior_load(runtime, "dog.drill", behavior_text, nullptr, &behavior));
  const DmGroup unit{"unit", 1};
  const std::array names{"Ash", "Birch", "Cedar"};
  const std::array<std::array<double, 2>, 3> homes{{{-20, 20}, {40, 0}, {-20, -20}}};
  for (uint32_t id = 0; id < names.size(); id++) {
    DmEntityDef def = dm_default_entity_def();
    def.id = id;
    def.name = names[id];
    def.groups = &unit;
    def.group_count = 1;
    DmEntity dog;
    check(dm_entity_create(behavior, &def, &dog));
    check(dm_entity_set(dog, "home_x", homes[id][0]));
    check(dm_entity_set(dog, "home_y", homes[id][1]));
  }
}

void wait_for_studio(DmRuntime runtime) {
  std::array<char, 160> address;
  size_t size;
  check(dm_debugger_open(runtime, 0, nullptr));
  check(dm_debugger_address(runtime, address.data(), address.size(), &size));
  check(dm_debugger_pause(runtime));
  std::cout << "Attach to " << address.data() << std::endl;
}

}  // namespace

int main(int count, char **arguments) try {
  const bool attach = count > 1 && std::string_view(arguments[1]) == "--attach";
  Pack pack;

  Owned<DmVocabulary, dm_vocabulary_destroy> words;
  check(dm_vocabulary_create(&words.handle));
  declare_words(words.handle);
  DmRuntimeDef def = dm_default_runtime_def();
  def.vocabulary = words.handle;
  def.world = &pack;
  def.pose = pose_of;
  Owned<DmRuntime, dm_runtime_destroy> runtime;
  check(dm_runtime_create(&def, &runtime.handle));
  add_dogs(runtime.handle);
  if (attach) wait_for_studio(runtime.handle);

  for (long ticks = 0; attach || ticks < 200;) {
    bool may_tick;
    check(dm_debugger_poll(runtime.handle, &may_tick));
    if (may_tick) {
      check(dm_runtime_tick(runtime.handle, static_cast<double>(ticks++) * tick));
      for (Dog &dog : pack) {
        dog.x += dog.east * tick;
        dog.y += dog.north * tick;
      }
    }
    if (attach) std::this_thread::sleep_for(std::chrono::duration<double>(may_tick ? tick : 0.01));
  }

  const auto is_there = [](const Dog &dog) { return std::hypot(dog.x - scent_x, dog.y - scent_y) < 5; };
  const auto gathered = std::count_if(pack.begin(), pack.end(), is_there);
  std::cout << gathered << " of " << pack.size() << " dogs have come to the scent.\n";
  return gathered == 3 ? 0 : 1;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
