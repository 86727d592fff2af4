//! The world's state as bytes, for checkpoints and saved games. The engine keeps the descriptions.
//!
//! ```text
//! VERSION > a SavedBody for each body, in id order > a Touching for each contact
//! ```

use crate::body::SavedBody;
use crate::{SimplePhysics, Touching};
use bytemuck::{Pod, bytes_of, pod_read_unaligned};

/// Raised when the layout changes.
const VERSION: u32 = 1;

pub fn save(physics: &SimplePhysics) -> Vec<u8> {
    let mut bytes = bytes_of(&VERSION).to_vec();
    physics.bodies.values().for_each(|body| bytes.extend(bytes_of(&body.save())));
    physics.touching.values().for_each(|touching| bytes.extend(bytes_of(touching)));
    bytes
}

/// Changes nothing unless the bytes are sound, of this version and of these bodies.
pub fn load(physics: &mut SimplePhysics, bytes: &[u8]) -> Option<()> {
    let bytes = bytes.strip_prefix(bytes_of(&VERSION))?;
    let (bodies, touching) =
        bytes.split_at_checked(physics.bodies.len() * size_of::<SavedBody>())?;
    let (bodies, touching) = (read::<SavedBody>(bodies)?, read::<Touching>(touching)?);
    let are_the_same = bodies.iter().map(|body| &body.id).eq(physics.bodies.keys());
    if !are_the_same || !bodies.iter().all(SavedBody::is_sound) {
        return None;
    }
    physics.bodies.values_mut().zip(bodies).for_each(|(body, saved)| body.load(saved));
    physics.touching = touching.into_iter().map(|it| (it.start.bodies, it)).collect();
    Some(())
}

fn read<T: Pod>(bytes: &[u8]) -> Option<Vec<T>> {
    let items = bytes.chunks_exact(size_of::<T>());
    items.remainder().is_empty().then(|| items.map(pod_read_unaligned).collect())
}
