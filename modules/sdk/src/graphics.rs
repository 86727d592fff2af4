//! The graphics service.

use crate::{BodyFlags, Motion, NativeWindow, Pose, Size, Solid, Span, Touch};
use glam::Vec3;

interface! {
    /// Draws frames. Only the render thread calls it, while the game plays the next frame.
    ///
    /// After a call fails it is destroyed, and the engine makes another and sends it everything
    /// again. Colours run from 0 to 1, as seen on screen. A removed resource's number is used again.
    trait Graphics, GraphicsTable, GraphicsRef;
    required {
        /// Gets ready to draw to a window, or to none, and says what it is to be sent.
        fn open(&mut self, window: NativeWindow) -> Option<Needs>;
        /// Draws a frame, and shows it if there is a window. The objects are those in the camera's
        /// view, with equal meshes and materials side by side.
        fn draw(&mut self, camera: Camera, objects: &[Object], lights: &[Light]);
    }
    optional {
        /// The latest frame, at its camera's size, as rows of 8-bit RGBA from the top.
        fn capture(&mut self) -> Vec<u8>;
        /// Keeps a mesh, in place of any of that number. For a triangle a, b, c, the cross product of
        /// b - a and c - a points outward.
        fn set_mesh(&mut self, mesh: u32, vertices: &[Vertex], indices: &[u32]);
        /// Forgets a mesh.
        fn remove_mesh(&mut self, mesh: u32);
        /// Keeps a texture, as rows of 8-bit RGBA from the top.
        fn set_texture(&mut self, texture: u32, size: Size, pixels: &[u8]);
        /// Forgets a texture.
        fn remove_texture(&mut self, texture: u32);
        /// Keeps a material.
        fn set_material(&mut self, material: u32, desc: Material);
        /// Every body, and where they touch. It comes before each `draw`.
        fn set_colliders(&mut self, colliders: &[Collider], solids: &[Solid], points: &[Vec3], touches: &[Touch]);
        /// The menus and the HUD, to be drawn last, in order. It comes before each `draw`.
        fn set_overlay(&mut self, vertices: &[OverlayVertex], indices: &[u32], draws: &[OverlayDraw]);
    }
}

flags! {
    /// What a graphics module is to be sent. What it does not ask for costs the game nothing.
    Needs {
        /// Meshes, materials, textures, objects and lights.
        OBJECTS = 1,
        /// `set_colliders`.
        COLLIDERS = 2,
        /// `set_overlay`, and textures.
        OVERLAY = 4,
    }
}

data! {
    /// What a frame is seen through. It looks along its own +Z.
    Camera {
        /// Where it is.
        pose: Pose,
        /// The vertical field of view, in radians.
        fov_y: f32,
        /// The height of the picture in metres, if it has no perspective. Otherwise 0.
        orthographic_height: f32,
        /// The distance of the near plane.
        near_plane: f32,
        /// The distance of the far plane.
        far_plane: f32,
        /// The size of the picture. Neither side is 0.
        size: Size,
        /// The colour where nothing is drawn.
        background: Vec3,
    }

    /// A corner of a mesh's triangles.
    Vertex {
        /// Where it is.
        position: Vec3,
        /// A unit vector out of the surface.
        normal: Vec3,
        /// Its place in a texture, from the top left.
        uv: [f32; 2],
    }

    /// A surface.
    Material {
        /// Its colour and its opacity.
        color: [f32; 4],
        /// The light that it gives off.
        emissive: Vec3,
        /// From 0 to 1.
        metalness: f32,
        /// From 0 to 1.
        roughness: f32,
        /// The texture that multiplies its colour, or the greatest number for none.
        texture: u32,
    }

    /// A mesh, or a part of one, at a place.
    Object {
        /// Its mesh.
        mesh: u32,
        /// The indices of that mesh that it draws.
        indices: Span,
        /// Its material.
        material: u32,
        /// Takes the mesh to the world: its X, Y and Z axes, and its origin.
        transform: [Vec3; 4],
    }

    /// A light. At a distance d it is divided by 1 + attenuation\[0\] d + attenuation\[1\] d d.
    Light {
        /// Where its rays come from.
        kind: LightKind,
        /// Of a point or a spot.
        position: Vec3,
        /// The way that a directional light or a spot shines.
        direction: Vec3,
        /// Its colour times its intensity.
        diffuse: Vec3,
        /// What reaches a surface whichever way it faces.
        ambient: Vec3,
        /// How it fades.
        attenuation: [f32; 2],
        /// The half angles, in radians, at which a spot starts to fade and has gone.
        cone: [f32; 2],
    }

    /// A body, as it is drawn.
    Collider {
        /// Where it is.
        pose: Pose,
        /// Its shape, in `solids`.
        solids: Span,
        /// What moves it.
        motion: Motion,
        /// What else is so.
        flags: BodyFlags,
    }

    /// A corner of an overlay's triangles.
    OverlayVertex {
        /// In pixels from the top left.
        position: [f32; 2],
        /// Its place in a texture.
        uv: [f32; 2],
        /// 8-bit RGBA, already multiplied by its opacity. It multiplies the texture.
        color: [u8; 4],
    }

    /// Overlay triangles that share a texture.
    OverlayDraw {
        /// Three to a triangle.
        indices: Span,
        /// Their texture, or the greatest number for none.
        texture: u32,
        /// 1 if that texture's colours are already multiplied by its opacity, or 0.
        premultiplied: u32,
        /// The left, top, right and bottom of the pixels that they may cover.
        clip: [u32; 4],
    }
}

codes! {
    /// Where a light's rays come from.
    LightKind {
        /// From infinitely far away. It never fades.
        DIRECTIONAL = 0,
        /// From a point, in all directions.
        POINT = 1,
        /// From a point, in a cone.
        SPOT = 2,
    }
}
