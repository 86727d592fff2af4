//! An example shooter for the Scurry engine
