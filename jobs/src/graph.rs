//! A task graph: tasks with dependencies, grouped into waves whose members run in parallel.

use crate::JobPool;
use std::ops::Range;
use std::time::Duration;

/// A task and its dependencies.
pub struct TaskSpec<T> {
    /// The name by which other tasks depend on this one.
    pub name: String,
    /// The tasks that must finish before this one starts.
    pub after: Vec<String>,
    /// The estimated run time. A wave of cheap tasks runs inline.
    pub cost: Duration,
    /// The task's payload.
    pub task: T,
}

/// Why tasks cannot be ordered.
#[derive(Debug, PartialEq, Eq)]
pub enum GraphError {
    /// The first task depends on the second, which does not exist.
    Unknown(String, String),
    /// These tasks are in a dependency cycle, or depend on one.
    Cycle(Vec<String>),
}

/// Tasks in waves. Each is in the earliest wave that its dependencies allow, in the order given.
pub struct TaskGraph<T> {
    tasks: Vec<T>,
    waves: Vec<(Range<usize>, Duration)>,
}

impl<T: Send> TaskGraph<T> {
    /// Orders the tasks.
    pub fn new(mut waiting: Vec<TaskSpec<T>>) -> Result<Self, GraphError> {
        let names = |specs: &[TaskSpec<T>]| specs.iter().map(|spec| spec.name.clone()).collect();
        let known: Vec<String> = names(&waiting);
        for spec in &waiting {
            if let Some(dep) = spec.after.iter().find(|dep| !known.contains(dep)) {
                return Err(GraphError::Unknown(spec.name.clone(), dep.clone()));
            }
        }
        let mut graph = Self { tasks: Vec::new(), waves: Vec::new() };
        while !waiting.is_empty() {
            let unfinished = names(&waiting);
            let free =
                |spec: &mut TaskSpec<T>| !spec.after.iter().any(|dep| unfinished.contains(dep));
            let start = graph.tasks.len();
            let mut cost = Duration::ZERO;
            for spec in waiting.extract_if(.., free) {
                cost = cost.saturating_add(spec.cost);
                graph.tasks.push(spec.task);
            }
            if graph.tasks.len() == start {
                return Err(GraphError::Cycle(unfinished));
            }
            graph.waves.push((start..graph.tasks.len(), cost));
        }
        Ok(graph)
    }

    /// How many waves there are.
    pub fn waves(&self) -> usize {
        self.waves.len()
    }

    /// The cost of a wave's tasks together, which is zero past the last wave.
    pub fn cost(&self, wave: usize) -> Duration {
        self.waves.get(wave).map_or(Duration::ZERO, |(_, cost)| *cost)
    }

    /// The tasks of a wave, in the order they were given. Past the last wave there are none.
    pub fn wave(&mut self, wave: usize) -> &mut [T] {
        let tasks = self.waves.get(wave).map_or(0..0, |(tasks, _)| tasks.clone());
        &mut self.tasks[tasks]
    }

    /// Runs the tasks of a wave.
    pub fn run(&mut self, wave: usize, pool: &JobPool, run: impl Fn(&mut T) + Sync) {
        let cost = self.cost(wave);
        pool.for_each(self.wave(wave), cost, |_, task| run(task));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn graph(tasks: &[(&'static str, &[&str])]) -> Result<TaskGraph<&'static str>, GraphError> {
        let specs = tasks.iter().map(|&(name, after)| TaskSpec {
            name: name.into(),
            after: after.iter().map(|&dep| dep.into()).collect(),
            cost: Duration::from_millis(1),
            task: name,
        });
        TaskGraph::new(specs.collect())
    }

    #[test]
    fn tasks_run_as_early_as_they_may() {
        let tasks: [(_, &[_]); 4] = [("d", &["b", "c"]), ("c", &[]), ("b", &["a"]), ("a", &[])];
        let mut graph = graph(&tasks).unwrap();
        let waves: Vec<_> = (0..4).map(|wave| graph.wave(wave).concat()).collect();
        assert_eq!(waves, ["ca", "b", "d", ""]);
        assert_eq!(graph.cost(0), Duration::from_millis(2));
    }

    #[test]
    fn impossible_orders_are_named() {
        let cycle = graph(&[("a", &["b"]), ("b", &["a"]), ("c", &[])]).err();
        assert_eq!(cycle, Some(GraphError::Cycle(vec!["a".into(), "b".into()])));
        let unknown = graph(&[("a", &["z"])]).err();
        assert_eq!(unknown, Some(GraphError::Unknown("a".into(), "z".into())));
    }
}
