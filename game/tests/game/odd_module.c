// Modules that misbehave, or only tell what they are given. Each test picks one with -D flags.

#include "scurry_module.h"

#include <math.h>
#include <stdio.h>

#ifndef VERSION
#define VERSION SCURRY_ABI_VERSION
#endif

static ScurryHost host;

static ScurryStatus fine() { return SCURRY_STATUS_OK; }

#ifdef PHYSICS
static uint64_t latest;
static int steps;

static ScurryStatus apply(void *self, ScurryCommandList commands, ScurryBodyDescList bodies, ScurrySolidList solids, ScurryVec3List points, ScurryCharOut why) {
    latest = commands.items[0].body;
    return SCURRY_STATUS_OK;
}

static ScurryStatus step(void *self, float dt, ScurryMovedOut moved, ScurryContactOut contacts, ScurryCharOut why) {
    ScurryMoved stranger = {.body = 0xffffffff7fffffff, .pose = {.rotation = {0, 0, 0, 1}}};
    ScurryContact ghosts = {.bodies = {latest, 0x700000123}, .flags = SCURRY_CONTACT_STARTED};
    ScurryMoved lost = {.body = latest, .pose = {.position = {NAN, 0, 0}}};
    moved.put(moved.context, &stranger, 1);
    contacts.put(contacts.context, &ghosts, 1);
    if (++steps < 5) return SCURRY_STATUS_OK;
    if (PHYSICS == 1) return scurry_fail(why, "out of steam");
    moved.put(moved.context, &lost, 1);
    return SCURRY_STATUS_OK;
}

static const ScurryPhysicsTable TABLE = {sizeof TABLE, (void *)fine, apply, step, (void *)fine, (void *)fine, (void *)fine};
#define KIND SCURRY_KIND_PHYSICS
#else
static size_t corners[64];
static float red[64];

static ScurryStatus open_window(void *self, ScurryNativeWindow window, ScurryNeedsOut answer, ScurryCharOut why) {
#ifdef BLIND
    return scurry_fail(why, "no screen");
#endif
    return SCURRY_STATUS_OK;
}

static ScurryStatus set_mesh(void *self, uint32_t mesh, ScurryVertexList vertices, ScurryUint32List indices, ScurryCharOut why) {
    corners[mesh] = vertices.count;
    return SCURRY_STATUS_OK;
}

static ScurryStatus set_material(void *self, uint32_t material, ScurryMaterial desc, ScurryCharOut why) {
    red[material] = desc.color[0] - desc.color[1];
    return SCURRY_STATUS_OK;
}

static void count(void *total, const uint32_t *indices, size_t count) { *(size_t *)total += count; }

static ScurryStatus draw(void *self, ScurryCamera camera, ScurryObjectList objects, ScurryLightList lights, ScurryCharOut why) {
    size_t loaded = 0;
    char line[200];
    ScurryObject first = objects.items[0];
    host.table->load_mesh(host.self, scurry_text("builtin:cube"), (ScurryVertexOut){0, (void *)fine}, (ScurryUint32Out){&loaded, count}, why);
    snprintf(line, sizeof line, "%u wide, %zu object of %zu corners and %u of %zu indices, red %g at z %g, %zu light",
             camera.size.width, objects.count, corners[first.mesh], first.indices.count, loaded, red[first.material], first.transform[3].z, lights.count);
    return host.table->log(host.self, SCURRY_LEVEL_INFO, scurry_text(line), why);
}

static const ScurryGraphicsTable TABLE = {sizeof TABLE, open_window, draw, .set_mesh = set_mesh, .set_material = set_material};
#define KIND SCURRY_KIND_GRAPHICS
#endif

static ScurryStatus create(ScurryHost given, void **self, ScurryCharOut why) {
    host = given;
    return SCURRY_STATUS_OK;
}

#ifndef NO_ENTRY
const ScurryEntry *scurry_module(void) {
    static const ScurryEntry entry = {sizeof entry, VERSION, KIND, {"odd", 3}, &TABLE, create, (void *)fine};
    return &entry;
}
#endif
