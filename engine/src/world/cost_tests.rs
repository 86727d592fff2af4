//! Work that must grow no faster than the number of nuts, counted in accesses to the tree's pages.

use crate::base::tree::ACCESSES;
use crate::prelude::*;

/// Asserts that eight times the siblings take no more than nine times the accesses.
fn assert_linear(work: impl Fn(&mut World, NutId, usize) + Sync) {
    let [few, many] = [500, 4000].map(|count| {
        // With one worker, all accesses are made by the thread that counts them.
        let mut engine = App::new().workers(1).strict().build().unwrap();
        engine.edit(|world| {
            let (parent, before) = (world.spawn(WorldNut).id(), ACCESSES.get());
            work(world, parent, count);
            world.sync();
            world.free(usize::MAX);
            ACCESSES.get() - before
        })
    });
    assert!(few >= 500 && many <= few * 9, "{few} accesses became {many}");
}

#[test]
fn siblings_are_destroyed_one_by_one_in_linear_work() {
    // From each end and from the middle, since a scan may start at either.
    for order in [|n, _| n, |n, count| count - 1 - n, |n, count| n * 7919 % count] {
        assert_linear(|world, parent, count| {
            let spawn = |_| world.spawn_under(parent, WorldNut).set_name("Twin").id();
            let twins = Vec::from_iter((0..count).map(spawn));
            (0..count).for_each(|n| world.edit(twins[order(n, count)]).destroy());
            assert!(world.nut(parent).unwrap().find("Twin").is_none());
        });
    }
}

#[test]
fn many_are_spawned_under_one_parent_and_found_in_linear_work() {
    assert_linear(|world, parent, count| {
        let spawn = |n: usize| world.spawn_under(parent, WorldNut).set_name(&n.to_string()).id();
        for (n, child) in Vec::from_iter((0..count).map(spawn)).into_iter().enumerate() {
            assert_eq!(world.nut(parent).unwrap().find(&n.to_string()).unwrap().id(), child);
        }
    });
}

#[test]
fn namesakes_are_found_by_number_in_linear_work() {
    assert_linear(|world, parent, count| {
        let spawn = |_| world.spawn_under(parent, WorldNut).set_name("Twin").id();
        for (twin, number) in Vec::from_iter((0..count).map(spawn)).into_iter().zip(1..) {
            let found = world.nut(parent).unwrap().find(&format!("Twin#{number}"));
            assert_eq!(found.unwrap().id(), twin);
        }
    });
}
