//! The graphics service.

use crate::{BodyFlags, Motion, NativeWindow, Pose, Size, Solid, Span, Touch};
use glam::Vec3;

interface! {
    /// Draws frames. Only the render thread calls it, while the game plays the next frame.
    ///
    /// After a call fails the module is destroyed, and the engine creates another and sends every
    /// resource again. Colours are sRGB, from 0 to 1. A removed resource's id is reused.
    trait Graphics, GraphicsTable, GraphicsRef;
    required {
        /// Prepares to draw to a window, or offscreen. Returns which data the module needs.
        fn open(&mut self, window: NativeWindow) -> Option<Needs>;
        /// Draws a frame, and shows it if there is a window. The objects are those in the camera's
        /// view, with equal meshes and materials side by side.
        fn draw(&mut self, camera: Camera, objects: &[Object], lights: &[Light]);
    }
    optional {
        /// The latest frame, at its camera's size, as rows of 8-bit RGBA from the top.
        fn capture(&mut self) -> Vec<u8>;
        /// Stores a mesh, replacing any with that id. For a triangle a, b, c, the cross product of
        /// b - a and c - a points outward.
        fn set_mesh(&mut self, mesh: u32, vertices: &[Vertex], indices: &[u32]);
        /// Releases a mesh.
        fn remove_mesh(&mut self, mesh: u32);
        /// Stores a texture, given as rows of 8-bit RGBA from the top.
        fn set_texture(&mut self, texture: u32, size: Size, pixels: &[u8]);
        /// Releases a texture.
        fn remove_texture(&mut self, texture: u32);
        /// Stores a material.
        fn set_material(&mut self, material: u32, desc: Material);
        /// Sets every body's collider, and the contact points. Called before each `draw`.
        fn set_colliders(&mut self, colliders: &[Collider], solids: &[Solid], points: &[Vec3], touches: &[Touch]);
        /// Sets the menus and the HUD, to be drawn last, in order. Called before each `draw`.
        fn set_overlay(&mut self, vertices: &[OverlayVertex], indices: &[u32], draws: &[OverlayDraw]);
    }
}

flags! {
    /// The data that a graphics module needs. Data that is not requested costs the game nothing.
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
    /// A frame's camera, which looks along its own +Z.
    Camera {
        /// The pose in world space.
        pose: Pose,
        /// The vertical field of view, in radians.
        fov_y: f32,
        /// The picture's height in metres for an orthographic camera, and otherwise 0.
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

    /// A vertex of a mesh.
    Vertex {
        /// The position in the mesh's space.
        position: Vec3,
        /// A unit vector out of the surface.
        normal: Vec3,
        /// The texture coordinate, from the top left.
        uv: [f32; 2],
    }

    /// A surface's material.
    Material {
        /// The base colour and the opacity.
        color: [f32; 4],
        /// The emitted light.
        emissive: Vec3,
        /// From 0 to 1.
        metalness: f32,
        /// From 0 to 1.
        roughness: f32,
        /// The id of the base colour's texture, or `UINT32_MAX` for none.
        texture: u32,
    }

    /// An instance of a mesh, or of a part of one.
    Object {
        /// The mesh's id.
        mesh: u32,
        /// The range of the mesh's indices to draw.
        indices: Span,
        /// The material's id.
        material: u32,
        /// The transform from the mesh to the world: the X, Y and Z axes, and the origin.
        transform: [Vec3; 4],
    }

    /// A light. At a distance d it is divided by 1 + attenuation\[0\] d + attenuation\[1\] d d.
    Light {
        /// The type of source.
        kind: LightKind,
        /// The position of a point or spot light.
        position: Vec3,
        /// The way that a directional light or a spot shines.
        direction: Vec3,
        /// The colour times the intensity.
        diffuse: Vec3,
        /// The light that reaches a surface whichever way it faces.
        ambient: Vec3,
        /// The linear and the quadratic attenuation.
        attenuation: [f32; 2],
        /// A spot's inner and outer half angle, in radians.
        cone: [f32; 2],
    }

    /// A physics body, for drawing.
    Collider {
        /// The pose in world space.
        pose: Pose,
        /// The body's shape, in `solids`.
        solids: Span,
        /// How the body moves.
        motion: Motion,
        /// The body's options and state.
        flags: BodyFlags,
    }

    /// A vertex of an overlay.
    OverlayVertex {
        /// In pixels from the top left.
        position: [f32; 2],
        /// The texture coordinate.
        uv: [f32; 2],
        /// 8-bit RGBA with premultiplied alpha, which multiplies the texture.
        color: [u8; 4],
    }

    /// Overlay triangles that share a texture.
    OverlayDraw {
        /// Three to a triangle.
        indices: Span,
        /// The texture's id, or `UINT32_MAX` for none.
        texture: u32,
        /// 1 if the texture has premultiplied alpha, and otherwise 0.
        premultiplied: u32,
        /// The scissor rectangle in pixels: left, top, right and bottom.
        clip: [u32; 4],
    }
}

codes! {
    /// The types of light source.
    LightKind {
        /// From infinitely far away. It never fades.
        DIRECTIONAL = 0,
        /// From a point, in all directions.
        POINT = 1,
        /// From a point, in a cone.
        SPOT = 2,
    }
}
