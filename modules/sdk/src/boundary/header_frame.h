// The boundary between a Scurry game and a module or plugin that it loads. For C11 and C++11.
// The tests of the crate scurry-module write this file from its declarations in Rust.
//
// A library exports one function, `scurry_module`, at the end of this file.
//
// - Whoever allocates, frees. Lists, outputs and handles are lent for one call; copy what you keep.
//   Only the host that `create` is given lasts.
// - A text is a list of UTF-8 bytes, with no zero at its end.
// - What a function gives back goes to an output: call its `put` any number of times.
// - Every function returns a status. One that fails puts the reason in `why`. No exception, panic
//   or longjmp may leave one.
// - A table starts with its own size in bytes. Later versions only add functions at its end, so
//   look at the size of a host's table before calling one that is newer than the game may be.
// - Space is left-handed: +X right, +Y up, +Z forward. Units are metres, seconds and radians.

#ifndef SCURRY_MODULE_H
#define SCURRY_MODULE_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SCURRY_ABI_VERSION @VERSION

#define SCURRY_LIST(T) struct { const T *items; size_t count; }
#define SCURRY_OUT(T) struct { void *context; void (*put)(void *context, const T *items, size_t count); }
#define SCURRY_CHECK_SIZE(T, bytes) static_assert(sizeof(T) == bytes, #T " has another size in the engine")

typedef struct { float x, y, z; } ScurryVec3;
@TYPES

// What a library holds. It must be constant.
typedef struct {
    // sizeof(ScurryEntry)
    uint32_t size;
    // SCURRY_ABI_VERSION
    uint32_t version;
    ScurryKind kind;
    // For the log, and for a plugin the key of its settings in options.json.
    ScurryCharList name;
    // The table of that kind, such as a ScurryPluginTable.
    const void *table;
    // Makes a module, which is the `self` of the table's functions, on the thread that will call it.
    ScurryStatus (*create)(ScurryHost host, void **self, ScurryCharOut why);
    // Ends one.
    void (*destroy)(void *self);
} ScurryEntry;

#ifdef _WIN32
__declspec(dllexport)
#else
__attribute__((visibility("default")))
#endif
const ScurryEntry *scurry_module(void);

// A C string as a text.
static inline ScurryCharList scurry_text(const char *string) {
    ScurryCharList text = { string, strlen(string) };
    return text;
}

// Fails a call: `return scurry_fail(why, "the reason");`
static inline ScurryStatus scurry_fail(ScurryCharOut why, const char *reason) {
    why.put(why.context, reason, strlen(reason));
    return SCURRY_STATUS_FAILED;
}

#ifdef __cplusplus
}
#endif

#endif
