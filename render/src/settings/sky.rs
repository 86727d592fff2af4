//! The settings of the `sky` pass.

use glam::Vec3;
use scurry_assets::{AssetError, Assets, Handle, Texture, check_script_path};
use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Deserializer, Serialize};

super::group::group! {
    /// A skybox: an image, six faces of a cube, or else a gradient. It also lights the scene.
    Sky {
        /// A panorama, or a cube's faces in a cross of 4 x 3 or in a strip of six.
        image: Option<SkyImage> = None;
        /// The faces toward +X, -X, +Y, -Y, +Z and -Z.
        cube: Option<[SkyImage; 6]> = None;
        /// The gradient's colour overhead.
        top: Vec3 = Vec3::new(0.4, 0.63, 0.95);
        /// The gradient's colour at the horizon.
        horizon: Vec3 = Vec3::new(0.85, 0.92, 1.0);
        /// The gradient's colour below.
        bottom: Vec3 = Vec3::new(0.62, 0.71, 0.82);
        /// The radians by which the sky is turned to the left.
        rotation: f32 = 0.0, in -1e4..=1e4;
        /// Multiplies the sky and its light.
        brightness: f32 = 1.0, in 0.0..=1e4;
        /// Multiplies the sky's light on surfaces.
        ambient: f32 = 1.0, in 0.0..=16.0;
    }
    also Self::check_source
}

/// An image of a [`Sky`]. In a file it is a path.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum SkyImage {
    /// A file, to be loaded when the sky is first drawn.
    Path(String),
    /// A texture that is loaded, or was made in code.
    Texture(Handle<Texture>),
}

impl Sky {
    /// Loads the images that are still paths.
    #[doc(hidden)]
    pub fn load(&mut self, assets: &Assets) -> Result<(), AssetError> {
        for image in self.image.iter_mut().chain(self.cube.iter_mut().flatten()) {
            if let SkyImage::Path(path) = image {
                *image = SkyImage::Texture(assets.load(path)?);
            }
        }
        Ok(())
    }

    pub(crate) fn textures(&self) -> impl Iterator<Item = &Handle<Texture>> {
        self.image.iter().chain(self.cube.iter().flatten()).filter_map(|image| match image {
            SkyImage::Texture(texture) => Some(texture),
            SkyImage::Path(_) => None,
        })
    }

    fn check_source(&self) -> Result<(), String> {
        let has_both = self.image.is_some() && self.cube.is_some();
        if has_both { Err(r#"set "image" or "cube", not both"#.into()) } else { Ok(()) }
    }
}

impl<'de> Deserialize<'de> for SkyImage {
    /// A scene's sky loads with the scene, in the background. Options are read before any file can be.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected the path of an image")]
        enum Written {
            Path(String),
            Inline(Handle<Texture>),
        }
        Ok(match Written::deserialize(deserializer)? {
            Written::Inline(texture) => Self::Texture(texture),
            Written::Path(path) => {
                check_script_path(&path).map_err(serde::de::Error::custom)?;
                match Handle::deserialize(StrDeserializer::<Error>::new(&path)) {
                    Ok(texture) => Self::Texture(texture),
                    Err(_) => Self::Path(path),
                }
            }
        })
    }
}
