//! Implements the module ABI's `World`, through which a native plugin reads and changes the world.

use super::parse;
use crate::base::{Control, Error, ErrorKind};
use crate::world::{NutRef, World};
use glam::Vec3;
use scurry_module::{self as abi, Failure, Outcome, Pose};

pub(super) struct WorldView<'w> {
    pub world: &'w mut World,
    pub plugin: &'static str,
}

impl WorldView<'_> {
    fn nut(&self, id: u64) -> Result<NutRef<'_>, Error> {
        self.world.nut(id.into()).ok_or_else(|| Error::new(ErrorKind::NoSuchNut, &[&id]))
    }
}

impl abi::World for WorldView<'_> {
    fn find(&self, path: &str) -> Outcome<Option<u64>> {
        Ok(self.world.find(path).map(|nut| nut.id().into()))
    }

    fn nuts_of_type(&self, name: &str) -> Outcome<Vec<u64>> {
        let nuts = self.world.all_of_type(self.world.type_named(name)?);
        Ok(nuts.map(|nut| nut.id().into()).collect())
    }

    fn path(&self, nut: u64) -> Outcome<String> {
        Ok(self.nut(nut)?.path())
    }

    fn property(&self, nut: u64, name: &str) -> Outcome<String> {
        Ok(self.world.property(nut.into(), name)?.to_string())
    }

    fn set_property(&mut self, nut: u64, name: &str, value: &str) -> Outcome {
        Ok(self.world.set_property(nut.into(), name, parse(name, value)?)?)
    }

    fn poses(&self, nuts: &[u64]) -> Outcome<Vec<Pose>> {
        let pose = |nut: NutRef<'_>| Pose::new(nut.global_position(), nut.global_rotation());
        nuts.iter().map(|&id| Ok(pose(self.nut(id)?))).collect()
    }

    fn set_poses(&mut self, nuts: &[u64], poses: &[Pose]) -> Outcome {
        if nuts.len() != poses.len() {
            let cause = format!("{} nuts were given {} poses", nuts.len(), poses.len());
            return Err(Failure::new(cause));
        }
        for (&id, pose) in nuts.iter().zip(poses) {
            let nut = self.world.edit(id.into());
            nut.set_global_position(pose.position).set_global_rotation(pose.quat());
        }
        Ok(())
    }

    fn spawn(&mut self, parent: u64, text: &str) -> Outcome<Option<u64>> {
        let (parent, subtree) = (self.nut(parent)?.id(), self.world.instantiate_text(text)?);
        Ok(Some(self.world.attach(parent, subtree).id().into()))
    }

    fn destroy(&mut self, nut: u64) -> Outcome {
        self.world.edit(nut.into()).destroy();
        Ok(())
    }

    fn setting(&self, name: &str) -> Outcome<String> {
        Ok(self.world.setting(self.plugin, name)?.to_string())
    }

    fn input(&self, name: &str) -> Outcome<Option<f32>> {
        let input = self.world.input();
        if input.action_id(name).is_some() {
            return Ok(Some(input.value(name)));
        }
        Ok(Some(match name.parse().map_err(Failure::new)? {
            Control::Key(key) => input.is_down(key).into(),
            Control::PadButton(button) => input.is_down(button).into(),
            Control::PadAxis(axis) => input.pad_axis(axis),
            Control::MouseX => input.mouse_delta().x,
            Control::MouseY => input.mouse_delta().y,
            Control::Wheel => input.wheel(),
        }))
    }

    fn cast_ray(&self, ray: abi::Ray, filter: abi::Filter) -> Outcome<Option<abi::RayHit>> {
        Ok(self.world.cast_module_ray(ray, filter))
    }

    fn add_impulse(&mut self, nut: u64, impulse: Vec3) -> Outcome {
        self.world.edit(nut.into()).add_impulse(impulse);
        Ok(())
    }

    fn quit(&mut self) -> Outcome {
        self.world.quit();
        Ok(())
    }
}
