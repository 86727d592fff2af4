//! Makes a pack. The same project gives the same bytes.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Arc;

use bytemuck::Zeroable;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Blob, FileKind, Form, Header, MAGIC, PACK_VERSION, Record, forms, join};
use crate::file::check_size;
use crate::model::Inventory;
use crate::scene::Table;
use crate::texture::{Content, Derived, compress};
use crate::{
    AlphaMode, AssetError, Assets, ErrorKind, Handle, Material, Mesh, Texture, TextureFilter,
    TextureFormat,
};

/// What a pack came to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackSummary {
    /// The files of the project that went into it.
    pub files: usize,
    /// The textures that were compressed for the GPU.
    pub compressed_textures: usize,
    /// Its size.
    pub bytes: u64,
}

/// What the materials of a project use an image for. One with two uses is `Exact`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Usage {
    Color,
    Normal,
    /// Something that would suffer from compression: data, or pixel art.
    Exact,
}

/// A pack that is being written.
pub struct Packer<'a, W> {
    assets: &'a Assets,
    out: W,
    /// Whether a type of nut is known to have a transform.
    is_spatial: &'a dyn Fn(&str) -> bool,
    /// A file at the top of the project, and what the pack has in its place.
    replaced: Option<(&'a str, &'a [u8])>,
    records: Vec<Record>,
    paths: String,
    /// By length, checksum and hash.
    blobs: FxHashMap<(usize, u32, u64), Blob>,
    usages: BTreeMap<String, Usage>,
    /// The images inside models, as they are encoded.
    images: Vec<(String, Arc<[u8]>)>,
    /// The files that models were made from.
    consumed: FxHashSet<PathBuf>,
    summary: PackSummary,
}

impl<'a, W: Write + Seek> Packer<'a, W> {
    /// One that writes to `out`, which is empty.
    pub fn new(assets: &'a Assets, out: W, is_spatial: &'a dyn Fn(&str) -> bool) -> Self {
        let summary = PackSummary { bytes: size_of::<Header>() as u64, ..Default::default() };
        let (records, paths, blobs, usages, images, consumed) = Default::default();
        Self {
            assets,
            out,
            is_spatial,
            replaced: None,
            records,
            paths,
            blobs,
            usages,
            images,
            consumed,
            summary,
        }
    }

    /// Has it pack other contents for one file at the top of the project.
    pub fn replace(self, name: &'a str, contents: &'a [u8]) -> Self {
        Self { replaced: Some((name, contents)), ..self }
    }

    /// Packs these files, and every other that the cache has been asked for, wherever it lies.
    /// `progress` is told how many are done, of how many, and which is next.
    ///
    /// An error that names no file is one of writing.
    pub fn pack(
        mut self,
        files: &[String],
        progress: &mut dyn FnMut(usize, usize, &str),
    ) -> Result<PackSummary, AssetError> {
        self.out.write_all(bytemuck::bytes_of(&Header::zeroed())).map_err(unwritable)?;
        let mut all: BTreeSet<String> = files.iter().cloned().collect();
        let mut done = BTreeSet::new();
        loop {
            all.extend(self.assets.locator().found());
            // Last come the files whose treatment depends on what the others say of them.
            let mut due: Vec<String> = all.difference(&done).cloned().collect();
            due.sort_by_key(|path| {
                matches!(FileKind::of(path), FileKind::Texture | FileKind::Other)
            });
            if due.is_empty() {
                break;
            }
            for path in due {
                progress(done.len(), all.len(), &path);
                self.add_file(&path)?;
                done.insert(path);
            }
        }
        for (path, encoded) in std::mem::take(&mut self.images) {
            progress(done.len(), all.len(), &path);
            if !self.add_compressed(&path)? {
                self.add(&path, Form::Bytes, &encoded)?;
            }
        }
        self.summary.files = done.len();
        self.finish().map_err(unwritable)
    }

    fn add_file(&mut self, path: &str) -> Result<(), AssetError> {
        if let Some((name, contents)) = self.replaced
            && path.strip_prefix("./").is_some_and(|own| own.eq_ignore_ascii_case(name))
        {
            return self.add(path, Form::Bytes, contents);
        }
        match FileKind::of(path) {
            FileKind::Scene => {
                let scene = self.assets.load(path)?.get();
                let (table, templates) = Table::build(&scene, self.is_spatial)?;
                return self.add(path, Form::Scene, &forms::write_scene(&table, &templates));
            }
            FileKind::Model => return self.add_model(path),
            FileKind::Material => self.note_usages(&self.assets.load(path)?.get()),
            FileKind::Texture if self.add_compressed(path)? => return Ok(()),
            FileKind::Other
                if self.consumed.contains(&self.assets.locator().guess(path).on_disk) =>
            {
                return Ok(());
            }
            FileKind::Shape | FileKind::Texture | FileKind::Other => {}
        }
        self.add(path, Form::Bytes, &self.assets.bytes(path)?)
    }

    fn add_model(&mut self, path: &str) -> Result<(), AssetError> {
        // It keeps the parsed file in memory, as the model keeps the materials and their textures.
        let handle: Handle<Inventory> = self.assets.load(path)?;
        let (inventory, model) = (handle.get(), self.assets.load(path)?);
        self.consumed.extend(handle.0.origin.lock().files.iter().flat_map(|list| list.to_vec()));
        self.add(path, Form::Model, &forms::write_model(&model.get()))?;
        // A file may be too large to be one mesh, or have nothing but nodes.
        if let Ok(whole) = self.assets.load::<Mesh>(path) {
            self.add(path, Form::Mesh, &forms::write_mesh(&whole.get()))?;
        }
        for path in inventory.meshes.iter().map(|number| format!("{path}#mesh/{number}")) {
            self.add(&path, Form::Mesh, &forms::write_mesh(&self.assets.load(&path)?.get()))?;
        }
        for path in (0..inventory.materials).map(|number| format!("{path}#material/{number}")) {
            let material = self.assets.load(&path)?.get();
            self.note_usages(&material);
            self.add(&path, Form::Material, &forms::write_material(&material))?;
        }
        let image = |(number, bytes): &(usize, Arc<[u8]>)| {
            (format!("{path}#image/{number}"), bytes.clone())
        };
        self.images.extend(inventory.images.iter().map(image));
        Ok(())
    }

    fn note_usages(&mut self, material: &Material) {
        let maps = [
            (&material.texture, Usage::Color),
            (&material.emissive_map, Usage::Color),
            (&material.normal_map, Usage::Normal),
            (&material.roughness_map, Usage::Exact),
            (&material.metalness_map, Usage::Exact),
            (&material.occlusion_map, Usage::Exact),
            (&material.height_map, Usage::Exact),
        ];
        for (map, usage) in maps {
            if let Some(path) = map.as_ref().and_then(Handle::path) {
                let known = self.usages.entry(path.into()).or_insert(usage);
                if *known != usage || needs_exact_maps(material) {
                    *known = Usage::Exact;
                }
            }
        }
    }

    /// False if the image is to stay as it is.
    fn add_compressed(&mut self, path: &str) -> Result<bool, AssetError> {
        let usage = self.usages.get(path).copied().unwrap_or(Usage::Exact);
        let image =
            (usage != Usage::Exact).then(|| self.assets.load::<Texture>(path).ok()).flatten();
        let compressed = image.and_then(|image| match usage {
            _ if image.get().format() != TextureFormat::Rgba8 => None,
            Usage::Normal => compress(&Derived::normal(Some(&image))?.get(), Content::Normal),
            _ => compress(&image.get(), Content::Color),
        });
        let Some(texture) = compressed else { return Ok(false) };
        self.summary.compressed_textures += 1;
        self.add(path, Form::Texture, &forms::write_texture(&texture)).map(|()| true)
    }

    fn add(&mut self, path: &str, form: Form, bytes: &[u8]) -> Result<(), AssetError> {
        check_size(bytes.len() as u64, path)?;
        let mut hasher = DefaultHasher::new();
        hasher.write(bytes);
        let key = (bytes.len(), crc32fast::hash(bytes), hasher.finish());
        if !self.blobs.contains_key(&key) {
            // A scene is for speed, and expanding it would take as long as all the rest of its load.
            let small = (form != Form::Scene).then(|| lz4_flex::compress(bytes));
            let pays = |small: &&[u8]| small.len() < bytes.len() / 8 * 7;
            let stored = small.as_deref().filter(pays).unwrap_or(bytes);
            self.out.write_all(stored).map_err(unwritable)?;
            let (start, checksum) = (self.summary.bytes, crc32fast::hash(stored));
            let [stored, length] = [stored.len() as u32, bytes.len() as u32];
            self.blobs.insert(key, Blob { start, stored, length, checksum, _unused: 0 });
            self.summary.bytes += u64::from(stored);
        }
        self.paths.push_str(path);
        let path_end = self.paths.len() as u32;
        self.records.push(Record { blob: self.blobs[&key], form: form as u32, path_end });
        Ok(())
    }

    fn finish(mut self) -> io::Result<PackSummary> {
        let index = join(&[bytemuck::cast_slice(&self.records), self.paths.as_bytes()]);
        let header = Header {
            magic: MAGIC,
            version: PACK_VERSION,
            index_checksum: crc32fast::hash(&index),
            index_start: self.summary.bytes,
            index_length: index.len() as u64,
        };
        self.out.write_all(&index)?;
        self.out.seek(SeekFrom::Start(0))?;
        self.out.write_all(bytemuck::bytes_of(&header))?;
        Ok(PackSummary { bytes: header.index_start + header.index_length, ..self.summary })
    }
}

/// Whether an error that is small in a texture could be large on the screen.
fn needs_exact_maps(material: &Material) -> bool {
    // With a cutoff near either end, all that is opaque or all that is clear could cross it.
    let has_extreme_cutoff =
        material.alpha_mode == AlphaMode::Mask && !(0.1..=0.9).contains(&material.alpha_cutoff);
    material.texture_filter == TextureFilter::Nearest
        || material.shader.is_some()
        || has_extreme_cutoff
}

fn unwritable(cause: io::Error) -> AssetError {
    AssetError::new(ErrorKind::Unreadable, "", cause.to_string())
}
