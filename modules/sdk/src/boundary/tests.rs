use super::*;
use crate::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

struct Threads;

impl Host for Threads {
    fn log(&self, _: Level, _: &str) -> Outcome {
        Ok(())
    }

    fn settings(&self) -> Outcome<String> {
        Ok("é".into())
    }

    fn read_file(&self, path: &str) -> Outcome<Vec<u8>> {
        Err(Failure::new(format!("there is no {path}")))
    }

    fn load_mesh(&self, _: &str, _: Out<Vertex>, mut indices: Out<u32>) -> Outcome {
        indices.extend(&[]);
        indices.extend(&[1, 2]);
        indices.push(3);
        Ok(())
    }

    fn load_texture(&self, _: &str, _: Out<u8>) -> Outcome<Option<Size>> {
        panic!("no textures")
    }

    fn parallel_for(&self, count: usize, job: Job) -> Outcome {
        let job = &job;
        let fine = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..count).map(|at| scope.spawn(move || job.run(at))).collect();
            threads.into_iter().all(|thread| thread.join().unwrap())
        });
        fine.then_some(()).ok_or_else(|| Failure::new("a job panicked"))
    }
}

#[test]
fn answers_failures_and_panics_cross_the_boundary() {
    let mut threads = Threads;
    let host = HostRef::to(&mut threads);
    assert_eq!(host.settings().unwrap(), "é");
    assert_eq!(host.read_file("a.txt").unwrap_err().to_string(), "there is no a.txt");
    let mut indices = vec![0];
    host.load_mesh("", Out::to(&mut Vec::new()), Out::to(&mut indices)).unwrap();
    assert_eq!(indices, [0, 1, 2, 3]);
    let failure = host.load_texture("", Out::to(&mut Vec::new())).unwrap_err();
    assert_eq!(failure.to_string(), "it panicked: no textures");
}

#[test]
fn a_parallel_loop_visits_each_item_once_and_survives_a_panic() {
    let mut threads = Threads;
    let host = HostRef::to(&mut threads);
    for count in [0, 1, 63, 64, 65, 1000] {
        let mut items = vec![1; count];
        host.for_each(&mut items, |index, item| *item += index).unwrap();
        assert_eq!(items, (1..=count).collect::<Vec<_>>());
    }
    assert!(host.for_each(&mut [0; 3], |index, _| assert_ne!(index, 1)).is_err());
}

static DROPPED: AtomicUsize = AtomicUsize::new(0);

struct Mixer(u64);

impl Module for Mixer {
    fn create(host: HostRef<'static>) -> Outcome<Self> {
        Ok(Self(host.settings()?.len() as u64))
    }
}

impl Audio for Mixer {
    fn load(&mut self, clip: u64, _: u32, _: &[f32]) -> Outcome {
        self.0 += clip;
        Ok(())
    }

    fn unload(&mut self, _: u64) -> Outcome {
        Err(Failure::new(self.0))
    }

    fn play(&mut self, _: &[Voice], _: f32) -> Outcome {
        Ok(())
    }

    fn load_file(&mut self, _: u64, _: &[u8]) -> Outcome {
        Err(Failure::new("reached"))
    }
}

impl Drop for Mixer {
    fn drop(&mut self) {
        DROPPED.fetch_add(1, Relaxed);
    }
}

/// The mixer's entry, as a library with a table of only so many functions would give it.
fn cut_to(functions: usize) -> &'static Entry {
    let mut entry = entry!(AudioRef, Mixer);
    // SAFETY: the audio table is a size and four functions.
    let mut table = unsafe { *entry.table.cast::<[*const (); 5]>() };
    table[0] = std::ptr::without_provenance((1 + functions) * size_of::<usize>());
    entry.table = std::ptr::from_ref(Box::leak(Box::new(table))).cast();
    Box::leak(Box::new(entry))
}

#[test]
fn an_older_table_lacks_optional_functions_quietly_and_required_ones_loudly() {
    let open = |functions| Library::<AudioRef>::from_entry(cut_to(functions), Threads);
    let mut whole = open(4).unwrap().create().unwrap();
    whole.lend().load(40, 0, &[]).unwrap();
    assert_eq!(whole.lend().unload(0).unwrap_err().to_string(), "42");
    assert!(whole.lend().load_file(0, &[]).is_err());
    assert!(open(3).unwrap().create().unwrap().lend().load_file(0, &[]).is_ok());
    assert_eq!(DROPPED.load(Relaxed), 1);
    assert_eq!(open(2).err().unwrap().to_string(), "its table lacks the function `play`");

    let other = Library::<PhysicsRef>::from_entry(cut_to(4), Threads).err().unwrap();
    assert_eq!(other.to_string(), "it holds an audio module, and not a physics module");
}

#[test]
fn the_c_header_is_up_to_date() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/include/scurry_module.h");
    if std::env::var_os("SCURRY_BLESS").is_some() {
        std::fs::write(path, header::write()).unwrap();
    }
    let stored = std::fs::read_to_string(path).unwrap();
    assert!(stored == header::write(), "run this test with SCURRY_BLESS=1 to write it again");
}
