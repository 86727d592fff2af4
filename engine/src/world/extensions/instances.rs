//! A world's extensions, as any hook may read them.

use super::{AnyExtension, AnySettings, Extension};
use crate::base::NutId;
use crate::world::{Snapshot, TypeInfo};
use std::any::Any;
use std::sync::Arc;

pub(crate) struct Instance {
    /// `None` while the extension is taken out to run one of its own hooks.
    pub value: Option<Box<dyn AnyExtension>>,
    /// The root of the extension's scene, or the world's root for the other scopes.
    pub owner: NutId,
    /// The settings that the extension was created with, or was last notified of.
    pub last_seen: Arc<dyn AnySettings>,
}

impl Snapshot {
    /// The extension of the type `E`. There is none if it was not added, if its scope has not
    /// begun, or while a hook of its own is running.
    #[inline]
    pub fn extension<E: Extension>(&self) -> Option<&E> {
        let latest = self.extensions[self.types.extensions.index_of::<E>()?].last()?;
        let value: &dyn Any = latest.value.as_deref()?;
        value.downcast_ref()
    }

    /// The settings of the extension `E`, if it was added.
    pub fn settings<E: Extension>(&self) -> Option<&E::Settings> {
        // The temporary world from which saving takes default values has no settings.
        Some(self.services.settings.0.get(self.types.extensions.index_of::<E>()?)?.of::<E>())
    }

    /// Every extension, with its settings as its properties.
    pub fn extension_types(&self) -> impl Iterator<Item = &TypeInfo> {
        self.types.extensions.all.iter().map(|kind| &kind.info)
    }
}
