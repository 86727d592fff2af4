// Morphs and skins a vertex. `Deformation::apply` does the same on the CPU.
//
// A vertex's record is a word with its count of influences in the low 8 bits and of deltas above
// them, a word for each influence with its joint in the low half and its share in the high one, and
// seven words for each delta: its target, and what it adds to the position and to the normal.

struct ObjectPose {
    // The first row of the skin matrices and their count, and likewise for the morph weights.
    ranges: vec4f,
    unused: array<vec4f, 2>,
}

// By slot. It ends after the last slot that has had a pose.
@group(0) @binding(6) var<storage, read> object_poses: array<ObjectPose>;
@group(0) @binding(7) var<storage, read> pose_rows: array<vec4f>;
@group(0) @binding(8) var<storage, read> deformation_records: array<u32>;

fn vector_in_records(at: u32) -> vec3f {
    let words = vec3u(deformation_records[at], deformation_records[at + 1u], deformation_records[at + 2u]);
    return bitcast<vec3f>(words);
}

// The inverse transpose times the determinant. It exists even when a scale is zero.
fn cofactors_of(axes: mat3x3f) -> mat3x3f {
    return mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
}

// A joint or a target that the object's pose lacks is left out.
fn vertex_in_pose(given: Vertex, record: u32, slot: u32) -> Vertex {
    if record == 0u || slot >= arrayLength(&object_poses) {
        return given;
    }
    var vertex = given;
    let ranges = vec4u(object_poses[slot].ranges);
    let counts = deformation_records[record];
    let first_delta = record + 1u + (counts & 0xffu);
    for (var at = first_delta; at < first_delta + 7u * (counts >> 8u); at += 7u) {
        let morph = deformation_records[at];
        let weight = select(0.0, pose_rows[ranges.z + morph / 4u][morph % 4u], morph < ranges.w);
        if weight != 0.0 {
            vertex.position += vector_in_records(at + 1u) * weight;
            vertex.normal += vector_in_records(at + 4u) * weight;
        }
    }
    // Each column is a row of the blended matrix.
    var rows = mat3x4f();
    var left = 0xffffu;
    for (var at = record + 1u; at < first_delta; at++) {
        let influence = deformation_records[at];
        if (influence & 0xffffu) < ranges.y {
            let row = ranges.x + 3u * (influence & 0xffffu);
            rows += mat3x4f(pose_rows[row], pose_rows[row + 1u], pose_rows[row + 2u]) * f32(influence >> 16u);
            left -= influence >> 16u;
        }
    }
    let identity = mat3x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0);
    rows = (rows + identity * f32(left)) * (1.0 / 65535.0);
    let axes = transpose(mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz));
    vertex.position = vec4f(vertex.position, 1.0) * rows;
    vertex.normal = unit(cofactors_of(axes) * vertex.normal) * select(1.0, -1.0, determinant(axes) < 0.0);
    vertex.tangent = vec4f(unit(axes * vertex.tangent.xyz), vertex.tangent.w);
    return vertex;
}
