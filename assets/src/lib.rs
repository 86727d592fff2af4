//! Resource cache and file formats of the Scurry engine
