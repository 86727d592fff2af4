//! Benchmark scenes for the Scurry engine
