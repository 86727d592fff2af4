//! The `scurry` tool, as a process.

mod check;
#[cfg(feature = "editor")]
mod edit;
mod incomplete;
mod inspect;
#[cfg(feature = "lua")]
mod lua;
#[cfg(feature = "lua")]
mod lua_reference;
mod manual;
mod mistakes;
mod pack;
#[cfg(all(feature = "lua", target_os = "linux", target_env = "gnu"))]
mod processors;
mod project;
#[cfg(feature = "lua")]
mod recipes;
mod rollback;
mod samples;
mod saves;
mod schema;
mod shipping;
mod stored;
