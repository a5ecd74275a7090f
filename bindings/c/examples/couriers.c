// A simulator in C: a thousand couriers on a road, who turn back to recharge.
// It ticks them all in one call, asks why, saves and restores, and reloads an edit.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "drillmaster.h"

#define COURIERS 1000
#define TICK 0.5 // seconds

#define BEHAVIOR(PACE)                                                          \
  "drill 1\n"                                                                   \
  "tree courier(address: m) {\n"                                                \
  "  reactive_selector {\n"                                                     \
  "    sequence { charge < 30%  drive_to(0 m)  recharge }\n"                    \
  "    sequence { drive_to(address, " PACE ")  drive_to(0 m, " PACE ") }\n"     \
  "  }\n"                                                                       \
  "}\n"

typedef struct {
  double position, speed, charge;
} Courier;

typedef struct {
  Courier couriers[COURIERS];
} Road;

static void check(DmResult result) {
  if (result != DM_OK) {
    fprintf(stderr, "%s\n", dm_last_error());
    exit(1);
  }
}

static Courier *courier_of(const DmCall *call) { return &((Road *)call->world)->couriers[call->entity]; }

static double charge(const DmCall *call) { return courier_of(call)->charge; }

static DmStatus drive_to(DmCall *call) {
  Courier *courier = courier_of(call);
  double gap = call->arguments[0] - courier->position, pace = call->arguments[1];
  courier->speed = fmax(-pace, fmin(pace, gap / TICK));
  return fabs(gap) < 0.01 ? DM_SUCCESS : DM_RUNNING;
}

static void stop(const DmCall *call) { courier_of(call)->speed = 0; }

// The runtime keeps `memory` while the action runs: here, the seconds that it has taken.
static DmStatus recharge(DmCall *call) {
  call->memory += TICK;
  if (call->memory < 10) return DM_RUNNING;
  courier_of(call)->charge = 1;
  return DM_SUCCESS;
}

// Gives the meters that all have driven.
static double run_for(double seconds, DmRuntime runtime, Road *road) {
  double start, meters = 0;
  check(dm_runtime_now(runtime, &start));
  for (int tick = 1; tick * TICK <= seconds; tick++) {
    check(dm_runtime_tick(runtime, start + tick * TICK));
    for (Courier *courier = road->couriers; courier < road->couriers + COURIERS; courier++) {
      courier->position += courier->speed * TICK;
      courier->charge -= fabs(courier->speed) * TICK / 200;
      meters += fabs(courier->speed) * TICK;
    }
  }
  return meters;
}

int main(void) {
  static Road road, saved_road;

  DmRuntimeDef def = dm_default_runtime_def();
  def.world = &road;
  check(dm_vocabulary_create(&def.vocabulary));
  check(dm_vocabulary_declare_observation(def.vocabulary, "charge: number", charge, NULL));
  check(dm_vocabulary_declare_action(def.vocabulary, "drive_to(place: m, pace: m/s = 2 m/s)", drive_to, stop, NULL));
  check(dm_vocabulary_declare_action(def.vocabulary, "recharge", recharge, NULL, NULL));
  DmRuntime runtime;
  check(dm_runtime_create(&def, &runtime));
  check(dm_vocabulary_destroy(def.vocabulary));

  DmBehavior behavior;
  check(dm_behavior_load(runtime, "courier.drill", BEHAVIOR("18 km/h"), NULL, &behavior));
  DmEntity entity;
  for (uint32_t id = 0; id < COURIERS; id++) {
    DmEntityDef entity_def = dm_default_entity_def();
    entity_def.id = id;
    check(dm_entity_create(behavior, &entity_def, &entity));
    check(dm_entity_set(entity, "address", 10 + id % 50));
    road.couriers[id].charge = 1;
  }

  check(dm_entity_watch(entity, true));
  run_for(35, runtime, &road);
  char why[1000];
  size_t size;
  check(dm_entity_why(entity, why, sizeof why, &size));
  printf("Why the last courier has turned back:\n%s", why);

  check(dm_runtime_save(runtime, NULL, 0, &size));
  void *saved = malloc(size);
  if (saved == NULL) return 1;
  check(dm_runtime_save(runtime, saved, size, &size));
  saved_road = road;
  double first = run_for(30, runtime, &road);

  check(dm_runtime_restore(runtime, saved, size));
  road = saved_road;
  double again = run_for(30, runtime, &road);

  check(dm_runtime_restore(runtime, saved, size));
  road = saved_road;
  check(dm_behavior_reload(behavior, BEHAVIOR("9 km/h")));
  double slower = run_for(30, runtime, &road);
  printf("They drive %.0f m, again from the save %.0f m, and after the edit %.0f m.\n", first, again, slower);

  free(saved);
  check(dm_runtime_destroy(runtime));
  return again == first && slower < first ? 0 : 1;
}
