//! The nut's own transform. Writes go straight to the back copies, which no other nut reads.

use super::Context;
use crate::base::{
    Error, ErrorKind, Flag, NutId, Space, Transform, TransformField, TransformFields,
    axis_rotation, is_finite, look_rotation, normalized,
};
use crate::world::Queue;
use glam::{Quat, Vec3};

/// A value that is infinite or not a number is refused, with an error that names the nut.
impl Context<'_> {
    /// This nut's transform, relative to its parent.
    #[inline(always)]
    pub fn transform(&self) -> Transform {
        self.page.local(self.slot(), self.state.written)
    }

    /// This nut's position, relative to its parent.
    #[inline(always)]
    pub fn position(&self) -> Vec3 {
        self.page.position(self.slot(), self.state.written)
    }

    /// This nut's rotation, relative to its parent.
    #[inline(always)]
    pub fn rotation(&self) -> Quat {
        self.page.rotation(self.slot(), self.state.written)
    }

    /// This nut's scale, relative to its parent.
    #[inline(always)]
    pub fn scale(&self) -> Vec3 {
        self.page.scale(self.slot(), self.state.written)
    }

    /// This nut's position in the world.
    #[inline(always)]
    pub fn global_position(&self) -> Vec3 {
        if self.page.has(self.slot(), Flag::Nested) {
            self.nested_position()
        } else {
            self.position()
        }
    }

    /// This nut's rotation in the world.
    #[inline]
    pub fn global_rotation(&self) -> Quat {
        self.world.tree.to_global_rotation(self.slot(), self.rotation())
    }

    /// Where this nut's +Z points in the world.
    pub fn forward(&self) -> Vec3 {
        self.global_rotation() * Vec3::Z
    }

    /// Where this nut's +X points in the world.
    pub fn right(&self) -> Vec3 {
        self.global_rotation() * Vec3::X
    }

    /// Where this nut's +Y points in the world.
    pub fn up(&self) -> Vec3 {
        self.global_rotation() * Vec3::Y
    }

    /// Sets this nut's transform, relative to its parent.
    #[inline]
    pub fn set_transform(&mut self, transform: Transform) {
        self.set_position(transform.position);
        self.set_rotation(transform.rotation);
        self.set_scale(transform.scale);
    }

    /// Sets this nut's position, relative to its parent.
    #[inline(always)]
    pub fn set_position(&mut self, position: Vec3) {
        if is_finite(position) {
            self.page.set_position(self.slot(), self.write(TransformField::Position), position);
        } else {
            self.report_not_finite("position");
        }
    }

    /// Sets this nut's rotation, relative to its parent. It need not be of unit length.
    #[inline(always)]
    pub fn set_rotation(&mut self, rotation: Quat) {
        match normalized(rotation) {
            Some(rotation) => {
                self.page.set_rotation(self.slot(), self.write(TransformField::Rotation), rotation)
            }
            None => self.report_not_finite("rotation"),
        }
    }

    /// Sets this nut's scale, relative to its parent. It may be zero or negative.
    #[inline(always)]
    pub fn set_scale(&mut self, scale: Vec3) {
        if scale == Vec3::ONE && self.scale() == Vec3::ONE {
            // Skip the write: a nut that has never been scaled is cheaper to transform and to cull.
        } else if is_finite(scale) {
            self.page.set_scale(self.slot(), self.write(TransformField::Scale), scale);
        } else {
            self.report_not_finite("scale");
        }
    }

    /// Sets this nut's position in the world. Under a parent with a scale of zero, it does nothing.
    #[inline]
    pub fn set_global_position(&mut self, position: Vec3) {
        if let Some(local) = self.world.tree.to_local_position(self.slot(), position) {
            self.set_position(local);
        }
    }

    /// Sets this nut's rotation in the world.
    pub fn set_global_rotation(&mut self, rotation: Quat) {
        self.set_rotation(self.world.tree.to_local_rotation(self.slot(), rotation));
    }

    /// Moves this nut by an offset in its parent's space.
    #[inline(always)]
    pub fn translate(&mut self, offset: Vec3) {
        self.set_position(self.position() + offset);
    }

    /// Turns this nut about an axis. As in files, a positive angle about X looks up, and one about
    /// Y turns left. That is the opposite of glam's sign.
    #[inline]
    pub fn rotate(&mut self, space: Space, axis: Vec3, radians: f32) {
        self.set_rotation(self.world.tree.rotated(
            self.slot(),
            self.rotation(),
            space,
            axis_rotation(axis, radians),
        ));
    }

    /// Turns and pitches this nut to face a point in the world, with no roll. A point at the nut
    /// changes nothing.
    pub fn look_at(&mut self, target: Vec3) {
        if !is_finite(target) {
            self.report_not_finite("point to look at");
        } else if let Some(rotation) = look_rotation(target - self.global_position()) {
            self.set_global_rotation(rotation);
        }
    }

    #[inline(always)]
    fn write(&mut self, field: TransformField) -> TransformFields {
        self.state.written = self.state.written.with(field);
        TransformFields::NONE.with(field)
    }

    #[inline]
    fn nested_position(&self) -> Vec3 {
        if !self.state.written.has(TransformField::Position) {
            return self.me().global_position();
        }
        let parent = self.world.tree.world_from_parent(self.slot()).unwrap_or_default();
        parent.transform_point3(self.position())
    }

    #[inline(always)]
    fn report_not_finite(&mut self, what: &'static str) {
        // Takes no `self`, so that the context can stay in registers in an inlined hook.
        #[cold]
        fn report(queue: &mut Queue, id: NutId, what: &'static str) {
            queue.report(id, Error::new(ErrorKind::NotFinite, &[&what]));
        }
        report(self.queue, self.state.id, what);
    }
}
