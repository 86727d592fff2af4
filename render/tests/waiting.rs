//! The first wait for a packet allocates nothing. The count is the whole process's, so this test has
//! a binary to itself.

use std::alloc::System;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use glam::{Affine3A, Vec4};
use scurry_assets::Vertex;
use scurry_jobs::JobPool;
use scurry_render::{Frontend, MeshSource, Renderer, TransformPage, TransformSource, View};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const DELAY: Duration = Duration::from_millis(200);

/// An empty mesh that delays whichever thread reads it.
struct SlowMesh;

impl MeshSource for SlowMesh {
    fn vertices(&self) -> &[Vertex] {
        thread::sleep(DELAY);
        &[]
    }

    fn indices(&self) -> &[u32] {
        &[]
    }

    fn bounding_radius(&self) -> f32 {
        0.0
    }
}

struct NoObjects;

impl TransformSource for NoObjects {
    type Page<'a> = Self;

    fn page(&self, _: usize) -> Self {
        Self
    }
}

impl TransformPage for NoObjects {
    fn moved(&self, _: usize) -> u64 {
        0
    }

    fn origin(&self, _: usize) -> Vec4 {
        Vec4::W
    }

    fn world_from_local(&self, _: usize) -> Affine3A {
        Affine3A::IDENTITY
    }
}

#[test]
fn the_first_wait_for_a_packet_allocates_nothing() {
    let (pool, mut frontend) = (JobPool::new(1, 1).unwrap(), Frontend::default());
    let mut renderer = Renderer::null().unwrap();
    let mesh = frontend.add_mesh(Arc::new(SlowMesh));
    // A thread of its own, since starting the renderer has already made this one wait.
    let play = move || {
        let mut record = |renderer: &mut Renderer| {
            let mut packet = renderer.acquire().unwrap();
            frontend.replace_mesh(mesh, Arc::new(SlowMesh));
            frontend.record(&pool, &NoObjects, &View::default(), &[], &mut packet);
            packet
        };
        let first = record(&mut renderer);
        renderer.submit(first);
        let slow = record(&mut renderer);
        // Lets the backend store the mesh, which allocates.
        thread::sleep(4 * DELAY);

        let (region, start) = (Region::new(ALLOCATOR), Instant::now());
        renderer.submit(slow);
        let first = renderer.acquire().unwrap();
        renderer.submit(first);
        let _slow = renderer.acquire().unwrap();
        assert_eq!(region.change().allocations + region.change().reallocations, 0);
        assert!(start.elapsed() >= DELAY, "the slow packet was not waited for");
    };
    thread::spawn(play).join().unwrap();
}
