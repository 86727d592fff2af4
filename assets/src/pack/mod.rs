//! Writes a pack, whose layout [`crate::vfs`] defines. The same project gives the same bytes.

pub(crate) mod blobs;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Arc;

use bytemuck::Zeroable;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::file::check_size;
use crate::import::ImportedModel;
use crate::scene::Table;
use crate::texture::{AlphaMipmaps, Content, DerivedTexture, compress};
use crate::vfs::{Blob, EntryKind, Header, MAGIC, PACK_VERSION, Record, join};
use crate::{
    AlphaMode, AssetError, Assets, ErrorKind, FileKind, Handle, Material, Mesh, Model, Texture,
    TextureFilter, TextureFormat,
};

/// The totals of a finished pack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackSummary {
    /// The number of project files in the pack.
    pub files: usize,
    /// The number of textures that were compressed for the GPU.
    pub compressed_textures: usize,
    /// The size of the pack.
    pub bytes: u64,
}

/// The use that a project's materials make of an image. An image with two uses is `Exact`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Usage {
    /// With the mipmaps that it needs in place of its own.
    Color(Option<AlphaMipmaps>),
    Normal,
    /// An image that would suffer from compression: data, or pixel art.
    Exact,
}

/// A pack that is being written.
pub struct Packer<'a, W> {
    assets: &'a Assets,
    out: W,
    /// Whether a type of nut is known to have a transform.
    is_spatial: &'a dyn Fn(&str) -> bool,
    /// The name of a file at the top of the project, and the contents to pack in its place.
    replaced: Option<(&'a str, &'a [u8])>,
    records: Vec<Record>,
    paths: String,
    /// The blobs written so far, by length, checksum and hash, so that equal ones are shared.
    blobs: FxHashMap<(usize, u32, u64), Blob>,
    usages: BTreeMap<String, Usage>,
    /// The images embedded in models, still encoded.
    images: Vec<(String, Arc<[u8]>)>,
    /// The files that models were built from, such as .mtl and .bin, which need no entry.
    consumed: FxHashSet<PathBuf>,
    summary: PackSummary,
}

impl<'a, W: Write + Seek> Packer<'a, W> {
    /// A packer that writes to `out`, which must be empty.
    pub fn new(assets: &'a Assets, out: W, is_spatial: &'a dyn Fn(&str) -> bool) -> Self {
        let summary = PackSummary { bytes: size_of::<Header>() as u64, ..Default::default() };
        let (replaced, records, paths, blobs, usages, images, consumed) = Default::default();
        Self {
            assets,
            out,
            is_spatial,
            replaced,
            records,
            paths,
            blobs,
            usages,
            images,
            consumed,
            summary,
        }
    }

    /// Packs `contents` in place of the file `name` at the top of the project.
    pub fn replace(self, name: &'a str, contents: &'a [u8]) -> Self {
        Self { replaced: Some((name, contents)), ..self }
    }

    /// Packs `files`, and every other file that the cache has found, even outside the project.
    /// `progress` gets the number of files done, the total, and the next path.
    ///
    /// An error that names no file comes from writing the pack.
    pub fn pack(
        mut self,
        files: &[String],
        progress: &mut dyn FnMut(usize, usize, &str),
    ) -> Result<PackSummary, AssetError> {
        self.out.write_all(bytemuck::bytes_of(&Header::zeroed())).map_err(write_error)?;
        let mut all: BTreeSet<String> = files.iter().cloned().collect();
        let mut done = BTreeSet::new();
        loop {
            all.extend(self.assets.locator().found());
            // Images and other files come last: materials and models decide how they are stored.
            let mut remaining: Vec<String> = all.difference(&done).cloned().collect();
            remaining.sort_by_key(|path| {
                matches!(FileKind::of(path), FileKind::Texture | FileKind::Other)
            });
            if remaining.is_empty() {
                break;
            }
            for path in remaining {
                progress(done.len(), all.len(), &path);
                self.add_file(&path)?;
                done.insert(path);
            }
        }
        for (path, encoded) in std::mem::take(&mut self.images) {
            progress(done.len(), all.len(), &path);
            if !self.add_compressed(&path)? {
                self.add(&path, EntryKind::Bytes, &encoded)?;
            }
        }
        self.summary.files = done.len();
        self.finish().map_err(write_error)
    }

    fn add_file(&mut self, path: &str) -> Result<(), AssetError> {
        if let Some((name, contents)) = self.replaced
            && path.strip_prefix("./").is_some_and(|own| own.eq_ignore_ascii_case(name))
        {
            return self.add(path, EntryKind::Bytes, contents);
        }
        let is_consumed = || self.consumed.contains(&self.assets.locator().guess(path).on_disk);
        match FileKind::of(path) {
            FileKind::Scene => {
                let scene = self.assets.load(path)?.get();
                let (table, templates) = Table::build(&scene, self.is_spatial)?;
                return self.add(path, EntryKind::Scene, &blobs::write_scene(&table, &templates));
            }
            FileKind::Model => return self.add_model(path),
            FileKind::Material => self.note_usages(&self.assets.load(path)?.get()),
            FileKind::Other if is_consumed() => return Ok(()),
            FileKind::Texture if self.add_compressed(path)? => return Ok(()),
            FileKind::Shape | FileKind::StateMachine | FileKind::Texture | FileKind::Other => {}
        }
        self.add(path, EntryKind::Bytes, &self.assets.bytes(path)?)
    }

    fn add_model(&mut self, path: &str) -> Result<(), AssetError> {
        // Held to keep the parsed file in memory, as `model` keeps the materials and textures.
        let handle: Handle<ImportedModel> = self.assets.load(path)?;
        let (imported, model) = (handle.get(), self.assets.load::<Model>(path)?);
        self.consumed.extend(handle.0.origin.lock().files.iter().flat_map(|list| list.to_vec()));
        self.add(path, EntryKind::Model, &blobs::write_model(&model.get()))?;
        if let Some(rig) = model.get().rig() {
            self.add(path, EntryKind::Rig, &blobs::write_rig(rig))?;
        }
        // A file may be too large to be one mesh, or have nothing but nodes.
        if let Ok(whole) = self.assets.load::<Mesh>(path) {
            self.add(path, EntryKind::Mesh, &blobs::write_mesh(&whole.get()))?;
        }
        for (number, _) in imported.meshes.iter().enumerate().filter(|(_, mesh)| mesh.is_some()) {
            let path = format!("{path}#mesh/{number}");
            self.add(&path, EntryKind::Mesh, &blobs::write_mesh(&self.assets.load(&path)?.get()))?;
        }
        for path in (0..imported.materials.len()).map(|at| format!("{path}#material/{at}")) {
            let material = self.assets.load(&path)?.get();
            self.note_usages(&material);
            self.add(&path, EntryKind::Material, &blobs::to_json(&*material))?;
        }
        for (number, image) in imported.images.iter().enumerate() {
            self.images
                .extend(image.clone().map(|bytes| (format!("{path}#image/{number}"), bytes)));
        }
        Ok(())
    }

    fn note_usages(&mut self, material: &Material) {
        let colors = material.color_maps().map(|(map, mipmaps)| (map, Usage::Color(mipmaps)));
        let numbers = [
            (&material.normal_map, Usage::Normal),
            (&material.roughness_map, Usage::Exact),
            (&material.metalness_map, Usage::Exact),
            (&material.occlusion_map, Usage::Exact),
            (&material.height_map, Usage::Exact),
            (&material.transmission_map, Usage::Exact),
        ];
        let numbers = numbers.map(|(map, usage)| (map.as_ref(), usage));
        for (map, usage) in colors.into_iter().chain(numbers) {
            if let Some(path) = map.and_then(Handle::path) {
                let known = self.usages.entry(path.into()).or_insert(usage);
                if *known != usage || needs_exact_maps(material) {
                    *known = Usage::Exact;
                }
            }
        }
    }

    /// Adds a GPU-compressed texture. Returns false if the image must stay uncompressed.
    fn add_compressed(&mut self, path: &str) -> Result<bool, AssetError> {
        let usage = self.usages.get(path).copied().unwrap_or(Usage::Exact);
        let image =
            (usage != Usage::Exact).then(|| self.assets.load::<Texture>(path).ok()).flatten();
        let compressed = image.and_then(|image| match usage {
            _ if image.get().format() != TextureFormat::Rgba8 => None,
            Usage::Normal => {
                compress(&DerivedTexture::linear(Some(&image))?.get(), Content::Normal)
            }
            Usage::Color(mipmaps) => {
                compress(&DerivedTexture::color(&image, mipmaps).get(), Content::Color)
            }
            Usage::Exact => None,
        });
        let Some(texture) = compressed else { return Ok(false) };
        self.summary.compressed_textures += 1;
        self.add(path, EntryKind::Texture, &blobs::write_texture(&texture)).map(|()| true)
    }

    fn add(&mut self, path: &str, kind: EntryKind, bytes: &[u8]) -> Result<(), AssetError> {
        check_size(bytes.len() as u64, path)?;
        let mut hasher = DefaultHasher::new();
        hasher.write(bytes);
        let key = (bytes.len(), crc32fast::hash(bytes), hasher.finish());
        if !self.blobs.contains_key(&key) {
            // Scenes stay uncompressed: decompressing one would double its load time.
            let small = (kind != EntryKind::Scene).then(|| lz4_flex::compress(bytes));
            let pays = |small: &&[u8]| small.len() < bytes.len() / 8 * 7;
            let stored = small.as_deref().filter(pays).unwrap_or(bytes);
            self.out.write_all(stored).map_err(write_error)?;
            let (start, checksum) = (self.summary.bytes, crc32fast::hash(stored));
            let [stored, length] = [stored.len() as u32, bytes.len() as u32];
            self.blobs.insert(key, Blob { start, stored, length, checksum, _unused: 0 });
            self.summary.bytes += u64::from(stored);
        }
        self.paths.push_str(path);
        let path_end = self.paths.len() as u32;
        self.records.push(Record { blob: self.blobs[&key], kind: kind as u32, path_end });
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

/// Whether a small compression error in one of the material's textures could be large on screen.
fn needs_exact_maps(material: &Material) -> bool {
    // With a cutoff near 0 or 1, wholly opaque or wholly transparent pixels could cross it.
    let has_extreme_cutoff =
        material.alpha_mode == AlphaMode::Mask && !(0.1..=0.9).contains(&material.alpha_cutoff);
    let own_filters = material.mappings.to_array().map(|mapping| mapping.filter);
    material.texture_filter == TextureFilter::Nearest
        || own_filters.contains(&Some(TextureFilter::Nearest))
        || material.shader.is_some()
        || has_extreme_cutoff
}

fn write_error(cause: io::Error) -> AssetError {
    AssetError::new(ErrorKind::Unreadable, "", cause.to_string())
}
