//! A list of numbers in a form that is short in a file.

use serde::{Deserialize, Serialize};

/// The first and the last of each run of consecutive numbers.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Runs(Vec<[u64; 2]>);

impl Runs {
    /// The numbers. A file can name ever so many, so take no more than are expected.
    pub fn numbers(&self) -> impl Iterator<Item = u64> {
        self.0.iter().flat_map(|&[first, last]| first..=last)
    }
}

impl<T: Into<u64>> FromIterator<T> for Runs {
    fn from_iter<I: IntoIterator<Item = T>>(numbers: I) -> Self {
        let mut runs: Vec<[u64; 2]> = Vec::new();
        for number in numbers.into_iter().map(Into::into) {
            match runs.last_mut() {
                Some([_, last]) if last.checked_add(1) == Some(number) => *last = number,
                _ => runs.push([number; 2]),
            }
        }
        Self(runs)
    }
}
