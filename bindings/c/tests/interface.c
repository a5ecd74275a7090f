// Each promise of the header, from C. `check` runs it under valgrind.

#define _POSIX_C_SOURCE 200809L

#include <arpa/inet.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "drillmaster.h"

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define GIVES(result, call) EXPECT((call) == (result))
#define OK(call) GIVES(DM_OK, call)

static void expect(bool holds, const char *text, int line) {
  if (holds) return;
  fprintf(stderr, "interface.c:%d: not so: %s\nThe last error: %s\n", line, text, dm_last_error());
  exit(1);
}

typedef struct {
  DmRuntime runtime;
  DmBehavior behavior;
  int starts, halts;
  double argument;
  DmStatus answer;
  bool meddles;
} World;

static DmStatus work(DmCall *call) {
  World *world = call->world;
  EXPECT(call->argument_count == 1 && strcmp(call->word, "work's own") == 0);
  world->starts += call->starting;
  world->argument = call->arguments[0];
  if (world->meddles) {
    GIVES(DM_BUSY, dm_runtime_tick(world->runtime, 0));
    GIVES(DM_BUSY, dm_behavior_unload(world->behavior));
    GIVES(DM_BUSY, dm_runtime_destroy(world->runtime));
  }
  return world->answer;
}

static void halt(const DmCall *call) { ((World *)call->world)->halts++; }

static bool pose(void *world, uint32_t entity, DmPose *pose) {
  *pose = (DmPose){.x = entity, .y = ((World *)world)->starts, .heading = 90};
  return true;
}

static void begin(World *world, const char *text) {
  *world = (World){.answer = DM_RUNNING};
  DmRuntimeDef def = dm_default_runtime_def();
  def.world = world;
  def.pose = pose;
  OK(dm_vocabulary_create(&def.vocabulary));
  OK(dm_vocabulary_declare_action(def.vocabulary, "work(n: number = 0)", work, halt, "work's own"));
  OK(dm_runtime_create(&def, &world->runtime));
  OK(dm_vocabulary_destroy(def.vocabulary));
  GIVES(DM_STALE, dm_runtime_create(&def, &world->runtime));
  OK(dm_behavior_load(world->runtime, "a.drill", text, NULL, &world->behavior));
}

static DmEntity create(World *world, uint32_t id) {
  DmEntityDef def = dm_default_entity_def();
  def.id = id;
  DmEntity entity;
  OK(dm_entity_create(world->behavior, &def, &entity));
  return entity;
}

static const char *const WORK = "drill 1  body { tick = 250 ms }  tree t { work }";

static void stale_handles_are_refused(void) {
  World world, other;
  begin(&world, WORK);
  DmEntity old = create(&world, 5);
  OK(dm_runtime_tick(world.runtime, 0));
  GIVES(DM_IN_USE, dm_behavior_unload(world.behavior));
  OK(dm_entity_destroy(old));
  EXPECT(world.halts == 1);
  DmEntity new = create(&world, 5);
  GIVES(DM_STALE, dm_entity_destroy(old));
  GIVES(DM_STALE, dm_entity_halt((DmEntity){0}));
  GIVES(DM_STALE, dm_entity_halt((DmEntity){world.runtime.bits}));
  GIVES(DM_STALE, dm_runtime_destroy((DmRuntime){new.bits}));
  GIVES(DM_STALE, dm_runtime_tick((DmRuntime){UINT64_MAX}, 0));

  begin(&other, WORK);
  create(&other, 5);
  GIVES(DM_STALE, dm_runtime_tick_only(other.runtime, 0, &new, 1));
  OK(dm_runtime_tick_only(world.runtime, 0, &new, 1));
  EXPECT(world.starts == 2 && other.starts == 0);
  OK(dm_runtime_destroy(other.runtime));
  OK(dm_runtime_destroy(world.runtime));

  // The table has been empty, and its slots are in use again.
  begin(&other, WORK);
  create(&other, 5);
  GIVES(DM_STALE, dm_runtime_destroy(world.runtime));
  GIVES(DM_STALE, dm_behavior_reload(world.behavior, WORK));
  GIVES(DM_STALE, dm_entity_reset(new));
  OK(dm_runtime_destroy(other.runtime));
}

static void mistakes_are_named(void) {
  World world;
  begin(&world, WORK);
  DmEntity entity = create(&world, 1);
  DmEntityDef zeroed = {0}, twin = dm_default_entity_def();
  twin.id = 1;
  DmBehavior behavior;
  double value;
  GIVES(DM_BAD_TEXT, dm_behavior_load(world.runtime, "b.drill", "drill 1\ntree t { wrok }", NULL, &behavior));
  EXPECT(strstr(dm_last_error(), "b.drill:2") && strstr(dm_last_error(), "did you mean `work`"));
  GIVES(DM_INVALID, dm_behavior_load(world.runtime, "b.drill", "\xff\xfe" "d", NULL, &behavior));
  GIVES(DM_INVALID, dm_behavior_load(world.runtime, "b.drill", NULL, NULL, &behavior));
  GIVES(DM_INVALID, dm_behavior_load(world.runtime, "b.drill", WORK, NULL, NULL));
  GIVES(DM_NOT_FOUND, dm_behavior_find(world.runtime, "b.drill", &behavior));
  OK(dm_behavior_load(world.runtime, "b.drill", "\xef\xbb\xbf" "drill 1\r\ntree t { work }\r\n", "t", &behavior));
  OK(dm_behavior_unload(behavior));
  GIVES(DM_STALE, dm_behavior_unload(behavior));
  GIVES(DM_INVALID, dm_entity_create(world.behavior, &zeroed, &entity));
  GIVES(DM_INVALID, dm_entity_create(world.behavior, NULL, &entity));
  GIVES(DM_IN_USE, dm_entity_create(world.behavior, &twin, &entity));
  GIVES(DM_NOT_FOUND, dm_entity_get(entity, "nothing", &value));
  GIVES(DM_INVALID, dm_runtime_tick(world.runtime, NAN));
  OK(dm_behavior_setting(world.behavior, "body", "tick", &value));
  EXPECT(value == 0.25 && world.starts == 0);

  DmVocabulary words;
  OK(dm_vocabulary_create(&words));
  GIVES(DM_INVALID, dm_vocabulary_declare_action(words, "go", NULL, NULL, NULL));
  GIVES(DM_BAD_TEXT, dm_vocabulary_declare_action(words, "go(", work, NULL, NULL));
  OK(dm_vocabulary_declare_action(words, "go", work, NULL, NULL));
  GIVES(DM_IN_USE, dm_vocabulary_declare_action(words, "go", work, NULL, NULL));
  OK(dm_vocabulary_destroy(words));

  DmStatus status;
  world.meddles = true;
  world.answer = 77;
  OK(dm_runtime_tick(world.runtime, 0));
  OK(dm_entity_status(entity, &status));
  EXPECT(world.starts == 1 && status == DM_FAILURE);
  OK(dm_runtime_destroy(world.runtime));
}

static void a_save_goes_on_in_another_runtime(void) {
  World world, other;
  begin(&world, WORK);
  create(&world, 1);
  create(&world, 2);
  OK(dm_runtime_tick(world.runtime, 4));
  char saved[1000];
  size_t size, count;
  GIVES(DM_TOO_SMALL, dm_runtime_save(world.runtime, saved, 10, &size));
  OK(dm_runtime_save(world.runtime, saved, size, &size));
  OK(dm_runtime_destroy(world.runtime));

  begin(&other, "drill 1  tree t { work(9) }");
  DmEntity kept = create(&other, 2), lost = create(&other, 3), all[2], found;
  GIVES(DM_BAD_SAVE, dm_runtime_restore(other.runtime, saved, size - 1));
  OK(dm_entity_halt(lost));
  OK(dm_runtime_restore(other.runtime, saved, size));
  GIVES(DM_STALE, dm_entity_halt(lost));
  OK(dm_runtime_entities(other.runtime, all, 2, &count));
  OK(dm_entity_find(other.runtime, 1, &found));
  uint32_t id;
  OK(dm_entity_id(all[1], &id));
  EXPECT(count == 2 && all[0].bits == found.bits && all[1].bits == kept.bits && id == 2);
  OK(dm_runtime_tick(other.runtime, 5));
  EXPECT(other.starts == 0 && other.halts == 0 && other.argument == 0);
  OK(dm_runtime_destroy(other.runtime));
}

static void messages_and_shared_values_arrive(void) {
  World world;
  begin(&world, "drill 1  blackboard { go: message }  shared side { n: number = 0 }"
                "tree t { message_sender(go) == me  not known(message_about(go))  work(message_value(go) + n) }");
  DmEntity one = create(&world, 1), two = create(&world, 2);
  OK(dm_entity_join(one, "side", 4));
  OK(dm_entity_set(one, "n", 10));
  OK(dm_entity_join(two, "side", 4));
  OK(dm_entity_leave(one, "side"));
  OK(dm_entity_set(one, "n", 20));
  OK(dm_entity_send(two, "go", 3, 2, -1));
  OK(dm_runtime_tick(world.runtime, 0));
  EXPECT(world.starts == 1 && world.argument == 13);
  OK(dm_runtime_destroy(world.runtime));
}

static void *live_and_die(void *unused) {
  for (int round = 0; round < 20; round++) {
    World world;
    begin(&world, WORK);
    for (uint32_t id = 0; id < 10; id++) create(&world, id);
    OK(dm_runtime_tick(world.runtime, 0));
    EXPECT(world.starts == 10);
    OK(dm_runtime_destroy(world.runtime));
  }
  return unused;
}

static void runtimes_live_on_their_own_threads(void) {
  pthread_t threads[4];
  for (int at = 0; at < 4; at++) EXPECT(pthread_create(&threads[at], NULL, live_and_die, NULL) == 0);
  for (int at = 0; at < 4; at++) EXPECT(pthread_join(threads[at], NULL) == 0);
}

// Runs the host, and asks it for overviews, until one has `wanted` in it.
static void run_until(World *world, int client, const char *wanted) {
  char heard[4096] = "";
  for (int round = 0; !strstr(heard, wanted); round++) {
    EXPECT(round < 10000 && write(client, "overview\n", 9) == 9);
    bool may_tick;
    OK(dm_debugger_poll(world->runtime, &may_tick));
    if (may_tick) OK(dm_runtime_tick(world->runtime, 1));
    ssize_t length = recv(client, heard, sizeof heard - 1, MSG_DONTWAIT);
    heard[length > 0 ? length : 0] = '\0';
  }
}

static void a_client_attaches(void) {
  World world;
  begin(&world, WORK);
  create(&world, 6);
  char address[160], token[64];
  size_t size;
  unsigned short port;
  GIVES(DM_NOT_FOUND, dm_debugger_pause(world.runtime));
  OK(dm_debugger_open(world.runtime, 0, NULL));
  GIVES(DM_IN_USE, dm_debugger_open(world.runtime, 0, NULL));
  OK(dm_debugger_pause(world.runtime));
  OK(dm_debugger_address(world.runtime, address, sizeof address, &size));
  EXPECT(size == strlen(address) + 1 && sscanf(address, "drill://127.0.0.1:%hu/%63s", &port, token) == 2);

  struct sockaddr_in host = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  int client = socket(AF_INET, SOCK_STREAM, 0);
  EXPECT(connect(client, (struct sockaddr *)&host, sizeof host) == 0);
  EXPECT(dprintf(client, "hello\t1\t%s\nstep\t2\n", token) > 0);
  run_until(&world, client, "clock\t1\t2\ttrue\n");
  run_until(&world, client, "entity\t6\t6\ta.drill\twork\t\t6\t1\t0\t90\n");
  OK(dm_debugger_close(world.runtime));
  close(client);
  OK(dm_runtime_destroy(world.runtime));
}

int main(void) {
  EXPECT(strlen(dm_version()) >= 5 && strcmp(dm_last_error(), "") == 0);
  stale_handles_are_refused();
  mistakes_are_named();
  a_save_goes_on_in_another_runtime();
  messages_and_shared_values_arrive();
  runtimes_live_on_their_own_threads();
  a_client_attaches();
  puts("The interface keeps its promises.");
  return 0;
}
