// Drillmaster: runs behaviors in your own simulator.
// Generated from bindings/c/src by cbindgen; do not edit.
//
// - A call returns DM_OK, or else dm_last_error() says why not, and nothing has changed.
// - Handles are values. One of all zeros is none. Using one whose object is gone gives DM_STALE.
// - Text is UTF-8 and ends with a zero byte. The library copies what it keeps, and never hands over
//   memory for you to free. A pointer may be NULL only where that is said.
// - A call with `buffer`, `capacity` and `size` always writes the size that it needs, which for text
//   counts the zero byte. With a NULL buffer it does no more; with a short one it gives DM_TOO_SMALL.
// - Any thread may call. A runtime serves one call at a time, and gives any other DM_BUSY, also one
//   from its own callbacks. Different runtimes run in parallel.
// - Callbacks run on the calling thread. They must return: no exception, no longjmp.
// - Values are in meters, seconds and degrees. A bool is 0 or 1, a choice is its index, an entity
//   is your own id for it, and NaN is unknown or none.

#ifndef DRILLMASTER_H
#define DRILLMASTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a call has ended.
typedef enum DmResult {
  // It has done its work.
  DM_OK = 0,
  // A pointer is NULL, text is not UTF-8, or a value does not fit its place.
  DM_INVALID = 1,
  // The handle is none, or its object is gone.
  DM_STALE = 2,
  // The runtime is in another call.
  DM_BUSY = 3,
  // A declaration or a behavior has a mistake in its text.
  DM_BAD_TEXT = 4,
  // There is nothing of that name or id.
  DM_NOT_FOUND = 5,
  // The name or id is taken, or what is to be removed is in use.
  DM_IN_USE = 6,
  // Saved bytes are damaged, or do not fit the vocabulary.
  DM_BAD_SAVE = 7,
  // The buffer is too short.
  DM_TOO_SMALL = 8,
  // The operating system has refused something.
  DM_SYSTEM = 9,
  // A fault in the library. The runtime that met it can only be destroyed.
  DM_INTERNAL = 10,
} DmResult;

// The behaviors and entities of one simulation.
typedef struct DmRuntime {
  // Opaque.
  uint64_t bits;
} DmRuntime;

// A compiled behavior, which any number of entities of its runtime share.
typedef struct DmBehavior {
  // Opaque.
  uint64_t bits;
} DmBehavior;

// Entities with the same kind and number share the variables of `shared KIND { ... }`. Messages can
// be sent to the kinds "unit" and "side".
typedef struct DmGroup {
  // Such as "side".
  const char *kind;
  // Your own number for the group.
  uint32_t number;
} DmGroup;

// What an entity is made from. Start from `dm_default_entity_def`.
typedef struct DmEntityDef {
  // Of this struct. Leave it as it is.
  size_t size;
  // Your own number for it, such as an index. Callbacks get it, and entities tick in its order.
  uint32_t id;
  // For the debugger and for `individual` blocks. It may be NULL.
  const char *name;
  // The groups that it is in. It may be NULL if there are none.
  const struct DmGroup *groups;
  // How many there are.
  size_t group_count;
} DmEntityDef;

// One entity of a runtime.
typedef struct DmEntity {
  // Opaque.
  uint64_t bits;
} DmEntity;

// How an action, or an entity's tick, has ended. Any other number from an action is a failure.
typedef int32_t DmStatus;

// The observations and actions of your simulator, with their callbacks.
typedef struct DmVocabulary {
  // Opaque. Two handles to one object have the same bits.
  uint64_t bits;
} DmVocabulary;

// Where an entity is, for the debugger's map.
typedef struct DmPose {
  // Meters east.
  double x;
  // Meters north.
  double y;
  // Meters up.
  double z;
  // Degrees clockwise from north.
  double heading;
} DmPose;

// Fills in where an entity is, or gives false.
typedef bool (*DmPoseFn)(void *world, uint32_t entity, struct DmPose *pose);

// What a runtime is made from. Start from `dm_default_runtime_def`.
typedef struct DmRuntimeDef {
  // Of this struct. Leave it as it is.
  size_t size;
  // An entity's random draws derive from this and its id.
  uint64_t seed;
  // It is copied. Behaviors can also use `me` and the words for messages.
  struct DmVocabulary vocabulary;
  // Comes back in every callback. It may be NULL.
  void *world;
  // Only a debugger calls it. It may be NULL.
  DmPoseFn pose;
} DmRuntimeDef;

// One use of an observation or action. It lasts until the callback returns.
typedef struct DmCall {
  // As given in `DmRuntimeDef`.
  void *world;
  // As given when the word was declared.
  void *word;
  // In declared order, with defaults filled in. A halt has none.
  const double *arguments;
  // How many there are.
  uint32_t argument_count;
  // Your id for the entity that is being ticked.
  uint32_t entity;
  // Yours to change: a number that is kept, and saved, while an action runs. It starts as 0.
  double memory;
  // Whether this is the first tick of this run of an action.
  bool starting;
  // Whether it starts because an interrupt has ended. Its memory is then as it left it.
  bool resuming;
} DmCall;

// Gives the value of an observation. It must not change the world.
typedef double (*DmObserveFn)(const struct DmCall *call);

// Starts or continues an action.
typedef DmStatus (*DmActFn)(struct DmCall *call);

// Stops an action that last gave `DM_RUNNING`, before any other starts in its place.
typedef void (*DmHaltFn)(const struct DmCall *call);

// It has finished, and did not do what it is for.
#define DM_FAILURE 0

// It has finished, and did.
#define DM_SUCCESS 1

// It wants the next tick too.
#define DM_RUNNING 2

// The entity has not been ticked since it was created or halted.
#define DM_IDLE 3

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Compiles the text of a .drill file, and keeps it under `name`, which errors also show as the name
// of the file. Entities will run the behavior `entry` of it, or if that is NULL its first.
enum DmResult dm_behavior_load(struct DmRuntime runtime,
                               const char *name,
                               const char *text,
                               const char *entry,
                               struct DmBehavior *behavior);

// Forgets a behavior that no entity runs.
enum DmResult dm_behavior_unload(struct DmBehavior behavior);

// Replaces its text while entities run it. If the text has an error, the old behavior goes on.
// A running action goes on if its node is still there, and is else halted. Variables keep their
// values by name and type.
enum DmResult dm_behavior_reload(struct DmBehavior behavior, const char *text);

// The behavior that was loaded, or restored, under this name.
enum DmResult dm_behavior_find(struct DmRuntime runtime, const char *name, struct DmBehavior *behavior);

// A constant from a block of settings. In a learned file, "tick" of "body" says how often it is
// meant to be ticked.
enum DmResult dm_behavior_setting(struct DmBehavior behavior,
                                  const char *block,
                                  const char *key,
                                  double *value);

// The release of the library, such as "0.1.0".
const char *dm_version(void);

// Why this thread's last failed call has failed. It is never NULL, and lasts until the next fails.
const char *dm_last_error(void);

// Listens on a port of 127.0.0.1, or on any free one if it is 0, for clients that have a token.
// That is 16 to 128 letters, digits, `-` or `_`; if `token` is NULL, one is drawn. No thread starts.
enum DmResult dm_debugger_open(struct DmRuntime runtime, uint16_t port, const char *token);

// Closes the port, and hangs up on all clients.
enum DmResult dm_debugger_close(struct DmRuntime runtime);

// What a client attaches to: "drill://127.0.0.1:PORT/TOKEN". It takes at most 160 bytes.
enum DmResult dm_debugger_address(struct DmRuntime runtime, char *buffer, size_t capacity, size_t *size);

// Pauses until a client has attached and goes on, so that it misses no tick.
enum DmResult dm_debugger_pause(struct DmRuntime runtime);

// Tests the breakpoints, answers clients, and tells whether you may tick; without a debugger, you
// always may. It never waits. Call it before every tick, and go on calling it while it says no.
// It may call your callbacks to observe, to halt, and for poses.
enum DmResult dm_debugger_poll(struct DmRuntime runtime, bool *may_tick);

// A definition with the id 0, no name and no groups.
struct DmEntityDef dm_default_entity_def(void);

// Adds an entity to a behavior's runtime. It starts that behavior on the next tick.
enum DmResult dm_entity_create(struct DmBehavior behavior,
                               const struct DmEntityDef *def,
                               struct DmEntity *entity);

// Halts what it is doing, and forgets it. Its handle stays stale even if its id is used again.
enum DmResult dm_entity_destroy(struct DmEntity entity);

// The entity that has this id.
enum DmResult dm_entity_find(struct DmRuntime runtime, uint32_t id, struct DmEntity *entity);

// The id that it was created with.
enum DmResult dm_entity_id(struct DmEntity entity, uint32_t *id);

// How its last tick ended.
enum DmResult dm_entity_status(struct DmEntity entity, DmStatus *status);

// Reads a parameter, descriptor, blackboard variable or gauge.
enum DmResult dm_entity_get(struct DmEntity entity, const char *name, double *value);

// Sets one. A shared variable changes at once for the entity's whole group.
enum DmResult dm_entity_set(struct DmEntity entity, const char *name, double value);

// Moves it to another group of a kind. It takes on the shared values of those who are there.
enum DmResult dm_entity_join(struct DmEntity entity, const char *kind, uint32_t number);

// Takes it out of its group of a kind.
enum DmResult dm_entity_leave(struct DmEntity entity, const char *kind);

// Puts the message that a behavior declares as `blackboard { NAME: message }` in its inbox, at once.
// `sender` and `about` are ids, or negative for nobody. An inbox holds 32, and drops the oldest.
enum DmResult dm_entity_send(struct DmEntity entity,
                             const char *name,
                             double value,
                             int64_t sender,
                             int64_t about);

// Halts what it is doing, so that its next tick starts at the root. It keeps its variables.
enum DmResult dm_entity_halt(struct DmEntity entity);

// Halts it, and has it forget all but its parameters, descriptors and random draws.
enum DmResult dm_entity_reset(struct DmEntity entity);

// Starts or stops keeping the reasons for what it does. Its own ticks are slower meanwhile.
enum DmResult dm_entity_watch(struct DmEntity entity, bool is_watched);

// What a watched entity's present action rests on, from the root down: a line for each condition,
// score, state and transition, with its place and time.
enum DmResult dm_entity_why(struct DmEntity entity, char *buffer, size_t capacity, size_t *size);

// A definition that lacks only its vocabulary.
struct DmRuntimeDef dm_default_runtime_def(void);

// Makes a runtime with no behaviors or entities.
enum DmResult dm_runtime_create(const struct DmRuntimeDef *def, struct DmRuntime *runtime);

// Destroys it with its behaviors, entities and debugger. No action is halted.
enum DmResult dm_runtime_destroy(struct DmRuntime runtime);

// Ticks every entity once, in order of id, at the simulation time `now`. Then the messages that
// they have sent arrive, and their writes to shared variables apply.
enum DmResult dm_runtime_tick(struct DmRuntime runtime, double now);

// The same for some entities. The others keep their running actions, and still get messages.
enum DmResult dm_runtime_tick_only(struct DmRuntime runtime,
                                   double now,
                                   const struct DmEntity *entities,
                                   size_t count);

// The time of the last tick, or of the save that has been restored since.
enum DmResult dm_runtime_now(struct DmRuntime runtime, double *now);

// Lists the entities, in order of id. `capacity` and `size` count handles.
enum DmResult dm_runtime_entities(struct DmRuntime runtime,
                                  struct DmEntity *buffer,
                                  size_t capacity,
                                  size_t *size);

// Gives the time, the seed, the text of each behavior, and all that each entity remembers, in the
// middle of an action or not. Save your own world beside it.
enum DmResult dm_runtime_save(struct DmRuntime runtime, void *buffer, size_t capacity, size_t *size);

// Goes back to a save, of this process or another with the same vocabulary. No callback is called:
// an action that was running goes on at the next tick.
//
// Handles of behaviors stay good, and so do those of entities whose ids are in the save. Find any
// others with `dm_behavior_find` and `dm_entity_find`.
enum DmResult dm_runtime_restore(struct DmRuntime runtime, const void *saved, size_t size);

// Makes a vocabulary with no words.
enum DmResult dm_vocabulary_create(struct DmVocabulary *vocabulary);

// Runtimes that were made with it have their own copies, and go on.
enum DmResult dm_vocabulary_destroy(struct DmVocabulary vocabulary);

// Declares something that behaviors can read, such as "health: number" or "range(to: entity): m".
// `word` comes back in each call, and may be NULL.
enum DmResult dm_vocabulary_declare_observation(struct DmVocabulary vocabulary,
                                                const char *signature,
                                                DmObserveFn observe,
                                                void *word);

// Declares something that behaviors can do, such as "reload" or "walk(pace: m/s = 1 m/s)".
// `halt` and `word` may be NULL.
enum DmResult dm_vocabulary_declare_action(struct DmVocabulary vocabulary,
                                           const char *signature,
                                           DmActFn act,
                                           DmHaltFn halt,
                                           void *word);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* DRILLMASTER_H */
