//! The benchmark `paths`, with the polyanya crate, on the polygons of an OBJ file as they are.

use common::{Args, Outcome, ms_since};
use glam::{Vec2, vec2};
use polyanya::{Mesh, Polygon, Vertex};
use std::collections::HashSet;
use std::time::Instant;

/// Stands for a wall among the polygons around a vertex.
const WALL: u32 = u32::MAX;

fn main() {
    let args = Args::parse(&["paths"], &[]);
    let read = |file: &Option<String>| {
        std::fs::read_to_string(file.as_ref().expect("--model and --queries"))
            .expect("the file is text")
    };
    let (obj, table) = (read(&args.model), read(&args.queries));
    let start = Instant::now();
    let mesh = mesh(&obj);
    let (load_ms, mut times, mut checksum) = (ms_since(start), Vec::new(), 0.0);
    for line in table.lines().skip(1) {
        let ends: Vec<f32> = numbers(line);
        let start = Instant::now();
        let path = mesh.path(vec2(ends[0], ends[1]), vec2(ends[2], ends[3]));
        times.push(ms_since(start));
        checksum += f64::from(path.expect("every query has a path").length);
    }
    let (count, mean) = (times.len(), times.iter().sum::<f64>() / times.len() as f64);
    // The mean takes the place of the median, and the longest that of the worst frame.
    let times = vec![mean, times.into_iter().fold(0.0, f64::max)];
    args.report(Outcome { times, visible: count, checksum, load_ms: Some(load_ms), hits: None });
}

fn numbers<T: std::str::FromStr>(words: &str) -> Vec<T> {
    words.split_whitespace().map(|word| word.parse().ok().expect("a number")).collect()
}

fn mesh(obj: &str) -> Mesh {
    let rows = |prefix| obj.lines().filter_map(move |line| line.strip_prefix(prefix));
    // The engine mirrors X as it reads an OBJ file, and the queries are in its space.
    let points = Vec::from_iter(rows("v ").map(numbers).map(|it: Vec<f32>| vec2(-it[0], it[2])));
    let faces = Vec::from_iter(rows("f ").map(|row| anticlockwise(numbers(row), &points)));
    let all_edges: HashSet<[u32; 2]> = faces.iter().flat_map(|face| edges(face)).collect();
    let is_shared = |[from, to]: [u32; 2]| all_edges.contains(&[to, from]);
    let mut around = vec![Vec::new(); points.len()];
    for (face, index) in faces.iter().zip(0..) {
        for edge in edges(face) {
            around[edge[0] as usize].push(index);
            around[edge[0] as usize].extend((!is_shared(edge)).then_some(WALL));
        }
    }
    let polygon = |face: &Vec<u32>| {
        Polygon::new(face.clone(), edges(face).filter(|&it| is_shared(it)).count() < 2)
    };
    let vertices =
        points.into_iter().zip(around).map(|(point, polygons)| Vertex::new(point, polygons));
    let mut mesh = Mesh::new(vertices.collect(), faces.iter().map(polygon).collect())
        .expect("the mesh is sound");
    mesh.bake();
    mesh
}

/// A face's indices from 0.
fn anticlockwise(mut face: Vec<u32>, points: &[Vec2]) -> Vec<u32> {
    face.iter_mut().for_each(|index| *index -= 1);
    let turn =
        |[a, b]: [u32; 2]| points[a as usize].as_dvec2().perp_dot(points[b as usize].as_dvec2());
    if edges(&face).map(turn).sum::<f64>() < 0.0 {
        face.reverse();
    }
    face
}

fn edges(face: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    (0..face.len()).map(|at| [face[at], face[(at + 1) % face.len()]])
}
