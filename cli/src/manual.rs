//! Makes a doctest of every Rust sample in the manual. They are here because this crate depends on
//! every plugin. `tests/tool/samples.rs` fails if a page is missing, and covers the other samples.

macro_rules! pages {
    ($($name:ident: $file:literal,)*) => {
        $(#[doc = include_str!(concat!("../../", $file))] mod $name {})*
    };
}

pages! {
    readme: "README.md",
    animation: "docs/animation.md",
    appearance: "docs/appearance.md",
    architecture: "docs/architecture.md",
    audio: "docs/audio.md",
    callbacks: "docs/callbacks.md",
    character: "docs/character.md",
    determinism: "docs/determinism.md",
    editor: "docs/editor.md",
    errors: "docs/errors.md",
    formats: "docs/formats.md",
    gui: "docs/gui.md",
    gui_text: "docs/gui-text.md",
    input: "docs/input.md",
    joints: "docs/joints.md",
    lua: "docs/lua.md",
    lua_reference: "docs/lua-reference.md",
    models: "docs/models.md",
    modules: "docs/modules.md",
    navigation: "docs/navigation.md",
    nuts: "docs/nuts.md",
    options: "docs/options.md",
    particles: "docs/particles.md",
    performance: "docs/performance.md",
    physics: "docs/physics.md",
    platforms: "docs/platforms.md",
    plugins: "docs/plugins.md",
    processors: "docs/processors.md",
    recipes: "docs/recipes.md",
    rendering: "docs/rendering.md",
    saving: "docs/saving.md",
    shaders: "docs/shaders.md",
    squirrel: "docs/squirrel.md",
    streaming: "docs/streaming.md",
    tool: "docs/tool.md",
    tweens: "docs/tweens.md",
}
