// A plugin in C. It adds the type "Beacon", a light that pulses, and logs the lights that come and go.
//
//   cc -shared -fPIC -I ../sdk/include beacons.c -o libbeacons.so -lm

#include "scurry_module.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define TRY(call) do { ScurryStatus status = (call); if (status != SCURRY_STATUS_OK) return status; } while (0)

typedef struct {
    ScurryHost host;
    double brightest;
} Beacons;

// Buffers that receive the engine's answers. Anything that does not fit is dropped.
typedef struct { char bytes[256]; size_t count; } Text;
typedef struct { uint64_t ids[256]; size_t count; } Nuts;

static void put_text(void *context, const char *bytes, size_t count) {
    Text *text = context;
    for (size_t at = 0; at < count && text->count + 1 < sizeof text->bytes; at++) text->bytes[text->count++] = bytes[at];
}

static void put_nuts(void *context, const uint64_t *ids, size_t count) {
    Nuts *nuts = context;
    for (size_t at = 0; at < count && nuts->count < 256; at++) nuts->ids[nuts->count++] = ids[at];
}

static ScurryStatus say(Beacons *beacons, const char *line, ScurryCharOut why) {
    return beacons->host.table->log(beacons->host.self, SCURRY_LEVEL_INFO, scurry_text(line), why);
}

static ScurryStatus describe(void *self, ScurryRegistry registry, ScurryCharOut why) {
    (void)self;
    const ScurryRegistryTable *add = registry.table;
    TRY(add->add_type(registry.self, scurry_text("Beacon"), scurry_text("LightNut"), scurry_text("{\"period\": 2.0}"), why));
    TRY(add->add_setting(registry.self, scurry_text("brightest"), scurry_text("1.0"), scurry_text("The intensity at the top of a pulse."), why));
    return add->watch(registry.self, scurry_text("LightNut"), why);
}

static ScurryStatus read_settings(void *self, ScurryWorld world, ScurryCharOut why) {
    Text value = {0};
    TRY(world.table->setting(world.self, scurry_text("brightest"), (ScurryCharOut){&value, put_text}, why));
    ((Beacons *)self)->brightest = atof(value.bytes);
    return SCURRY_STATUS_OK;
}

static ScurryStatus update(void *self, ScurryWorld world, ScurryClock clock, ScurryCharOut why) {
    Nuts nuts = {0};
    TRY(world.table->nuts_of_type(world.self, scurry_text("Beacon"), (ScurryUint64Out){&nuts, put_nuts}, why));
    for (size_t at = 0; at < nuts.count; at++) {
        Text text = {0};
        TRY(world.table->property(world.self, nuts.ids[at], scurry_text("period"), (ScurryCharOut){&text, put_text}, why));
        double period = atof(text.bytes);
        if (period <= 0) return scurry_fail(why, "a Beacon's period must be above 0");
        double phase = fmod(clock.elapsed / period, 1.0);
        snprintf(text.bytes, sizeof text.bytes, "%g", ((Beacons *)self)->brightest * (1 - fabs(2 * phase - 1)));
        TRY(world.table->set_property(world.self, nuts.ids[at], scurry_text("intensity"), scurry_text(text.bytes), why));
    }
    return SCURRY_STATUS_OK;
}

static ScurryStatus added(void *self, ScurryWorld world, ScurryCharList component, uint64_t nut, ScurryCharOut why) {
    Text path = {0};
    char line[320];
    TRY(world.table->path(world.self, nut, (ScurryCharOut){&path, put_text}, why));
    snprintf(line, sizeof line, "%s has a %.*s", path.bytes, (int)component.count, component.items);
    return say(self, line, why);
}

static ScurryStatus removed(void *self, ScurryWorld world, ScurryCharList component, uint64_t nut, ScurryCharOut why) {
    (void)world, (void)component, (void)nut;
    return say(self, "a light is gone", why);
}

static ScurryStatus create(ScurryHost host, void **self, ScurryCharOut why) {
    Beacons *beacons = calloc(1, sizeof *beacons);
    if (!beacons) return scurry_fail(why, "out of memory");
    beacons->host = host;
    *self = beacons;
    return SCURRY_STATUS_OK;
}

static void destroy(void *self) {
    Text ignored = {0};
    say(self, "goodbye", (ScurryCharOut){&ignored, put_text});
    free(self);
}

static const ScurryPluginTable TABLE = {
    .size = sizeof(ScurryPluginTable),
    .describe = describe,
    .init = read_settings,
    .update = update,
    .component_added = added,
    .component_removed = removed,
    .settings_changed = read_settings,
};

const ScurryEntry *scurry_module(void) {
    static const ScurryEntry entry = {
        .size = sizeof(ScurryEntry),
        .version = SCURRY_ABI_VERSION,
        .kind = SCURRY_KIND_PLUGIN,
        .name = {"Beacons", 7},
        .table = &TABLE,
        .create = create,
        .destroy = destroy,
    };
    return &entry;
}
