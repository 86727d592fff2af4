//! Tracks a backend's textures and canvases. Each is uploaded on first use, and removed once the
//! frontend holds its last handle.

use std::sync::Weak;

use rustc_hash::FxHashMap;
use scurry_assets::{Handle, Texture, identity, is_sole};
use slab::Slab;

use super::outbox::Outbox;
use crate::Canvas;
use crate::canvas::Pixels;
use crate::packet::{Command, Load};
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
}

impl Images {
    /// The id of a texture. A new texture starts to upload.
    pub fn texture(&mut self, texture: &Handle<Texture>, outbox: &mut Outbox) -> TextureId {
        *self.by_address.entry(identity(texture)).or_insert_with(|| {
            let id = TextureId(self.all.insert(Image::Texture(texture.clone())) as u32);
            announce(id, texture, outbox);
            id
        })
    }

    /// The id of a texture that is already in use.
    pub fn find(&self, texture: &Handle<Texture>) -> Option<TextureId> {
        self.by_address.get(&identity(texture)).copied()
    }

    /// The id of a canvas. Queues any pixels that the backend lacks.
    pub fn canvas(&mut self, canvas: &Canvas, outbox: &mut Outbox) -> TextureId {
        let pixels = canvas.downgrade();
        let id = *(self.by_address.entry(pixels.as_ptr().addr()))
            .or_insert_with(|| TextureId(self.all.insert(Image::Canvas(pixels, None)) as u32));
        if let Image::Canvas(_, version) = &mut self.all[id.0 as usize]
            && let Some(patch) = canvas.patch_since(version)
        {
            outbox.push(Command::Paint(id, Box::new(patch)));
        }
        id
    }

    /// Sends the new value of the texture with this identity, if it is in use.
    pub fn refresh(&self, resource: usize, outbox: &mut Outbox) {
        if let Some(&id) = self.by_address.get(&resource)
            && let Image::Texture(texture) = &self.all[id.0 as usize]
        {
            announce(id, texture, outbox);
        }
    }

    /// Removes the textures and canvases that have no other owner.
    pub fn sweep(&mut self, outbox: &mut Outbox) {
        self.all.retain(|index, image| {
            let (address, is_held) = match image {
                Image::Texture(texture) => (identity(texture), !is_sole(texture)),
                Image::Canvas(pixels, _) => (pixels.as_ptr().addr(), pixels.strong_count() > 0),
            };
            if !is_held {
                self.by_address.remove(&address);
                outbox.cancel(Load::Texture(TextureId(index as u32)));
                outbox.push(Command::RemoveTexture(TextureId(index as u32)));
            }
            is_held
        });
    }

    /// Uploads every texture again. A canvas follows when it is next drawn.
    pub fn resend_all(&mut self, outbox: &mut Outbox) {
        for (index, image) in &mut self.all {
            match image {
                Image::Texture(texture) => announce(TextureId(index as u32), texture, outbox),
                Image::Canvas(_, version) => *version = None,
            }
        }
    }
}

fn announce(id: TextureId, texture: &Handle<Texture>, outbox: &mut Outbox) {
    let texture = texture.get();
    outbox.start(Load::Texture(id), texture_len(&texture));
    outbox.push(Command::SetTexture(id, texture));
}
