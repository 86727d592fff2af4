//! The job pool of the Scurry engine
