//! `crowd`: Bevy's own glTF loader and animation, and then the skin matrices of what is visible.

use crate::{breakdown, camera, finish, step};
use bevy::{
    animation::{AnimatedBy, AnimationPlugin, AnimationTargetId},
    camera::{
        primitives::Aabb,
        visibility::{VisibilityClass, VisibilitySystems, VisibleEntities},
    },
    ecs::entity::EntityHashSet,
    gltf::{self, GltfPlugin, GltfSkinnedMeshBoundsPolicy},
    image::{CompressedImageFormats, ImageLoader},
    math::Affine3A,
    mesh::{
        morph::MeshMorphWeights,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    prelude::*,
    time::{TimePlugin, TimeUpdateStrategy},
    world_serialization::WorldSerializationPlugin,
};
use common::{Args, DT, Outcome};
use std::{
    any::TypeId,
    f32::consts::{PI, TAU},
    time::Duration,
};

const SQUIRREL: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../../examples/acorns/models/squirrel.glb");
const SPACING: f32 = 2.0;
const SPEED: f32 = 2.0;

#[derive(Component)]
struct Ring(f32);

/// What the renderer's `extract_skins` would compute. That runs on one thread, and this on all.
#[derive(Component, Default)]
struct SkinMatrices(Vec<Affine3A>);

pub fn run(mut app: App, args: &Args) {
    // Fixed bounds spare Bevy a pass over every joint.
    let gltf = GltfPlugin {
        skinned_mesh_bounds_policy: GltfSkinnedMeshBoundsPolicy::BindPose,
        ..default()
    };
    app.add_plugins((
        TimePlugin,
        WorldSerializationPlugin,
        ImagePlugin::default(),
        gltf,
        AnimationPlugin,
    ))
    .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)))
    // The renderer would add the loader, and a feature of Bevy's all these types.
    .register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE))
    .register_type::<(Transform, GlobalTransform, TransformTreeChanged, ChildOf, Children, Name)>()
    .register_type::<(Visibility, InheritedVisibility, ViewVisibility, VisibilityClass, Aabb)>()
    .register_type::<(Mesh3d, SkinnedMesh, MorphWeights, MeshMorphWeights)>()
    .register_type::<(AnimationPlayer, AnimatedBy, AnimationTargetId)>()
    .register_type::<(gltf::GltfSceneName, gltf::GltfMeshName, gltf::GltfMaterialName)>()
    .register_type::<(GltfExtras, gltf::GltfMeshExtras, gltf::GltfMaterialExtras)>()
    .register_required_components::<SkinnedMesh, SkinMatrices>()
    .add_systems(Update, turn_rings)
    .add_systems(PostUpdate, skin.after(VisibilitySystems::CheckVisibility));
    finish(&mut app, args);

    let model = load(&mut app, args.model.as_deref().unwrap_or(SQUIRREL));
    let file = app.world().resource::<Assets<Gltf>>().get(&model).unwrap();
    let clip = file.named_animations.get("Run").unwrap_or(&file.animations[0]).clone();
    let scene = file.default_scene.as_ref().unwrap_or(&file.scenes[0]).clone();
    let scale = if args.model.is_some() { 0.01 } else { 1.0 };
    let (rings, characters) = populate(app.world_mut(), args.count, &scene, scale);
    while app.world().get::<Children>(characters[args.count - 1]).is_none() {
        app.update();
    }
    start(app.world_mut(), &characters, clip);
    app.world_mut().insert_batch(rings);

    let times = args.play(|frame| step(&mut app, frame));
    let world = app.world_mut();
    breakdown::print(world);
    let joints: EntityHashSet =
        world.query::<&SkinnedMesh>().iter(world).flat_map(|it| it.joints.clone()).collect();
    let positions =
        joints.iter().map(|&joint| world.get::<GlobalTransform>(joint).unwrap().translation());
    let checksum = common::checksum(positions);
    // Each part of a node's mesh is an entity below that node.
    let parts =
        world.query::<&VisibleEntities>().single(world).unwrap().iter(TypeId::of::<Mesh3d>());
    let nodes: EntityHashSet =
        parts.map(|&part| world.get::<ChildOf>(part).unwrap().parent()).collect();
    args.report(Outcome { times, visible: nodes.len(), checksum, ..default() });
}

fn load(app: &mut App, path: &str) -> Handle<Gltf> {
    let server = app.world().resource::<AssetServer>().clone();
    let model = server.load(std::path::absolute(path).unwrap());
    while !server.is_loaded_with_dependencies(&model) {
        let state = server.recursive_dependency_load_state(&model);
        assert!(!state.is_failed(), "{state:?}");
        app.update();
    }
    model
}

/// Spawns the camera, the rings and the characters. The rings do not turn until they get a `Ring`.
fn populate(
    world: &mut World,
    count: usize,
    scene: &Handle<WorldAsset>,
    scale: f32,
) -> (Vec<(Entity, Ring)>, Vec<Entity>) {
    let (mut rings, mut characters) = (Vec::new(), Vec::new());
    while characters.len() < count {
        let radius = (rings.len() + 1) as f32 * SPACING;
        let (places, way) = ((PI * radius) as usize, if rings.len() % 2 == 0 { 1.0 } else { -1.0 });
        let ring = world.spawn((Transform::IDENTITY, Visibility::default())).id();
        rings.push((ring, Ring(way * SPEED / radius)));
        for place in 0..places.min(count - characters.len()) {
            let angle = TAU * place as f32 / places as f32;
            let transform = Transform {
                translation: vec3(angle.cos(), 0.0, angle.sin()) * radius,
                rotation: Quat::from_rotation_y(if way > 0.0 { PI } else { 0.0 } - angle),
                scale: Vec3::splat(scale),
            };
            characters
                .push(world.spawn((WorldAssetRoot(scene.clone()), transform, ChildOf(ring))).id());
        }
    }
    let outermost = (rings.len() + 1) as f32 * SPACING;
    let eye = vec3(0.0, 1.5, 1.9) * outermost;
    let view = Transform::from_translation(eye).looking_at(Vec3::ZERO, Vec3::Y);
    world.spawn(camera(eye, 10.0 * outermost)).insert(view);
    (rings, characters)
}

/// The graph has only the clip that plays.
fn start(world: &mut World, characters: &[Entity], clip: Handle<AnimationClip>) {
    let (graph, node) = AnimationGraph::from_clip(clip);
    let graph = AnimationGraphHandle(world.resource_mut::<Assets<AnimationGraph>>().add(graph));
    let mut children = world.query::<&Children>();
    for (i, &character) in characters.iter().enumerate() {
        for entity in Vec::from_iter(children.query(world).iter_descendants(character)) {
            if let Some(mut player) = world.get_mut::<AnimationPlayer>(entity) {
                player.play(node).repeat().set_seek_time(i as f32 / 10.0);
                world.entity_mut(entity).insert(graph.clone());
            }
        }
    }
}

fn turn_rings(mut rings: Query<(&mut Transform, &Ring)>) {
    for (mut transform, ring) in &mut rings {
        transform.rotation = (Quat::from_rotation_y(ring.0 * DT) * transform.rotation).normalize();
    }
}

fn skin(
    mut skins: Query<(&SkinnedMesh, &ViewVisibility, &mut SkinMatrices)>,
    joints: Query<&GlobalTransform>,
    bindposes: Res<Assets<SkinnedMeshInverseBindposes>>,
) {
    skins.par_iter_mut().for_each(|(skin, visibility, mut matrices)| {
        let Some(bindposes) = bindposes.get(&skin.inverse_bindposes).filter(|_| visibility.get())
        else {
            return;
        };
        let pairs = joints.iter_many(&skin.joints).zip(bindposes.iter());
        let matrices = &mut matrices.bypass_change_detection().0;
        matrices.clear();
        matrices.extend(pairs.map(|(joint, bind)| joint.affine() * Affine3A::from_mat4(*bind)));
    });
}
