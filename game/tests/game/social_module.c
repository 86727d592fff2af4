// A plugin that reaches the other services through its host alone.

#include "scurry_module.h"

#include <stdio.h>

static ScurryHost host;

static ScurryStatus fine() { return SCURRY_STATUS_OK; }

static void keep_view(void *kept, const ScurryView *views, size_t count) {
    if (count) *(ScurryView *)kept = views[0];
}

static void keep_hit(void *kept, const ScurryRayHit *hits, size_t count) {
    if (count) *(ScurryRayHit *)kept = hits[0];
}

static ScurryStatus update(void *self, ScurryWorld world, ScurryClock clock, ScurryCharOut why) {
    ScurryRay ray = {.origin = {50, 0, 0}, .direction = {0, 0, 1}, .length = 100};
    ScurryEvent walk = {.kind = SCURRY_EVENT_PRESS, .name = "W"};
    ScurryVec3 line[] = {{-99, 2, 20}, {99, 2, 20}};
    ScurryView view = {0};
    ScurryRayHit hit = {0};
    char title[80];

    host.table->view(host.self, (ScurryViewOut){&view, keep_view}, why);
    host.table->ray_hits(host.self, (ScurryRayHitOut){&hit, keep_hit}, why);
    host.table->set_rays(host.self, (ScurryRayList){&ray, 1}, (ScurryFilter){UINT64_MAX, UINT32_MAX, 0}, why);
    host.table->draw_lines(host.self, (ScurryVec3List){line, 2}, (ScurryVec3){1, 0, 1}, why);
    if (clock.frame != 2) return SCURRY_STATUS_OK;
#ifdef SOUND
    host.table->play_sound(host.self, scurry_text("pop.wav"), why);
#endif
    snprintf(title, sizeof title, "%u wide, a wall %.0f m away", view.size.width, hit.distance);
    host.table->set_title(host.self, scurry_text(title), why);
    return host.table->send_input(host.self, (ScurryEventList){&walk, 1}, why);
}

static ScurryStatus create(ScurryHost given, void **self, ScurryCharOut why) {
    host = given;
    return SCURRY_STATUS_OK;
}

const ScurryEntry *scurry_module(void) {
    static const ScurryPluginTable table = {sizeof table, .update = update};
    static const ScurryEntry entry = {sizeof entry, SCURRY_ABI_VERSION, SCURRY_KIND_PLUGIN, {"odd", 3}, &table, create, (void *)fine};
    return &entry;
}
