//! Tracks a backend's textures and canvases. Each is uploaded on first use, and removed once the
//! frontend holds its last handle.

use std::sync::Weak;

use rustc_hash::{FxHashMap, FxHashSet};
use scurry_assets::{Handle, Texture, identity, is_sole};
use slab::Slab;

use super::command_queue::CommandQueue;
use crate::Canvas;
use crate::canvas::Pixels;
use crate::packet::{Command, UploadId};
use crate::resource::{TextureId, texture_len};

enum Image {
    Texture(Handle<Texture>),
    /// A canvas, and the version of it that the backend has.
    Canvas(Weak<Pixels>, Option<u64>),
}

#[derive(Default)]
pub(super) struct Images {
    all: Slab<Image>,
    by_address: FxHashMap<usize, TextureId>,
    /// The identities of the textures that a camera has drawn into.
    pub render_targets: FxHashSet<usize>,
}

impl Images {
    /// The id of a texture. A new texture starts to upload.
    pub fn texture(&mut self, texture: &Handle<Texture>, queue: &mut CommandQueue) -> TextureId {
        *self.by_address.entry(identity(texture)).or_insert_with(|| {
            let id = TextureId(self.all.insert(Image::Texture(texture.clone())) as u32);
            begin_upload(id, texture, queue);
            id
        })
    }

    /// The id of a texture that is already in use.
    pub fn find(&self, texture: &Handle<Texture>) -> Option<TextureId> {
        self.by_address.get(&identity(texture)).copied()
    }

    /// The id of a canvas. Queues any pixels that the backend lacks.
    pub fn canvas(&mut self, canvas: &Canvas, queue: &mut CommandQueue) -> TextureId {
        let pixels = canvas.downgrade();
        let id = *(self.by_address.entry(pixels.as_ptr().addr()))
            .or_insert_with(|| TextureId(self.all.insert(Image::Canvas(pixels, None)) as u32));
        if let Image::Canvas(_, version) = &mut self.all[id.0 as usize]
            && let Some(patch) = canvas.patch_since(version)
        {
            queue.push(Command::Paint(id, Box::new(patch)));
        }
        id
    }

    /// Sends the new value of the texture with this identity, if it is in use.
    pub fn refresh(&self, resource: usize, queue: &mut CommandQueue) {
        if let Some(&id) = self.by_address.get(&resource)
            && let Image::Texture(texture) = &self.all[id.0 as usize]
        {
            begin_upload(id, texture, queue);
        }
    }

    /// Removes the textures and canvases that have no other owner.
    pub fn sweep(&mut self, queue: &mut CommandQueue) {
        self.all.retain(|index, image| {
            let (address, is_held) = match image {
                Image::Texture(texture) => (identity(texture), !is_sole(texture)),
                Image::Canvas(pixels, _) => (pixels.as_ptr().addr(), pixels.strong_count() > 0),
            };
            if !is_held {
                self.by_address.remove(&address);
                self.render_targets.remove(&address);
                queue.cancel(UploadId::Texture(TextureId(index as u32)));
                queue.push(Command::RemoveTexture(TextureId(index as u32)));
            }
            is_held
        });
    }

    /// Uploads every texture again. A canvas follows when it is next drawn.
    pub fn resend_all(&mut self, queue: &mut CommandQueue) {
        for (index, image) in &mut self.all {
            match image {
                Image::Texture(texture) => begin_upload(TextureId(index as u32), texture, queue),
                Image::Canvas(_, version) => *version = None,
            }
        }
    }
}

fn begin_upload(id: TextureId, texture: &Handle<Texture>, queue: &mut CommandQueue) {
    let texture = texture.get();
    queue.start(UploadId::Texture(id), texture_len(&texture));
    queue.push(Command::SetTexture(id, texture));
}
