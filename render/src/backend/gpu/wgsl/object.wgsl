// The data of each object: its transform and its look.

// Four columns of three.
alias Transform = array<f32, 12>;

struct ObjectLook {
    // One minus the tint and the opacity.
    absorbed: vec4f,
    flash: vec3f,
    // 1 to face the screen, and 2 to turn about the vertical.
    billboard: f32,
    values: vec4f,
}

struct DrawnObject {
    transform: Transform,
    look: ObjectLook,
}

// Marks a slot as an index into `transient_objects`.
const TRANSIENT_SLOT: u32 = 1u << 31u;

// By slot. The second ends after the last slot that has had a look.
@group(0) @binding(3) var<storage, read> transforms: array<Transform>;
@group(0) @binding(4) var<storage, read> object_looks: array<ObjectLook>;
@group(0) @binding(5) var<storage, read> transient_objects: array<DrawnObject>;

// The object's `shaderValues`, for a game's `displace` and `paint`.
var<private> object_values: vec4f;

// A slot beyond the device's limit gives a transform of zeros, which draws nothing.
fn object_in_slot(slot: u32) -> DrawnObject {
    var object: DrawnObject;
    if slot < arrayLength(&transforms) {
        object.transform = transforms[slot];
        if slot < arrayLength(&object_looks) {
            object.look = object_looks[slot];
        }
    } else if slot - TRANSIENT_SLOT < arrayLength(&transient_objects) {
        object = transient_objects[slot - TRANSIENT_SLOT];
    }
    return object;
}

fn world_from_object(object: DrawnObject) -> mat4x3f {
    let m = object.transform;
    var axes = mat3x3f(m[0], m[1], m[2], m[3], m[4], m[5], m[6], m[7], m[8]);
    if object.look.billboard > 0.0 {
        let up = select(frame.camera_up, vec3f(0.0, 1.0, 0.0), object.look.billboard > 1.0);
        let forward = unit(cross(frame.camera_right, up));
        // A mirrored object's triangles are expected to wind the other way.
        let width = length(axes[0]) * select(1.0, -1.0, determinant(axes) < 0.0);
        axes = mat3x3f(cross(up, forward) * width, up * length(axes[1]), forward * length(axes[2]));
    }
    return mat4x3f(axes[0], axes[1], axes[2], vec3f(m[9], m[10], m[11]));
}
