//! Records one camera: culls and sorts for its view, and for each of its shadow maps.

use glam::{Affine3A, Vec3, Vec4};
use scurry_jobs::JobPool;
use scurry_profiling::zone;

use super::Frontend;
use super::frustum::Frustum;
use super::page::CullParams;
use crate::look::LookFilter;
use crate::packet::{TRANSIENT, Transient, ViewDraws};
use crate::pass_resource::PassResource;
use crate::{Light, PAGE, TransformPage, TransformSource, View};

/// The frames in a period. An object that is still for a whole period may enter the tree.
const PERIOD: u64 = 4;

/// What all the views of a frame share.
pub(super) struct Recording<'a, S> {
    pub pool: &'a JobPool,
    pub source: &'a S,
    pub lights: &'a [Light],
    pub transients: &'a [Transient],
}

/// The main view is culled first, and that cull also applies the frame's transform changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ViewKind {
    Main,
    /// The main view, where no pass draws it.
    Undrawn,
    Further,
}

impl<S: TransformSource> Recording<'_, S> {
    /// An object's position, and in `w` its scale.
    fn origin(&self, slot: u32) -> Vec4 {
        match slot.checked_sub(TRANSIENT) {
            Some(index) => {
                let matrix = &self.transients[index as usize].world_from_local;
                Vec3::from_slice(&matrix[9..]).extend(Vec3::from_slice(matrix).length())
            }
            None => self.source.page(slot as usize / PAGE).origin(slot as usize % PAGE),
        }
    }

    /// Where a point in an object's own space is in the world.
    fn world_point(&self, slot: u32, point: Vec3) -> Vec3 {
        let world_from_local = match slot.checked_sub(TRANSIENT) {
            // Most meshes are centred, and an origin is much cheaper to read than a transform.
            _ if point == Vec3::ZERO => return self.origin(slot).truncate(),
            Some(index) => {
                Affine3A::from_cols_array(&self.transients[index as usize].world_from_local)
            }
            None => self.source.page(slot as usize / PAGE).world_from_local(slot as usize % PAGE),
        };
        world_from_local.transform_point3(point)
    }
}

impl Frontend {
    /// Fills in a camera's draws, and returns the number of objects that it sees.
    pub(super) fn record_view(
        &mut self,
        frame: &Recording<impl TransformSource>,
        kind: ViewKind,
        culled: &mut ViewDraws,
    ) -> usize {
        let view = culled.view;
        let filter = LookFilter { layers: Some(view.layers), eye: view.position };
        self.cull_and_sort(frame, filter, kind != ViewKind::Further, culled);
        let visible = self.visible.len();
        let frustum = Frustum::new(&view).filter(|_| kind != ViewKind::Undrawn);
        self.emitters.gather_quads(frame.pool, frustum.as_ref(), &filter, culled);

        culled.shadows.clear();
        if let Some(settings) = &self.catalog.settings
            && settings.passes.writes(PassResource::ShadowMaps)
            && frustum.is_some()
        {
            zone!("shadows");
            let depths = || seen_depths(frame, &view, &self.visible, self.catalog.radii());
            self.planner.plan(&view, frame.lights, settings, depths, &mut culled.shadows);
            let filter = LookFilter { layers: None, ..filter };
            for shadow in culled.shadows.iter_mut() {
                self.cull_and_sort(frame, filter, false, &mut shadow.culled);
            }
        }
        visible
    }

    fn cull_and_sort(
        &mut self,
        frame @ &Recording { pool, source, .. }: &Recording<impl TransformSource>,
        filter: LookFilter,
        is_first: bool,
        culled: &mut ViewDraws,
    ) {
        let view = culled.view;
        let frustum = Frustum::new(&view);
        let cull = CullParams {
            frustum: frustum.as_ref(),
            looks: &self.looks,
            filter,
            radii: self.catalog.radii(),
            resized: self.catalog.resized(),
            ends_period: self.frames.is_multiple_of(PERIOD),
        };
        match is_first {
            true => self.objects.cull(pool, source, &cull),
            false => self.objects.cull_again(pool, source, &cull),
        }
        self.poses.note_visible(&self.objects);
        self.objects.gather(pool, source, &self.looks, &mut self.visible, &mut culled.instances);
        self.emitters.gather_meshes(&cull, &mut self.visible);
        let distance: &dyn Fn(u32, Vec3) -> f32 = &|slot, point| {
            let offset = frame.world_point(slot, point) - view.position;
            match view.orthographic_height {
                Some(_) => offset.dot(view.rotation * Vec3::Z),
                None => offset.length_squared(),
            }
        };
        self.sorter.sort(&self.visible, &self.catalog, filter.layers.map(|_| distance), culled);
    }
}

/// The nearest and the farthest depth at which an orthographic view sees anything.
fn seen_depths(
    frame: &Recording<impl TransformSource>,
    view: &View,
    visible: &[super::VisibleObject],
    radii: &[f32],
) -> [f32; 2] {
    let forward = view.rotation * Vec3::Z;
    visible.iter().fold([f32::INFINITY, f32::NEG_INFINITY], |[near, far], object| {
        let origin = frame.origin(object.slot);
        let depth = (origin.truncate() - view.position).dot(forward);
        let radius = origin.w * radii[object.batch()];
        [near.min(depth - radius), far.max(depth + radius)]
    })
}
