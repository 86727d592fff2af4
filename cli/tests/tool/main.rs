//! The `scurry` tool, as a process.

mod check;
#[cfg(feature = "editor")]
mod edit;
mod incomplete;
mod inspect;
#[cfg(feature = "lua")]
mod lua;
mod manual;
mod mistakes;
mod pack;
#[cfg(all(feature = "lua", target_os = "linux", target_env = "gnu"))]
mod processors;
mod project;
mod rollback;
mod samples;
mod saves;
mod schema;
mod shipping;
mod stored;
