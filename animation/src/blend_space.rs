//! The weights of the clips in a blend space, by gradient bands (Johansen 2009).
//!
//! Each clip's weight falls from 1 at its own point to 0 at each other point, and the least of
//! those counts. That needs no triangles, so any layout works, and on a line it is plain
//! interpolation between two neighbours.

use glam::Vec2;

/// The most clips in one blend space.
pub(crate) const MAX_BLENDED: usize = 32;

/// A weight for each point. They add up to 1.
pub(crate) fn weights(points: &[Vec2], at: Vec2) -> [f32; MAX_BLENDED] {
    let mut weights = [0.0; MAX_BLENDED];
    for (weight, &own) in weights.iter_mut().zip(points) {
        let band = |&other: &Vec2| 1.0 - (at - own).dot(other - own) / other.distance_squared(own);
        *weight = points.iter().filter(|&&it| it != own).map(band).fold(1.0, f32::min).max(0.0);
    }
    // The nearest point has at least a half.
    let total = weights[..points.len()].iter().sum::<f32>().max(0.5);
    weights[..points.len()].iter_mut().for_each(|weight| *weight /= total);
    weights
}
