//! The physics service of the Scurry engine
