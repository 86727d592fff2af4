// Copies each changed row to its slot.

alias Row = array<f32, 12>;

struct Instance {
    slot: u32,
    row: Row,
}

@group(0) @binding(0) var<storage, read> changes: array<Instance>;
@group(0) @binding(1) var<storage, read_write> rows: array<Row>;

@compute @workgroup_size(64)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&changes) {
        return;
    }
    let slot = changes[id.x].slot;
    if slot < arrayLength(&rows) {
        rows[slot] = changes[id.x].row;
    }
}
