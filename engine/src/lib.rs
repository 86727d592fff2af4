//! A multithreaded 3D game engine whose plain scripts run on every core
