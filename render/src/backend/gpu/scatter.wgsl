// Copies each changed transform to its slot.

alias Transform = array<f32, 12>;

struct Instance {
    slot: u32,
    world_from_local: Transform,
}

@group(0) @binding(0) var<storage, read> changes: array<Instance>;
@group(0) @binding(1) var<storage, read_write> transforms: array<Transform>;

@compute @workgroup_size(64)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&changes) {
        return;
    }
    let slot = changes[id.x].slot;
    if slot < arrayLength(&transforms) {
        transforms[slot] = changes[id.x].world_from_local;
    }
}
