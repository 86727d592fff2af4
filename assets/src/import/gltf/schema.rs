//! The part of glTF 2.0's JSON that is read. Objects refer to each other by index.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::AlphaMode;

/// Declares structs whose properties are all optional.
macro_rules! objects {
    ($($name:ident { $($(#[$meta:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name {
            $($(#[$meta])* pub $field: $type,)*
        }
    )*};
}

/// A mesh's `"extras"`, which may be anything. Exporters put the names of morph targets there.
#[derive(Default, Deserialize)]
#[serde(untagged)]
pub(super) enum Extras {
    Named {
        #[serde(rename = "targetNames")]
        names: Vec<String>,
    },
    #[default]
    None,
    Other(IgnoredAny),
}

objects! {
    Root {
        asset: Asset,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        animations: Vec<Animation>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        cameras: Vec<Camera>,
        extensions: RootExtensions,
    }
    Asset {
        generator: Option<String>,
    }
    RootExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        punctual: Lights,
    }
    Lights {
        lights: Vec<Light>,
    }
    Light {
        r#type: String,
        color: Option<[f32; 3]>,
        intensity: Option<f32>,
        range: Option<f32>,
        spot: Cone,
    }
    Cone {
        inner_cone_angle: f32,
        outer_cone_angle: Option<f32>,
    }
    Camera {
        r#type: String,
        perspective: Lens,
        orthographic: Lens,
    }
    Lens {
        yfov: Option<f32>,
        ymag: f32,
        znear: f32,
        zfar: Option<f32>,
    }
    Scene {
        nodes: Vec<usize>,
    }
    Node {
        name: String,
        children: Vec<usize>,
        mesh: Option<usize>,
        skin: Option<usize>,
        weights: Vec<f32>,
        matrix: Option<Box<[f64; 16]>>,
        translation: [f64; 3],
        rotation: [f64; 4],
        scale: Option<[f64; 3]>,
        camera: Option<usize>,
        extensions: NodeExtensions,
    }
    NodeExtensions {
        #[serde(rename = "EXT_mesh_gpu_instancing")]
        instancing: Option<Box<Instancing>>,
        #[serde(rename = "KHR_lights_punctual")]
        punctual: LightUse,
        #[serde(rename = "KHR_node_visibility")]
        visibility: Visibility,
    }
    Instancing {
        attributes: BTreeMap<String, usize>,
    }
    LightUse {
        light: Option<usize>,
    }
    Visibility {
        visible: Option<bool>,
    }
    Mesh {
        name: String,
        primitives: Vec<Primitive>,
        weights: Vec<f32>,
        extras: Extras,
    }
    Animation {
        name: String,
        channels: Vec<Channel>,
        samplers: Vec<Keyframes>,
    }
    Channel {
        sampler: usize,
        target: ChannelTarget,
    }
    ChannelTarget {
        node: Option<usize>,
        path: String,
    }
    Keyframes {
        input: usize,
        output: usize,
        interpolation: String,
    }
    Skin {
        joints: Vec<usize>,
        inverse_bind_matrices: Option<usize>,
    }
    Primitive {
        attributes: BTreeMap<String, usize>,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<BTreeMap<String, usize>>,
        #[cfg(feature = "draco")]
        extensions: PrimitiveExtensions,
    }
    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        r#type: String,
        sparse: Option<Box<Sparse>>,
    }
    Sparse {
        count: usize,
        indices: SparseList,
        values: SparseList,
    }
    SparseList {
        buffer_view: usize,
        byte_offset: usize,
        component_type: u32,
    }
    View {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        #[cfg(feature = "meshopt")]
        extensions: ViewExtensions,
    }
    Buffer {
        uri: Option<String>,
        extensions: BufferExtensions,
    }
    BufferExtensions {
        #[serde(rename = "KHR_meshopt_compression")]
        meshopt: MeshoptBuffer,
        #[serde(rename = "EXT_meshopt_compression")]
        meshopt_ext: MeshoptBuffer,
    }
    MeshoptBuffer {
        fallback: bool,
    }
    Image {
        uri: Option<String>,
        buffer_view: Option<usize>,
    }
    Texture {
        sampler: Option<usize>,
        source: Option<usize>,
        extensions: ImageExtensions,
    }
    ImageExtensions {
        #[serde(rename = "KHR_texture_basisu")]
        basis: ImageUse,
        #[serde(rename = "EXT_texture_webp")]
        webp: ImageUse,
    }
    ImageUse {
        source: Option<usize>,
    }
    Sampler {
        mag_filter: u32,
        wrap_s: u32,
        wrap_t: u32,
    }
    Material {
        pbr_metallic_roughness: MetalRough,
        normal_texture: Option<TextureUse>,
        occlusion_texture: Option<TextureUse>,
        emissive_texture: Option<TextureUse>,
        emissive_factor: [f32; 3],
        alpha_mode: AlphaMode,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    MetalRough {
        base_color_factor: Option<[f32; 4]>,
        base_color_texture: Option<TextureUse>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Option<TextureUse>,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_emissive_strength")]
        emission: Emission,
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        specular_gloss: Option<SpecularGloss>,
        #[serde(rename = "KHR_materials_unlit")]
        unlit: Option<Unlit>,
        #[serde(rename = "KHR_materials_ior")]
        refraction: Refraction,
        #[serde(rename = "KHR_materials_specular")]
        specular: Specular,
        #[serde(rename = "KHR_materials_transmission")]
        transmission: Transmission,
    }
    Refraction {
        ior: Option<f32>,
    }
    Specular {
        specular_factor: Option<f32>,
        specular_texture: Option<TextureUse>,
        specular_color_factor: Option<[f32; 3]>,
        specular_color_texture: Option<TextureUse>,
    }
    Transmission {
        transmission_factor: f32,
        transmission_texture: Option<TextureUse>,
    }
    Emission {
        emissive_strength: Option<f32>,
    }
    SpecularGloss {
        diffuse_factor: Option<[f32; 4]>,
        diffuse_texture: Option<TextureUse>,
        specular_factor: Option<[f32; 3]>,
        glossiness_factor: Option<f32>,
        specular_glossiness_texture: Option<TextureUse>,
    }
    Unlit {}
    TextureUse {
        index: usize,
        tex_coord: u32,
        scale: Option<f32>,
        strength: Option<f32>,
        extensions: TextureExtensions,
    }
    TextureExtensions {
        #[serde(rename = "KHR_texture_transform")]
        transform: TextureTransform,
    }
    TextureTransform {
        offset: [f32; 2],
        rotation: f32,
        scale: Option<[f32; 2]>,
        tex_coord: Option<u32>,
    }
}

#[cfg(feature = "draco")]
objects! {
    PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")]
        draco: Option<Box<DracoPrimitive>>,
    }
    DracoPrimitive {
        buffer_view: usize,
        attributes: BTreeMap<String, u32>,
    }
}

#[cfg(feature = "meshopt")]
objects! {
    ViewExtensions {
        #[serde(rename = "KHR_meshopt_compression")]
        meshopt: Option<Box<MeshoptView>>,
        #[serde(rename = "EXT_meshopt_compression")]
        meshopt_ext: Option<Box<MeshoptView>>,
    }
    MeshoptView {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: Option<String>,
    }
}
