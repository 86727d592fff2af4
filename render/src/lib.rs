//! Render frontend and backends of the Scurry engine
