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

#define SCURRY_ABI_VERSION 1

#define SCURRY_LIST(T) struct { const T *items; size_t count; }
#define SCURRY_OUT(T) struct { void *context; void (*put)(void *context, const T *items, size_t count); }
#define SCURRY_CHECK_SIZE(T, bytes) static_assert(sizeof(T) == bytes, #T " has another size in the engine")

typedef struct { float x, y, z; } ScurryVec3;

// What every function of a table returns.
typedef uint32_t ScurryStatus;
enum {
    // It did its work.
    SCURRY_STATUS_OK = 0,
    // It could not, and has said why.
    SCURRY_STATUS_FAILED = 1,
    // It panicked, or caught an exception.
    SCURRY_STATUS_PANICKED = 2,
};

// What a library holds.
typedef uint32_t ScurryKind;
enum {
    // A graphics service.
    SCURRY_KIND_GRAPHICS = 1,
    // A physics service.
    SCURRY_KIND_PHYSICS = 2,
    // A window service.
    SCURRY_KIND_WINDOW = 3,
    // An audio service.
    SCURRY_KIND_AUDIO = 4,
    // A plugin.
    SCURRY_KIND_PLUGIN = 5,
};

typedef SCURRY_LIST(char) ScurryCharList;

typedef SCURRY_OUT(char) ScurryCharOut;

// The body of a parallel loop. Many threads call `run` at once.
typedef struct {
    const void *context;
    ScurryStatus (*run)(const void *context, size_t index);
} ScurryJob;

// How much a line of the log matters.
typedef uint32_t ScurryLevel;
enum {
    // Something went wrong.
    SCURRY_LEVEL_ERROR = 1,
    // Something may be wrong.
    SCURRY_LEVEL_WARNING = 2,
    // For whoever runs the game.
    SCURRY_LEVEL_INFO = 3,
    // For whoever wrote the module.
    SCURRY_LEVEL_DEBUG = 4,
};

// A corner of a mesh's triangles.
typedef struct {
    // Where it is.
    ScurryVec3 position;
    // A unit vector out of the surface.
    ScurryVec3 normal;
    // Its place in a texture, from the top left.
    float uv[2];
} ScurryVertex;
SCURRY_CHECK_SIZE(ScurryVertex, 32);

typedef SCURRY_OUT(ScurryVertex) ScurryVertexOut;

typedef SCURRY_OUT(uint32_t) ScurryUint32Out;

// A size in pixels.
typedef struct {
    // Across.
    uint32_t width;
    // Down.
    uint32_t height;
} ScurrySize;
SCURRY_CHECK_SIZE(ScurrySize, 8);

typedef SCURRY_OUT(ScurrySize) ScurrySizeOut;

// The engine. Any thread may call it at any time, and it lasts as long as the process.
typedef struct {
    size_t size;
    // Writes a line to the game's log, under the module's name.
    ScurryStatus (*log)(void *self, ScurryLevel level, ScurryCharList text, ScurryCharOut why);
    // The JSON that options.json has as the module's "settings", or `null`.
    ScurryStatus (*settings)(void *self, ScurryCharOut answer, ScurryCharOut why);
    // The bytes of a file of the project, from its folder or its pack.
    ScurryStatus (*read_file)(void *self, ScurryCharList path, ScurryCharOut answer, ScurryCharOut why);
    // A mesh of the project, in any format, through the engine's cache.
    ScurryStatus (*load_mesh)(void *self, ScurryCharList path, ScurryVertexOut vertices, ScurryUint32Out indices, ScurryCharOut why);
    // A texture of the project, as rows of 8-bit RGBA from the top. The answer is its size.
    ScurryStatus (*load_texture)(void *self, ScurryCharList path, ScurryCharOut pixels, ScurrySizeOut answer, ScurryCharOut why);
    // Runs a job once for each index below `count`, on the engine's workers, and waits. A
    // frame waits for them too, so this is for a frame's work. A module starts no pool.
    ScurryStatus (*parallel_for)(void *self, size_t count, ScurryJob job, ScurryCharOut why);
} ScurryHostTable;
typedef struct { void *self; const ScurryHostTable *table; } ScurryHost;

// Whose window it is, and so what its two numbers are.
typedef uint32_t ScurryWindowSystem;
enum {
    // There is no window. A graphics module draws only for `capture`.
    SCURRY_WINDOW_SYSTEM_NONE = 0,
    // A `Display*` and a `Window`.
    SCURRY_WINDOW_SYSTEM_XLIB = 1,
    // An `xcb_connection_t*` and an `xcb_window_t`.
    SCURRY_WINDOW_SYSTEM_XCB = 2,
    // A `wl_display*` and a `wl_surface*`.
    SCURRY_WINDOW_SYSTEM_WAYLAND = 3,
    // An `HINSTANCE` and an `HWND`.
    SCURRY_WINDOW_SYSTEM_WIN32 = 4,
    // Nothing, and an `NSView*`.
    SCURRY_WINDOW_SYSTEM_APPKIT = 5,
};

//A window to draw to.
typedef struct {
    ScurryWindowSystem system;
    //On X11, the screen's number.
    uint32_t screen;
    uint64_t display;
    uint64_t window;
} ScurryNativeWindow;
SCURRY_CHECK_SIZE(ScurryNativeWindow, 24);

// What a graphics module is to be sent. What it does not ask for costs the game nothing.
typedef uint32_t ScurryNeeds;
enum {
    // Meshes, materials, textures, objects and lights.
    SCURRY_NEEDS_OBJECTS = 1,
    // `set_colliders`.
    SCURRY_NEEDS_COLLIDERS = 2,
    // `set_overlay`, and textures.
    SCURRY_NEEDS_OVERLAY = 4,
};

typedef SCURRY_OUT(ScurryNeeds) ScurryNeedsOut;

// A place and a turn.
typedef struct {
    // Metres.
    ScurryVec3 position;
    // A unit quaternion: x, y, z, w.
    float rotation[4];
} ScurryPose;
SCURRY_CHECK_SIZE(ScurryPose, 28);

// What a frame is seen through. It looks along its own +Z.
typedef struct {
    // Where it is.
    ScurryPose pose;
    // The vertical field of view, in radians.
    float fov_y;
    // The height of the picture in metres, if it has no perspective. Otherwise 0.
    float orthographic_height;
    // The distance of the near plane.
    float near_plane;
    // The distance of the far plane.
    float far_plane;
    // The size of the picture. Neither side is 0.
    ScurrySize size;
    // The colour where nothing is drawn.
    ScurryVec3 background;
} ScurryCamera;
SCURRY_CHECK_SIZE(ScurryCamera, 64);

// A run of items in another list of the same call.
typedef struct {
    // The index of the first.
    uint32_t first;
    // How many.
    uint32_t count;
} ScurrySpan;
SCURRY_CHECK_SIZE(ScurrySpan, 8);

// A mesh, or a part of one, at a place.
typedef struct {
    // Its mesh.
    uint32_t mesh;
    // The indices of that mesh that it draws.
    ScurrySpan indices;
    // Its material.
    uint32_t material;
    // Takes the mesh to the world: its X, Y and Z axes, and its origin.
    ScurryVec3 transform[4];
} ScurryObject;
SCURRY_CHECK_SIZE(ScurryObject, 64);

typedef SCURRY_LIST(ScurryObject) ScurryObjectList;

// Where a light's rays come from.
typedef uint32_t ScurryLightKind;
enum {
    // From infinitely far away. It never fades.
    SCURRY_LIGHT_DIRECTIONAL = 0,
    // From a point, in all directions.
    SCURRY_LIGHT_POINT = 1,
    // From a point, in a cone.
    SCURRY_LIGHT_SPOT = 2,
};

// A light. At a distance d it is divided by 1 + attenuation[0] d + attenuation[1] d d.
typedef struct {
    // Where its rays come from.
    ScurryLightKind kind;
    // Of a point or a spot.
    ScurryVec3 position;
    // The way that a directional light or a spot shines.
    ScurryVec3 direction;
    // Its colour times its intensity.
    ScurryVec3 diffuse;
    // What reaches a surface whichever way it faces.
    ScurryVec3 ambient;
    // How it fades.
    float attenuation[2];
    // The half angles, in radians, at which a spot starts to fade and has gone.
    float cone[2];
} ScurryLight;
SCURRY_CHECK_SIZE(ScurryLight, 68);

typedef SCURRY_LIST(ScurryLight) ScurryLightList;

typedef SCURRY_LIST(ScurryVertex) ScurryVertexList;

typedef SCURRY_LIST(uint32_t) ScurryUint32List;

// A surface.
typedef struct {
    // Its colour and its opacity.
    float color[4];
    // The light that it gives off.
    ScurryVec3 emissive;
    // From 0 to 1.
    float metalness;
    // From 0 to 1.
    float roughness;
    // The texture that multiplies its colour, or the greatest number for none.
    uint32_t texture;
} ScurryMaterial;
SCURRY_CHECK_SIZE(ScurryMaterial, 40);

// What moves a body.
typedef uint32_t ScurryMotion;
enum {
    // Nothing but a teleport.
    SCURRY_MOTION_STATIC = 0,
    // Gravity, forces and collisions.
    SCURRY_MOTION_DYNAMIC = 1,
    // The game. It pushes dynamic bodies, and nothing stops it.
    SCURRY_MOTION_KINEMATIC = 2,
};

// What is so of a body.
typedef uint32_t ScurryBodyFlags;
enum {
    // It notices overlaps, and blocks nothing.
    SCURRY_BODY_TRIGGER = 1,
    // When it is fast, it must not pass through moving bodies either.
    SCURRY_BODY_CONTINUOUS = 2,
    // It may stop being simulated once it is at rest.
    SCURRY_BODY_CAN_SLEEP = 4,
    // Its contacts are wanted. A pair is reported when either body has this.
    SCURRY_BODY_REPORTS_CONTACTS = 8,
    // It does not spin about the world's X.
    SCURRY_BODY_LOCK_X = 16,
    // It does not spin about the world's Y.
    SCURRY_BODY_LOCK_Y = 32,
    // It does not spin about the world's Z.
    SCURRY_BODY_LOCK_Z = 64,
    // It is not being simulated.
    SCURRY_BODY_SLEEPING = 128,
};

// A body, as it is drawn.
typedef struct {
    // Where it is.
    ScurryPose pose;
    // Its shape, in `solids`.
    ScurrySpan solids;
    // What moves it.
    ScurryMotion motion;
    // What else is so.
    ScurryBodyFlags flags;
} ScurryCollider;
SCURRY_CHECK_SIZE(ScurryCollider, 44);

typedef SCURRY_LIST(ScurryCollider) ScurryColliderList;

// The sorts of solid.
typedef uint32_t ScurrySolidKind;
enum {
    // A cuboid.
    SCURRY_SOLID_BOX = 0,
    // A ball.
    SCURRY_SOLID_SPHERE = 1,
    // A cylinder along Y, with a half ball on each end.
    SCURRY_SOLID_CAPSULE = 2,
    // The convex hull of its points.
    SCURRY_SOLID_HULL = 3,
    // A surface with no inside. Every three points are a triangle.
    SCURRY_SOLID_TRIANGLES = 4,
};

// One part of a body's shape.
typedef struct {
    // What it is.
    ScurrySolidKind kind;
    // Where it is within its body.
    ScurryPose pose;
    // For a box, a sphere or a capsule: half its size along each axis.
    ScurryVec3 half_extents;
    // For a hull or triangles: its points.
    ScurrySpan points;
} ScurrySolid;
SCURRY_CHECK_SIZE(ScurrySolid, 52);

typedef SCURRY_LIST(ScurrySolid) ScurrySolidList;

typedef SCURRY_LIST(ScurryVec3) ScurryVec3List;

// A place where two bodies touch.
typedef struct {
    // In the world.
    ScurryVec3 point;
    // A unit vector from one body toward the other.
    ScurryVec3 normal;
} ScurryTouch;
SCURRY_CHECK_SIZE(ScurryTouch, 24);

typedef SCURRY_LIST(ScurryTouch) ScurryTouchList;

// A corner of an overlay's triangles.
typedef struct {
    // In pixels from the top left.
    float position[2];
    // Its place in a texture.
    float uv[2];
    // 8-bit RGBA, already multiplied by its opacity. It multiplies the texture.
    char color[4];
} ScurryOverlayVertex;
SCURRY_CHECK_SIZE(ScurryOverlayVertex, 20);

typedef SCURRY_LIST(ScurryOverlayVertex) ScurryOverlayVertexList;

// Overlay triangles that share a texture.
typedef struct {
    // Three to a triangle.
    ScurrySpan indices;
    // Their texture, or the greatest number for none.
    uint32_t texture;
    // 1 if that texture's colours are already multiplied by its opacity, or 0.
    uint32_t premultiplied;
    // The left, top, right and bottom of the pixels that they may cover.
    uint32_t clip[4];
} ScurryOverlayDraw;
SCURRY_CHECK_SIZE(ScurryOverlayDraw, 32);

typedef SCURRY_LIST(ScurryOverlayDraw) ScurryOverlayDrawList;

// Draws frames. Only the render thread calls it, while the game plays the next frame.
//
// After a call fails it is destroyed, and the engine makes another and sends it everything
// again. Colours run from 0 to 1, as seen on screen. A removed resource's number is used again.
typedef struct {
    size_t size;
    // Gets ready to draw to a window, or to none, and says what it is to be sent.
    ScurryStatus (*open)(void *self, ScurryNativeWindow window, ScurryNeedsOut answer, ScurryCharOut why);
    // Draws a frame, and shows it if there is a window. The objects are those in the camera's
    // view, with equal meshes and materials side by side.
    ScurryStatus (*draw)(void *self, ScurryCamera camera, ScurryObjectList objects, ScurryLightList lights, ScurryCharOut why);
    // The latest frame, at its camera's size, as rows of 8-bit RGBA from the top.
    // It may be NULL.
    ScurryStatus (*capture)(void *self, ScurryCharOut answer, ScurryCharOut why);
    // Keeps a mesh, in place of any of that number. For a triangle a, b, c, the cross product of
    // b - a and c - a points outward.
    // It may be NULL.
    ScurryStatus (*set_mesh)(void *self, uint32_t mesh, ScurryVertexList vertices, ScurryUint32List indices, ScurryCharOut why);
    // Forgets a mesh.
    // It may be NULL.
    ScurryStatus (*remove_mesh)(void *self, uint32_t mesh, ScurryCharOut why);
    // Keeps a texture, as rows of 8-bit RGBA from the top.
    // It may be NULL.
    ScurryStatus (*set_texture)(void *self, uint32_t texture, ScurrySize size, ScurryCharList pixels, ScurryCharOut why);
    // Forgets a texture.
    // It may be NULL.
    ScurryStatus (*remove_texture)(void *self, uint32_t texture, ScurryCharOut why);
    // Keeps a material.
    // It may be NULL.
    ScurryStatus (*set_material)(void *self, uint32_t material, ScurryMaterial desc, ScurryCharOut why);
    // Every body, and where they touch. It comes before each `draw`.
    // It may be NULL.
    ScurryStatus (*set_colliders)(void *self, ScurryColliderList colliders, ScurrySolidList solids, ScurryVec3List points, ScurryTouchList touches, ScurryCharOut why);
    // The menus and the HUD, to be drawn last, in order. It comes before each `draw`.
    // It may be NULL.
    ScurryStatus (*set_overlay)(void *self, ScurryOverlayVertexList vertices, ScurryUint32List indices, ScurryOverlayDrawList draws, ScurryCharOut why);
} ScurryGraphicsTable;
typedef struct { void *self; const ScurryGraphicsTable *table; } ScurryGraphics;

// What a command does. One that a module does not know is to be ignored.
typedef uint32_t ScurryAction;
enum {
    // Adds a body at rest.
    SCURRY_ACTION_CREATE = 0,
    // Changes its make-up. It keeps its pose, and if it is dynamic its velocity.
    SCURRY_ACTION_CONFIGURE = 1,
    // Takes it out. Its contacts end in the next step.
    SCURRY_ACTION_REMOVE = 2,
    // Puts it elsewhere at once, keeping its velocity.
    SCURRY_ACTION_TELEPORT = 3,
    // A kinematic body gets there during the next step. Any other is teleported.
    SCURRY_ACTION_MOVE_TO = 4,
    // Sets its velocity to `linear`.
    SCURRY_ACTION_SET_LINEAR_VELOCITY = 5,
    // Sets its spin to `angular`.
    SCURRY_ACTION_SET_ANGULAR_VELOCITY = 6,
    // Gives a dynamic body the impulses `linear` and `angular` at once.
    SCURRY_ACTION_IMPULSE = 7,
    // Likewise, but spread over the next step as a steady force and torque.
    SCURRY_ACTION_PUSH = 8,
};

// The parts of a pose.
typedef uint32_t ScurryParts;
enum {
    // Its position.
    SCURRY_PARTS_POSITION = 1,
    // Its rotation.
    SCURRY_PARTS_ROTATION = 2,
};

// One change to one body.
typedef struct {
    // The body. Unless the action is `CREATE`, an unknown id drops the command.
    uint64_t body;
    // What to do.
    ScurryAction action;
    // For `CREATE` and `CONFIGURE`: an index into `bodies`.
    uint32_t desc;
    // For `TELEPORT` and `MOVE_TO`: which parts of the pose count.
    ScurryParts parts;
    // For `CREATE`, `TELEPORT` and `MOVE_TO`.
    ScurryPose pose;
    // A velocity or an impulse.
    ScurryVec3 linear;
    // A spin about each world axis, or an angular impulse.
    ScurryVec3 angular;
} ScurryCommand;
SCURRY_CHECK_SIZE(ScurryCommand, 72);

typedef SCURRY_LIST(ScurryCommand) ScurryCommandList;

// A body's make-up.
typedef struct {
    // Its shape, in `solids`.
    ScurrySpan solids;
    // What moves it.
    ScurryMotion motion;
    // What else is so.
    ScurryBodyFlags flags;
    // Kilograms in a cubic metre.
    float density;
    // A pair uses the mean of the two.
    float friction;
    // The share of speed kept in a bounce. A pair uses the mean of the two.
    float elasticity;
    // Multiplies gravity.
    float gravity_scale;
    // How fast motion dies away, per second.
    float linear_damping;
    // How fast spin dies away, per second.
    float angular_damping;
    // The layers that it is on, a bit for each.
    uint32_t layers;
    // The layers that it meets. Each body of a pair must accept the other.
    uint32_t mask;
} ScurryBodyDesc;
SCURRY_CHECK_SIZE(ScurryBodyDesc, 48);

typedef SCURRY_LIST(ScurryBodyDesc) ScurryBodyDescList;

// Where a step left a body.
typedef struct {
    // The body.
    uint64_t body;
    // Its new pose.
    ScurryPose pose;
    // Zero.
    uint32_t reserved;
} ScurryMoved;
SCURRY_CHECK_SIZE(ScurryMoved, 40);

typedef SCURRY_OUT(ScurryMoved) ScurryMovedOut;

// What is so of a contact.
typedef uint32_t ScurryContactFlags;
enum {
    // It is a start, and not an end.
    SCURRY_CONTACT_STARTED = 1,
    // One of the two is a trigger.
    SCURRY_CONTACT_TRIGGER = 2,
};

// Two bodies began or ceased to touch. Of two solids one is dynamic, and of a pair with a
// trigger one is not static.
typedef struct {
    // The lower id first. An end may name a body that has been removed.
    uint64_t bodies[2];
    // What happened.
    ScurryContactFlags flags;
    // In a start: the middle of where they meet.
    ScurryVec3 point;
    // In a start: a unit vector from the first body toward the second.
    ScurryVec3 normal;
    // In a start: how hard they met, in newton seconds.
    float impulse;
} ScurryContact;
SCURRY_CHECK_SIZE(ScurryContact, 48);

typedef SCURRY_OUT(ScurryContact) ScurryContactOut;

// A body as it stands.
typedef struct {
    // Where it is.
    ScurryPose pose;
    // Metres a second.
    ScurryVec3 linear_velocity;
    // Radians a second about each world axis.
    ScurryVec3 angular_velocity;
    // Density times volume, whatever its motion.
    float mass;
    // Only `SLEEPING` counts here.
    ScurryBodyFlags flags;
} ScurryBodyState;
SCURRY_CHECK_SIZE(ScurryBodyState, 60);

typedef SCURRY_OUT(ScurryBodyState) ScurryBodyStateOut;

// A piece of a line.
typedef struct {
    // Where it starts.
    ScurryVec3 origin;
    // Which way it goes.
    ScurryVec3 direction;
    // How far.
    float length;
} ScurryRay;
SCURRY_CHECK_SIZE(ScurryRay, 28);

// Which bodies a query sees.
typedef struct {
    // A body to overlook, or the greatest number for none.
    uint64_t except;
    // A body must be on one of these layers.
    uint32_t mask;
    // 1 if triggers count, or 0.
    uint32_t triggers;
} ScurryFilter;
SCURRY_CHECK_SIZE(ScurryFilter, 16);

// Where a ray first met a body.
typedef struct {
    // The body, whose id is that of its nut.
    uint64_t body;
    // The surface's outward unit normal. From inside, it points back along the ray.
    ScurryVec3 normal;
    // Metres from the ray's origin, or 0 from inside.
    float distance;
} ScurryRayHit;
SCURRY_CHECK_SIZE(ScurryRayHit, 24);

typedef SCURRY_OUT(ScurryRayHit) ScurryRayHitOut;

typedef SCURRY_OUT(uint64_t) ScurryUint64Out;

typedef SCURRY_OUT(ScurryTouch) ScurryTouchOut;

// A world of rigid bodies. The engine makes one for each of its states.
//
// Frame workers call it. `set_gravity`, `apply` and `step` come from one at a time, and in
// between any number may ask the rest at once. For a game to repeat exactly, the same calls
// must give the same bits in the same order, at any number of workers.
typedef struct {
    size_t size;
    // Sets the acceleration of free fall.
    ScurryStatus (*set_gravity)(void *self, ScurryVec3 gravity, ScurryCharOut why);
    // Carries out commands in order. Queries see the result at once.
    ScurryStatus (*apply)(void *self, ScurryCommandList commands, ScurryBodyDescList bodies, ScurrySolidList solids, ScurryVec3List points, ScurryCharOut why);
    // Advances by `dt` seconds. It gives each dynamic or kinematic body that is awake, then the
    // contacts that ended, and then those that started. Each start has exactly one end.
    ScurryStatus (*step)(void *self, float dt, ScurryMovedOut moved, ScurryContactOut contacts, ScurryCharOut why);
    // A body as it stands, if there is one of that id.
    ScurryStatus (*body)(void *self, uint64_t id, ScurryBodyStateOut answer, ScurryCharOut why);
    // The nearest body along a ray, whose direction is a unit vector.
    ScurryStatus (*cast_ray)(void *self, ScurryRay ray, ScurryFilter filter, ScurryRayHitOut answer, ScurryCharOut why);
    // The bodies that overlap a shape at a pose.
    ScurryStatus (*overlap)(void *self, ScurrySolidList solids, ScurryVec3List points, ScurryPose pose, ScurryFilter filter, ScurryUint64Out bodies, ScurryCharOut why);
    // Where bodies touch now, for a view of them.
    // It may be NULL.
    ScurryStatus (*touches)(void *self, ScurryTouchOut touches, ScurryCharOut why);
} ScurryPhysicsTable;
typedef struct { void *self; const ScurryPhysicsTable *table; } ScurryPhysics;

typedef SCURRY_OUT(ScurryNativeWindow) ScurryNativeWindowOut;

// The sorts of event.
typedef uint32_t ScurryEventKind;
enum {
    // The key `name` went down, or that button of the pad `number`.
    SCURRY_EVENT_PRESS = 0,
    // It came up.
    SCURRY_EVENT_RELEASE = 1,
    // The character `number` was typed.
    SCURRY_EVENT_TEXT = 2,
    // The mouse moved by `x` to the right and `y` down.
    SCURRY_EVENT_MOUSE = 3,
    // The cursor is at the pixel `x`, `y` from the top left.
    SCURRY_EVENT_CURSOR = 4,
    // The wheel turned by `y` lines away from the player.
    SCURRY_EVENT_WHEEL = 5,
    // The window is now `x` by `y` pixels.
    SCURRY_EVENT_RESIZE = 6,
    // The display now has `x` pixels to a point.
    SCURRY_EVENT_SCALE = 7,
    // The window got the keyboard.
    SCURRY_EVENT_FOCUS_GAINED = 8,
    // It lost the keyboard, which releases every key.
    SCURRY_EVENT_FOCUS_LOST = 9,
    // The player asked to close it.
    SCURRY_EVENT_CLOSE = 10,
    // The axis `name` of the pad `number` is at `x`.
    SCURRY_EVENT_AXIS = 11,
    // The pad `number` was unplugged.
    SCURRY_EVENT_PAD_GONE = 12,
};

// Something that the player did.
typedef struct {
    // What.
    ScurryEventKind kind;
    // A pad's number from 0, or a character's code point.
    uint32_t number;
    // A value, or the first of two.
    float x;
    // The second of two values.
    float y;
    // A key, a button or an axis as files name it, such as "W", "MouseLeft" or "PadSouth", with
    // zeros after it.
    char name[32];
} ScurryEvent;
SCURRY_CHECK_SIZE(ScurryEvent, 48);

typedef SCURRY_OUT(ScurryEvent) ScurryEventOut;

// A window, with the keyboard, the mouse and the pads. Only the main thread calls it.
typedef struct {
    size_t size;
    // Opens it, once. Its handles must hold until it is destroyed. With none, the game plays in
    // real time and shows no picture.
    ScurryStatus (*open)(void *self, ScurryCharList title, ScurrySize size, ScurryNativeWindowOut answer, ScurryCharOut why);
    // Gives what has happened since the last call. It is called once a frame, and must not wait.
    ScurryStatus (*poll)(void *self, ScurryEventOut events, ScurryCharOut why);
    // With 1, hides the mouse and holds it in the window. With 0, lets it go.
    // It may be NULL.
    ScurryStatus (*lock_mouse)(void *self, uint32_t locked, ScurryCharOut why);
    // Gives it another title.
    // It may be NULL.
    ScurryStatus (*set_title)(void *self, ScurryCharList title, ScurryCharOut why);
    // Asks for another size. `RESIZE` tells the game of the one that it gets.
    // It may be NULL.
    ScurryStatus (*set_size)(void *self, ScurrySize size, ScurryCharOut why);
    // With 1, has it cover its display. With 0, ends that.
    // It may be NULL.
    ScurryStatus (*set_fullscreen)(void *self, uint32_t fullscreen, ScurryCharOut why);
} ScurryWindowTable;
typedef struct { void *self; const ScurryWindowTable *table; } ScurryWindow;

typedef SCURRY_LIST(float) ScurryFloatList;

// What happens to a voice.
typedef uint32_t ScurryVoiceFlags;
enum {
    // It starts.
    SCURRY_VOICE_START = 1,
    // It ends.
    SCURRY_VOICE_STOP = 2,
    // With `START`: the clip's start follows its end.
    SCURRY_VOICE_LOOPING = 4,
    // With `START`: both channels get the mean of the clip's two.
    SCURRY_VOICE_MONO = 8,
};

// A change to one playing of a clip. One to a voice that has ended is to be ignored.
typedef struct {
    // Its number. No number is used twice.
    uint64_t id;
    // With `START`: what it plays. Unless it loops, it ends with that.
    uint64_t clip;
    // With `START`: how far into the clip it starts.
    double from_seconds;
    // What happens to it. With neither `START` nor `STOP`, its gains and speed change.
    ScurryVoiceFlags flags;
    // What the left and the right channel are multiplied by.
    float gains[2];
    // The seconds of the clip that pass in a second.
    float speed;
} ScurryVoice;
SCURRY_CHECK_SIZE(ScurryVoice, 40);

typedef SCURRY_LIST(ScurryVoice) ScurryVoiceList;

// Plays clips. One frame worker at a time calls it, which may be another in each frame.
typedef struct {
    size_t size;
    // Keeps a clip. Its samples are left, right, left, right, and so on, from -1 to 1.
    ScurryStatus (*load)(void *self, uint64_t clip, uint32_t sample_rate, ScurryFloatList samples, ScurryCharOut why);
    // Forgets a clip. Voices that are playing it go on.
    ScurryStatus (*unload)(void *self, uint64_t clip, ScurryCharOut why);
    // Carries out a frame's changes in order. That frame lasts `dt` seconds.
    ScurryStatus (*play)(void *self, ScurryVoiceList changes, float dt, ScurryCharOut why);
    // Keeps a clip of over ten seconds, as a whole WAV, Ogg Vorbis, MP3 or FLAC file. Without
    // this, such a clip is unknown and its voices are silent.
    // It may be NULL.
    ScurryStatus (*load_file)(void *self, uint64_t clip, ScurryCharList file, ScurryCharOut why);
} ScurryAudioTable;
typedef struct { void *self; const ScurryAudioTable *table; } ScurryAudio;

// What a plugin can add to a game. It is lent for one call, to the thread that makes it.
typedef struct {
    size_t size;
    // Adds a type of nut. It is a `base`, with a further property for each entry of the JSON
    // object `defaults`.
    ScurryStatus (*add_type)(void *self, ScurryCharList name, ScurryCharList base, ScurryCharList defaults, ScurryCharOut why);
    // Adds a setting with a default in JSON. Options.json holds it under the plugin's name.
    ScurryStatus (*add_setting)(void *self, ScurryCharList name, ScurryCharList value, ScurryCharList help, ScurryCharOut why);
    // Asks to hear when nuts gain or lose a component, such as "LightNut".
    ScurryStatus (*watch)(void *self, ScurryCharList component, ScurryCharOut why);
} ScurryRegistryTable;
typedef struct { void *self; const ScurryRegistryTable *table; } ScurryRegistry;

typedef SCURRY_LIST(uint64_t) ScurryUint64List;

typedef SCURRY_OUT(ScurryPose) ScurryPoseOut;

typedef SCURRY_LIST(ScurryPose) ScurryPoseList;

typedef SCURRY_OUT(float) ScurryFloatOut;

// The tree of nuts. It is lent for one call, to the thread that makes it, and changes are made
// at once. A nut is a number that no other ever has, and values are JSON as in a .nut file.
typedef struct {
    size_t size;
    // The nut at a path such as "/Scene/Lamp", if there is one. "/" is the root.
    ScurryStatus (*find)(void *self, ScurryCharList path, ScurryUint64Out answer, ScurryCharOut why);
    // Every nut that is of a type, or is based on it.
    ScurryStatus (*nuts_of_type)(void *self, ScurryCharList name, ScurryUint64Out answer, ScurryCharOut why);
    // A nut's path.
    ScurryStatus (*path)(void *self, uint64_t nut, ScurryCharOut answer, ScurryCharOut why);
    // The value of a property. One of an added component is named as in "Health.points".
    ScurryStatus (*property)(void *self, uint64_t nut, ScurryCharList name, ScurryCharOut answer, ScurryCharOut why);
    // Sets a property.
    ScurryStatus (*set_property)(void *self, uint64_t nut, ScurryCharList name, ScurryCharList value, ScurryCharOut why);
    // Where each of these nuts is in the world.
    ScurryStatus (*poses)(void *self, ScurryUint64List nuts, ScurryPoseOut answer, ScurryCharOut why);
    // Puts each of these nuts at its pose in the world.
    ScurryStatus (*set_poses)(void *self, ScurryUint64List nuts, ScurryPoseList poses, ScurryCharOut why);
    // Makes the nuts of the text of a .nut file under `parent`, and gives the topmost.
    ScurryStatus (*spawn)(void *self, uint64_t parent, ScurryCharList text, ScurryUint64Out answer, ScurryCharOut why);
    // Destroys a nut and all below it.
    ScurryStatus (*destroy)(void *self, uint64_t nut, ScurryCharOut why);
    // The value of one of the plugin's settings.
    ScurryStatus (*setting)(void *self, ScurryCharList name, ScurryCharOut answer, ScurryCharOut why);
    // The value of a key, a pad's button or axis, or an action, by its name: 0 while it is up.
    ScurryStatus (*input)(void *self, ScurryCharList name, ScurryFloatOut answer, ScurryCharOut why);
    // The first body along a ray.
    ScurryStatus (*cast_ray)(void *self, ScurryRay ray, ScurryFilter filter, ScurryRayHitOut answer, ScurryCharOut why);
    // Kicks a nut's body through its centre.
    ScurryStatus (*add_impulse)(void *self, uint64_t nut, ScurryVec3 impulse, ScurryCharOut why);
    // Ends the game after this frame.
    ScurryStatus (*quit)(void *self, ScurryCharOut why);
} ScurryWorldTable;
typedef struct { void *self; const ScurryWorldTable *table; } ScurryWorld;

// The game's time.
typedef struct {
    // The frames before this one.
    uint64_t frame;
    // The seconds of game time so far.
    double elapsed;
    // The seconds of game time that this frame covers: 0 in a pause.
    float dt;
    // The seconds of real time that it covers.
    float real_dt;
} ScurryClock;
SCURRY_CHECK_SIZE(ScurryClock, 24);

// Behaviour that a library adds to a game. The engine makes one for each of its states.
//
// One frame worker at a time calls it, while no other works. After a call fails, it gets no
// more.
typedef struct {
    size_t size;
    // Adds what it needs to the game, before any scene is read. Only the first that a library
    // makes is asked, on the thread that starts the game.
    // It may be NULL.
    ScurryStatus (*describe)(void *self, ScurryRegistry registry, ScurryCharOut why);
    // Its world has its first scene, and no frame has been played.
    // It may be NULL.
    ScurryStatus (*init)(void *self, ScurryWorld world, ScurryCharOut why);
    // Once a frame, after every nut's `update`.
    // It may be NULL.
    ScurryStatus (*update)(void *self, ScurryWorld world, ScurryClock clock, ScurryCharOut why);
    // A live nut has come to have a component that it watches.
    // It may be NULL.
    ScurryStatus (*component_added)(void *self, ScurryWorld world, ScurryCharList component, uint64_t nut, ScurryCharOut why);
    // A nut has lost such a component, or was destroyed.
    // It may be NULL.
    ScurryStatus (*component_removed)(void *self, ScurryWorld world, ScurryCharList component, uint64_t nut, ScurryCharOut why);
    // One of its settings has changed in play.
    // It may be NULL.
    ScurryStatus (*settings_changed)(void *self, ScurryWorld world, ScurryCharOut why);
} ScurryPluginTable;
typedef struct { void *self; const ScurryPluginTable *table; } ScurryPlugin;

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
