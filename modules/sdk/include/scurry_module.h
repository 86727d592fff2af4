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

// The status code that every function of a table returns.
typedef uint32_t ScurryStatus;
enum {
    // Success.
    SCURRY_STATUS_OK = 0,
    // The call failed, and put the reason in `why`.
    SCURRY_STATUS_FAILED = 1,
    // The call panicked, or caught an exception.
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

// The severity of a log line.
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

// A vertex of a mesh.
typedef struct {
    // The position in the mesh's space.
    ScurryVec3 position;
    // A unit vector out of the surface.
    ScurryVec3 normal;
    // The texture coordinate, from the top left.
    float uv[2];
} ScurryVertex;
SCURRY_CHECK_SIZE(ScurryVertex, 32);

typedef SCURRY_OUT(ScurryVertex) ScurryVertexOut;

typedef SCURRY_OUT(uint32_t) ScurryUint32Out;

// A size in pixels.
typedef struct {
    // The width.
    uint32_t width;
    // The height.
    uint32_t height;
} ScurrySize;
SCURRY_CHECK_SIZE(ScurrySize, 8);

typedef SCURRY_OUT(ScurrySize) ScurrySizeOut;

// A position and a rotation.
typedef struct {
    // The position, in metres.
    ScurryVec3 position;
    // A unit quaternion: x, y, z, w.
    float rotation[4];
} ScurryPose;
SCURRY_CHECK_SIZE(ScurryPose, 28);

// What the player sees.
typedef struct {
    // The active camera's pose as it is drawn, or the origin if there is no camera.
    ScurryPose camera;
    // The window's size.
    ScurrySize size;
} ScurryView;
SCURRY_CHECK_SIZE(ScurryView, 36);

typedef SCURRY_OUT(ScurryView) ScurryViewOut;

// A ray of finite length.
typedef struct {
    // The start, in world space.
    ScurryVec3 origin;
    // The direction.
    ScurryVec3 direction;
    // The length, in metres.
    float length;
} ScurryRay;
SCURRY_CHECK_SIZE(ScurryRay, 28);

typedef SCURRY_LIST(ScurryRay) ScurryRayList;

// Which bodies a query sees.
typedef struct {
    // The id of a body to ignore, or `UINT64_MAX` for none.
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

typedef SCURRY_LIST(ScurryVec3) ScurryVec3List;

// The types of event.
typedef uint32_t ScurryEventKind;
enum {
    // The key `name` went down, or that button of the pad `number`.
    SCURRY_EVENT_PRESS = 0,
    // The key or button `name` came up.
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
    // The window gained keyboard focus.
    SCURRY_EVENT_FOCUS_GAINED = 8,
    // The window lost keyboard focus, which releases every key.
    SCURRY_EVENT_FOCUS_LOST = 9,
    // The player asked to close the window.
    SCURRY_EVENT_CLOSE = 10,
    // The axis `name` of the pad `number` is at `x`.
    SCURRY_EVENT_AXIS = 11,
    // The pad `number` was unplugged.
    SCURRY_EVENT_PAD_GONE = 12,
};

// An input or window event.
typedef struct {
    // The type of event.
    ScurryEventKind kind;
    // A pad's number from 0, or a character's code point.
    uint32_t number;
    // A value, or the first of two.
    float x;
    // The second of two values.
    float y;
    // A key, button or axis, zero-padded, as files name it: "W", "MouseLeft", "PadSouth".
    char name[32];
} ScurryEvent;
SCURRY_CHECK_SIZE(ScurryEvent, 48);

typedef SCURRY_LIST(ScurryEvent) ScurryEventList;

// The engine. Any thread may call it at any time, and it lasts as long as the process.
//
// The optional functions reach the other services, built in or not. None waits for a service:
// the engine passes a request on at the end of the frame, from a thread that may call it.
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
    // Runs a job for each index below `count` on the frame workers, and waits. Frames need the
    // same workers, so use this only for a frame's work. A module starts no pool itself.
    ScurryStatus (*parallel_for)(void *self, size_t count, ScurryJob job, ScurryCharOut why);
    // The window and the active camera, as the last frame left them. Nothing before the first.
    // It may be NULL.
    ScurryStatus (*view)(void *self, ScurryViewOut answer, ScurryCharOut why);
    // Has the physics service cast these rays after every frame, in place of the last ones.
    // It may be NULL.
    ScurryStatus (*set_rays)(void *self, ScurryRayList rays, ScurryFilter filter, ScurryCharOut why);
    // For each ray, what it met when it was last cast. A miss has the body `UINT64_MAX`.
    // It may be NULL.
    ScurryStatus (*ray_hits)(void *self, ScurryRayHitOut answer, ScurryCharOut why);
    // Has the graphics service draw a line between each two points, in the next picture.
    // It may be NULL.
    ScurryStatus (*draw_lines)(void *self, ScurryVec3List points, ScurryVec3 color, ScurryCharOut why);
    // Has the audio service play a sound file of the project once, if the game has sound.
    // It may be NULL.
    ScurryStatus (*play_sound)(void *self, ScurryCharList path, ScurryCharOut why);
    // Has the window show another title.
    // It may be NULL.
    ScurryStatus (*set_title)(void *self, ScurryCharList title, ScurryCharOut why);
    // Adds events to the window's, for the next frame. A recording keeps them.
    // It may be NULL.
    ScurryStatus (*send_input)(void *self, ScurryEventList events, ScurryCharOut why);
} ScurryHostTable;
typedef struct { void *self; const ScurryHostTable *table; } ScurryHost;

// The window system, which decides the meaning of `display` and `window`.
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

// The data that a graphics module needs. Data that is not requested costs the game nothing.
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

// A frame's camera, which looks along its own +Z.
typedef struct {
    // The pose in world space.
    ScurryPose pose;
    // The vertical field of view, in radians.
    float fov_y;
    // The picture's height in metres for an orthographic camera, and otherwise 0.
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

// A range of items in another list of the same call.
typedef struct {
    // The index of the first item.
    uint32_t first;
    // The number of items.
    uint32_t count;
} ScurrySpan;
SCURRY_CHECK_SIZE(ScurrySpan, 8);

// An instance of a mesh, or of a part of one.
typedef struct {
    // The mesh's id.
    uint32_t mesh;
    // The range of the mesh's indices to draw.
    ScurrySpan indices;
    // The material's id.
    uint32_t material;
    // The transform from the mesh to the world: the X, Y and Z axes, and the origin.
    ScurryVec3 transform[4];
} ScurryObject;
SCURRY_CHECK_SIZE(ScurryObject, 64);

typedef SCURRY_LIST(ScurryObject) ScurryObjectList;

// The types of light source.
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
    // The type of source.
    ScurryLightKind kind;
    // The position of a point or spot light.
    ScurryVec3 position;
    // The way that a directional light or a spot shines.
    ScurryVec3 direction;
    // The colour times the intensity.
    ScurryVec3 diffuse;
    // The light that reaches a surface whichever way it faces.
    ScurryVec3 ambient;
    // The linear and the quadratic attenuation.
    float attenuation[2];
    // A spot's inner and outer half angle, in radians.
    float cone[2];
} ScurryLight;
SCURRY_CHECK_SIZE(ScurryLight, 68);

typedef SCURRY_LIST(ScurryLight) ScurryLightList;

typedef SCURRY_LIST(ScurryVertex) ScurryVertexList;

typedef SCURRY_LIST(uint32_t) ScurryUint32List;

// A surface's material.
typedef struct {
    // The base colour and the opacity.
    float color[4];
    // The emitted light.
    ScurryVec3 emissive;
    // From 0 to 1.
    float metalness;
    // From 0 to 1.
    float roughness;
    // The id of the base colour's texture, or `UINT32_MAX` for none.
    uint32_t texture;
} ScurryMaterial;
SCURRY_CHECK_SIZE(ScurryMaterial, 40);

// How a body moves.
typedef uint32_t ScurryMotion;
enum {
    // Only by a teleport.
    SCURRY_MOTION_STATIC = 0,
    // By gravity, forces and collisions.
    SCURRY_MOTION_DYNAMIC = 1,
    // By the game's commands. It pushes dynamic bodies, and nothing stops it.
    SCURRY_MOTION_KINEMATIC = 2,
};

// A body's options and state.
typedef uint32_t ScurryBodyFlags;
enum {
    // The body reports overlaps, and blocks nothing.
    SCURRY_BODY_TRIGGER = 1,
    // Continuous collision: when fast, the body must not tunnel through moving bodies either.
    SCURRY_BODY_CONTINUOUS = 2,
    // The body may sleep once it is at rest.
    SCURRY_BODY_CAN_SLEEP = 4,
    // Contacts are reported. A pair is reported when either body has this flag.
    SCURRY_BODY_REPORTS_CONTACTS = 8,
    // Locks rotation about the world's X.
    SCURRY_BODY_LOCK_X = 16,
    // Locks rotation about the world's Y.
    SCURRY_BODY_LOCK_Y = 32,
    // Locks rotation about the world's Z.
    SCURRY_BODY_LOCK_Z = 64,
    // The body is asleep, and is not simulated.
    SCURRY_BODY_SLEEPING = 128,
};

// A physics body, for drawing.
typedef struct {
    // The pose in world space.
    ScurryPose pose;
    // The body's shape, in `solids`.
    ScurrySpan solids;
    // How the body moves.
    ScurryMotion motion;
    // The body's options and state.
    ScurryBodyFlags flags;
} ScurryCollider;
SCURRY_CHECK_SIZE(ScurryCollider, 44);

typedef SCURRY_LIST(ScurryCollider) ScurryColliderList;

// The types of shape.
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
    // The type of shape.
    ScurrySolidKind kind;
    // The pose relative to the body.
    ScurryPose pose;
    // For a box, a sphere or a capsule: half its size along each axis.
    ScurryVec3 half_extents;
    // For a hull or triangles: the vertices, in `points`.
    ScurrySpan points;
} ScurrySolid;
SCURRY_CHECK_SIZE(ScurrySolid, 52);

typedef SCURRY_LIST(ScurrySolid) ScurrySolidList;

// A contact point between two bodies.
typedef struct {
    // The position in world space.
    ScurryVec3 point;
    // A unit vector from one body toward the other.
    ScurryVec3 normal;
} ScurryTouch;
SCURRY_CHECK_SIZE(ScurryTouch, 24);

typedef SCURRY_LIST(ScurryTouch) ScurryTouchList;

// A vertex of an overlay.
typedef struct {
    // In pixels from the top left.
    float position[2];
    // The texture coordinate.
    float uv[2];
    // 8-bit RGBA with premultiplied alpha, which multiplies the texture.
    char color[4];
} ScurryOverlayVertex;
SCURRY_CHECK_SIZE(ScurryOverlayVertex, 20);

typedef SCURRY_LIST(ScurryOverlayVertex) ScurryOverlayVertexList;

// Overlay triangles that share a texture.
typedef struct {
    // Three to a triangle.
    ScurrySpan indices;
    // The texture's id, or `UINT32_MAX` for none.
    uint32_t texture;
    // 1 if the texture has premultiplied alpha, and otherwise 0.
    uint32_t premultiplied;
    // The scissor rectangle in pixels: left, top, right and bottom.
    uint32_t clip[4];
} ScurryOverlayDraw;
SCURRY_CHECK_SIZE(ScurryOverlayDraw, 32);

typedef SCURRY_LIST(ScurryOverlayDraw) ScurryOverlayDrawList;

// Draws frames. Only the render thread calls it, while the game plays the next frame.
//
// After a call fails the module is destroyed, and the engine creates another and sends every
// resource again. Colours are sRGB, from 0 to 1. A removed resource's id is reused.
typedef struct {
    size_t size;
    // Prepares to draw to a window, or offscreen. Returns which data the module needs.
    ScurryStatus (*open)(void *self, ScurryNativeWindow window, ScurryNeedsOut answer, ScurryCharOut why);
    // Draws a frame, and shows it if there is a window. The objects are those in the camera's
    // view, with equal meshes and materials side by side.
    ScurryStatus (*draw)(void *self, ScurryCamera camera, ScurryObjectList objects, ScurryLightList lights, ScurryCharOut why);
    // The latest frame, at its camera's size, as rows of 8-bit RGBA from the top.
    // It may be NULL.
    ScurryStatus (*capture)(void *self, ScurryCharOut answer, ScurryCharOut why);
    // Stores a mesh, replacing any with that id. For a triangle a, b, c, the cross product of
    // b - a and c - a points outward.
    // It may be NULL.
    ScurryStatus (*set_mesh)(void *self, uint32_t mesh, ScurryVertexList vertices, ScurryUint32List indices, ScurryCharOut why);
    // Releases a mesh.
    // It may be NULL.
    ScurryStatus (*remove_mesh)(void *self, uint32_t mesh, ScurryCharOut why);
    // Stores a texture, given as rows of 8-bit RGBA from the top.
    // It may be NULL.
    ScurryStatus (*set_texture)(void *self, uint32_t texture, ScurrySize size, ScurryCharList pixels, ScurryCharOut why);
    // Releases a texture.
    // It may be NULL.
    ScurryStatus (*remove_texture)(void *self, uint32_t texture, ScurryCharOut why);
    // Stores a material.
    // It may be NULL.
    ScurryStatus (*set_material)(void *self, uint32_t material, ScurryMaterial desc, ScurryCharOut why);
    // Sets every body's collider, and the contact points. Called before each `draw`.
    // It may be NULL.
    ScurryStatus (*set_colliders)(void *self, ScurryColliderList colliders, ScurrySolidList solids, ScurryVec3List points, ScurryTouchList touches, ScurryCharOut why);
    // Sets the menus and the HUD, to be drawn last, in order. Called before each `draw`.
    // It may be NULL.
    ScurryStatus (*set_overlay)(void *self, ScurryOverlayVertexList vertices, ScurryUint32List indices, ScurryOverlayDrawList draws, ScurryCharOut why);
} ScurryGraphicsTable;
typedef struct { void *self; const ScurryGraphicsTable *table; } ScurryGraphics;

// A command's operation. A module must ignore any that it does not know.
typedef uint32_t ScurryAction;
enum {
    // Adds a body at rest.
    SCURRY_ACTION_CREATE = 0,
    // Changes the body's description. It keeps its pose and, if dynamic, its velocity.
    SCURRY_ACTION_CONFIGURE = 1,
    // Removes the body. Its contacts end in the next step.
    SCURRY_ACTION_REMOVE = 2,
    // Moves the body at once, keeping its velocity.
    SCURRY_ACTION_TELEPORT = 3,
    // Moves a kinematic body to the pose during the next step. Any other body is teleported.
    SCURRY_ACTION_MOVE_TO = 4,
    // Sets the linear velocity to `linear`.
    SCURRY_ACTION_SET_LINEAR_VELOCITY = 5,
    // Sets the angular velocity to `angular`.
    SCURRY_ACTION_SET_ANGULAR_VELOCITY = 6,
    // Gives a dynamic body the impulses `linear` and `angular` at once.
    SCURRY_ACTION_IMPULSE = 7,
    // Like `IMPULSE`, but spread over the next step as a constant force and torque.
    SCURRY_ACTION_PUSH = 8,
};

// The parts of a pose.
typedef uint32_t ScurryParts;
enum {
    // The position.
    SCURRY_PARTS_POSITION = 1,
    // The rotation.
    SCURRY_PARTS_ROTATION = 2,
};

// One change to one body.
typedef struct {
    // The body. Unless the action is `CREATE`, an unknown id drops the command.
    uint64_t body;
    // The operation.
    ScurryAction action;
    // For `CREATE` and `CONFIGURE`: an index into `bodies`.
    uint32_t desc;
    // For `TELEPORT` and `MOVE_TO`: which parts of the pose to use.
    ScurryParts parts;
    // For `CREATE`, `TELEPORT` and `MOVE_TO`.
    ScurryPose pose;
    // A velocity or an impulse.
    ScurryVec3 linear;
    // An angular velocity or an angular impulse, about the world's axes.
    ScurryVec3 angular;
} ScurryCommand;
SCURRY_CHECK_SIZE(ScurryCommand, 72);

typedef SCURRY_LIST(ScurryCommand) ScurryCommandList;

// The description of a body.
typedef struct {
    // The body's shape, in `solids`.
    ScurrySpan solids;
    // How the body moves.
    ScurryMotion motion;
    // The body's options.
    ScurryBodyFlags flags;
    // Kilograms in a cubic metre.
    float density;
    // The friction coefficient. A pair uses the mean of the two.
    float friction;
    // The share of speed kept in a bounce. A pair uses the mean of the two.
    float elasticity;
    // Multiplies gravity.
    float gravity_scale;
    // The damping of linear velocity, per second.
    float linear_damping;
    // The damping of angular velocity, per second.
    float angular_damping;
    // The body's collision layers, a bit for each.
    uint32_t layers;
    // The layers that the body collides with. Each body of a pair must accept the other.
    uint32_t mask;
} ScurryBodyDesc;
SCURRY_CHECK_SIZE(ScurryBodyDesc, 48);

typedef SCURRY_LIST(ScurryBodyDesc) ScurryBodyDescList;

// A body's pose after a step.
typedef struct {
    // The body.
    uint64_t body;
    // The new pose.
    ScurryPose pose;
    // Zero.
    uint32_t reserved;
} ScurryMoved;
SCURRY_CHECK_SIZE(ScurryMoved, 40);

typedef SCURRY_OUT(ScurryMoved) ScurryMovedOut;

// The kinds of contact event.
typedef uint32_t ScurryContactFlags;
enum {
    // The contact started. Otherwise it ended.
    SCURRY_CONTACT_STARTED = 1,
    // One of the two bodies is a trigger.
    SCURRY_CONTACT_TRIGGER = 2,
};

// Two bodies started or stopped touching. A solid pair includes a dynamic body, and a pair
// with a trigger includes a body that is not static.
typedef struct {
    // The lower id first. An end may name a body that has been removed.
    uint64_t bodies[2];
    // The kind of event.
    ScurryContactFlags flags;
    // In a start: the centre of the contact patch.
    ScurryVec3 point;
    // In a start: a unit vector from the first body toward the second.
    ScurryVec3 normal;
    // In a start: the collision's impulse, in newton seconds.
    float impulse;
} ScurryContact;
SCURRY_CHECK_SIZE(ScurryContact, 48);

typedef SCURRY_OUT(ScurryContact) ScurryContactOut;

// A body's current state.
typedef struct {
    // The pose in world space.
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

typedef SCURRY_OUT(uint64_t) ScurryUint64Out;

typedef SCURRY_OUT(ScurryTouch) ScurryTouchOut;

// A world of rigid bodies. The engine makes one for each of its states.
//
// Frame workers call it. `set_gravity`, `apply` and `step` come from one thread at a time. In
// between, any number of threads may query at once. For a game to be deterministic, the same
// calls must give the same bits in the same order, at any number of workers.
typedef struct {
    size_t size;
    // Sets the acceleration of free fall.
    ScurryStatus (*set_gravity)(void *self, ScurryVec3 gravity, ScurryCharOut why);
    // Carries out commands in order. Queries see the result at once.
    ScurryStatus (*apply)(void *self, ScurryCommandList commands, ScurryBodyDescList bodies, ScurrySolidList solids, ScurryVec3List points, ScurryCharOut why);
    // Advances by `dt` seconds. Outputs each dynamic or kinematic body that is awake, then the
    // contacts that ended, and then the contacts that started. Each start has exactly one end.
    ScurryStatus (*step)(void *self, float dt, ScurryMovedOut moved, ScurryContactOut contacts, ScurryCharOut why);
    // The state of the body with this id, if there is one.
    ScurryStatus (*body)(void *self, uint64_t id, ScurryBodyStateOut answer, ScurryCharOut why);
    // The nearest body along a ray, whose direction is a unit vector.
    ScurryStatus (*cast_ray)(void *self, ScurryRay ray, ScurryFilter filter, ScurryRayHitOut answer, ScurryCharOut why);
    // The bodies that overlap a shape at a pose.
    ScurryStatus (*overlap)(void *self, ScurrySolidList solids, ScurryVec3List points, ScurryPose pose, ScurryFilter filter, ScurryUint64Out bodies, ScurryCharOut why);
    // The current contact points, for debug drawing.
    // It may be NULL.
    ScurryStatus (*touches)(void *self, ScurryTouchOut touches, ScurryCharOut why);
    // All that decides later results, but for gravity and the bodies' descriptions and shapes:
    // poses, velocities, pending commands, and the contacts that have started. The same state
    // must give the same bytes. No bytes means that the module cannot save.
    // It may be NULL.
    ScurryStatus (*save_state)(void *self, ScurryCharOut answer, ScurryCharOut why);
    // Goes back to a state from `save_state`, perhaps of another instance or version of the
    // module. The engine has first restored gravity, the set of bodies and their descriptions.
    // Answers 1 if the same calls now give the same bits as they did after saving. Otherwise
    // it must change nothing, and the engine rebuilds the bodies with commands.
    // It may be NULL.
    ScurryStatus (*load_state)(void *self, ScurryCharList state, ScurryUint32Out answer, ScurryCharOut why);
} ScurryPhysicsTable;
typedef struct { void *self; const ScurryPhysicsTable *table; } ScurryPhysics;

typedef SCURRY_OUT(ScurryNativeWindow) ScurryNativeWindowOut;

typedef SCURRY_OUT(ScurryEvent) ScurryEventOut;

// A window, with the keyboard, the mouse and the pads. Only the main thread calls it.
typedef struct {
    size_t size;
    // Opens the window, once. Its handles must stay valid until the module is destroyed.
    // Without handles, the game plays in real time and shows no picture.
    ScurryStatus (*open)(void *self, ScurryCharList title, ScurrySize size, ScurryNativeWindowOut answer, ScurryCharOut why);
    // Outputs the events since the last call. Called once a frame, and must not block.
    ScurryStatus (*poll)(void *self, ScurryEventOut events, ScurryCharOut why);
    // With 1, hides the mouse and confines it to the window. With 0, releases it.
    // It may be NULL.
    ScurryStatus (*lock_mouse)(void *self, uint32_t locked, ScurryCharOut why);
    // Sets the window's title.
    // It may be NULL.
    ScurryStatus (*set_title)(void *self, ScurryCharList title, ScurryCharOut why);
    // Requests a size. A `RESIZE` event tells the game the actual size.
    // It may be NULL.
    ScurryStatus (*set_size)(void *self, ScurrySize size, ScurryCharOut why);
    // With 1, enters fullscreen. With 0, leaves it.
    // It may be NULL.
    ScurryStatus (*set_fullscreen)(void *self, uint32_t fullscreen, ScurryCharOut why);
} ScurryWindowTable;
typedef struct { void *self; const ScurryWindowTable *table; } ScurryWindow;

typedef SCURRY_LIST(float) ScurryFloatList;

// The kinds of change to a voice.
typedef uint32_t ScurryVoiceFlags;
enum {
    // The voice starts.
    SCURRY_VOICE_START = 1,
    // The voice stops.
    SCURRY_VOICE_STOP = 2,
    // With `START`: the clip loops.
    SCURRY_VOICE_LOOPING = 4,
    // With `START`: both channels get the mean of the clip's two.
    SCURRY_VOICE_MONO = 8,
};

// A change to a voice: one playback of a clip. Ignore a change to a voice that has ended.
typedef struct {
    // The voice's id. Ids are never reused.
    uint64_t id;
    // With `START`: the clip to play. Unless it loops, the voice ends with the clip.
    uint64_t clip;
    // With `START`: the start position in the clip.
    double from_seconds;
    // The change. With neither `START` nor `STOP`, only the gains and the speed change.
    ScurryVoiceFlags flags;
    // The gains of the left and the right channel.
    float gains[2];
    // The playback rate: 1 is normal speed.
    float speed;
} ScurryVoice;
SCURRY_CHECK_SIZE(ScurryVoice, 40);

typedef SCURRY_LIST(ScurryVoice) ScurryVoiceList;

// Plays clips. One frame worker at a time calls it, but not always the same one.
typedef struct {
    size_t size;
    // Stores a clip. Its samples are interleaved stereo, from -1 to 1.
    ScurryStatus (*load)(void *self, uint64_t clip, uint32_t sample_rate, ScurryFloatList samples, ScurryCharOut why);
    // Releases a clip. Voices that are playing it continue.
    ScurryStatus (*unload)(void *self, uint64_t clip, ScurryCharOut why);
    // Applies a frame's changes in order. The frame lasts `dt` seconds.
    ScurryStatus (*play)(void *self, ScurryVoiceList changes, float dt, ScurryCharOut why);
    // Stores a clip of over ten seconds, as a whole WAV, Ogg Vorbis, MP3 or FLAC file. Without
    // this function, such a clip is unknown and its voices are silent.
    // It may be NULL.
    ScurryStatus (*load_file)(void *self, uint64_t clip, ScurryCharList file, ScurryCharOut why);
} ScurryAudioTable;
typedef struct { void *self; const ScurryAudioTable *table; } ScurryAudio;

// Registers a plugin's additions to a game. Valid for one call, on the calling thread.
typedef struct {
    size_t size;
    // Adds a nut type: `base`, plus a property for each key of the JSON object `defaults`.
    ScurryStatus (*add_type)(void *self, ScurryCharList name, ScurryCharList base, ScurryCharList defaults, ScurryCharOut why);
    // Adds a setting with a default in JSON. Options.json holds it under the plugin's name.
    ScurryStatus (*add_setting)(void *self, ScurryCharList name, ScurryCharList value, ScurryCharList help, ScurryCharOut why);
    // Subscribes to nuts gaining or losing a component, such as "LightNut".
    ScurryStatus (*watch)(void *self, ScurryCharList component, ScurryCharOut why);
} ScurryRegistryTable;
typedef struct { void *self; const ScurryRegistryTable *table; } ScurryRegistry;

typedef SCURRY_LIST(uint64_t) ScurryUint64List;

typedef SCURRY_OUT(ScurryPose) ScurryPoseOut;

typedef SCURRY_LIST(ScurryPose) ScurryPoseList;

typedef SCURRY_OUT(float) ScurryFloatOut;

// The tree of nuts. Valid for one call, on the calling thread. Changes apply at once. A nut is
// an id that is never reused, and values are JSON as in a .nut file.
typedef struct {
    size_t size;
    // The nut at a path such as "/Scene/Lamp", if there is one. "/" is the root.
    ScurryStatus (*find)(void *self, ScurryCharList path, ScurryUint64Out answer, ScurryCharOut why);
    // Every nut that is of a type, or is based on it.
    ScurryStatus (*nuts_of_type)(void *self, ScurryCharList name, ScurryUint64Out answer, ScurryCharOut why);
    // A nut's path.
    ScurryStatus (*path)(void *self, uint64_t nut, ScurryCharOut answer, ScurryCharOut why);
    // The value of a property. Name an added component's property as in "Health.points".
    ScurryStatus (*property)(void *self, uint64_t nut, ScurryCharList name, ScurryCharOut answer, ScurryCharOut why);
    // Sets a property.
    ScurryStatus (*set_property)(void *self, uint64_t nut, ScurryCharList name, ScurryCharList value, ScurryCharOut why);
    // The world poses of these nuts.
    ScurryStatus (*poses)(void *self, ScurryUint64List nuts, ScurryPoseOut answer, ScurryCharOut why);
    // Sets the world poses of these nuts.
    ScurryStatus (*set_poses)(void *self, ScurryUint64List nuts, ScurryPoseList poses, ScurryCharOut why);
    // Instantiates the text of a .nut file under `parent`, and returns the topmost nut.
    ScurryStatus (*spawn)(void *self, uint64_t parent, ScurryCharList text, ScurryUint64Out answer, ScurryCharOut why);
    // Destroys a nut and all below it.
    ScurryStatus (*destroy)(void *self, uint64_t nut, ScurryCharOut why);
    // The value of one of the plugin's settings.
    ScurryStatus (*setting)(void *self, ScurryCharList name, ScurryCharOut answer, ScurryCharOut why);
    // The value of a key, a pad's button or axis, or an action, by its name: 0 while it is up.
    ScurryStatus (*input)(void *self, ScurryCharList name, ScurryFloatOut answer, ScurryCharOut why);
    // The first body along a ray.
    ScurryStatus (*cast_ray)(void *self, ScurryRay ray, ScurryFilter filter, ScurryRayHitOut answer, ScurryCharOut why);
    // Applies an impulse at the centre of a nut's body.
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
    // The seconds of real time that this frame covers.
    float real_dt;
} ScurryClock;
SCURRY_CHECK_SIZE(ScurryClock, 24);

// Behaviour that a library adds to a game. The engine makes one for each of its states.
//
// One frame worker at a time calls it, while the others are idle. After a call fails, the
// plugin is never called again.
typedef struct {
    size_t size;
    // Registers the plugin's types and settings, before any scene is read. Called only on a
    // library's first instance, on the thread that starts the game.
    // It may be NULL.
    ScurryStatus (*describe)(void *self, ScurryRegistry registry, ScurryCharOut why);
    // Called once the world has its first scene, before the first frame.
    // It may be NULL.
    ScurryStatus (*init)(void *self, ScurryWorld world, ScurryCharOut why);
    // Once a frame, after every nut's `update`.
    // It may be NULL.
    ScurryStatus (*update)(void *self, ScurryWorld world, ScurryClock clock, ScurryCharOut why);
    // A live nut has gained a watched component.
    // It may be NULL.
    ScurryStatus (*component_added)(void *self, ScurryWorld world, ScurryCharList component, uint64_t nut, ScurryCharOut why);
    // A nut has lost a watched component, or was destroyed.
    // It may be NULL.
    ScurryStatus (*component_removed)(void *self, ScurryWorld world, ScurryCharList component, uint64_t nut, ScurryCharOut why);
    // One of the plugin's settings has changed in play.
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
