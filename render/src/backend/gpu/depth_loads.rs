//! Rewrites WGSL for OpenGL, where a shader can compare with a depth texture, but not load from it.
//!
//! The same texture can be bound as plain floats. So each `texture_depth_2d` becomes a texture of
//! floats, and each load from one takes the red channel. Shadow maps are arrays, and stay as they are.

use wgpu::naga::valid::ModuleInfo;
use wgpu::naga::{Expression, ImageClass, Module, TypeInner};

/// `source`, which parses to `module`, with no depth texture that is loaded from.
pub(super) fn as_float_loads(source: &str, module: &Module, info: &ModuleInfo) -> String {
    let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let entries = module.entry_points.iter().enumerate();
    let entries = entries.map(|(at, entry)| (&entry.function, info.get_entry_point(at)));
    let mut load_ends = Vec::new();
    for (function, info) in functions.chain(entries) {
        for (handle, expression) in function.expressions.iter() {
            if let Expression::ImageLoad { image, .. } = *expression
                && let TypeInner::Image { class: ImageClass::Depth { .. }, arrayed: false, .. } =
                    info[image].ty.inner_with(&module.types)
            {
                let name = function.expressions.get_span(handle).to_range();
                load_ends.extend(name.and_then(|name| end_of_call(source, name.start)));
            }
        }
    }
    load_ends.sort_unstable();

    let mut source = source.to_owned();
    load_ends.into_iter().rev().for_each(|end| source.insert_str(end, ".r"));
    let is_in_name = |character: char| character.is_alphanumeric() || character == '_';
    let words = source.split_inclusive(|character| !is_in_name(character)).map(|word| {
        let (name, separator) = word.split_at(word.trim_end_matches(|it| !is_in_name(it)).len());
        match name {
            "texture_depth_2d" => ["texture_2d<f32> ", separator],
            "texture_depth_multisampled_2d" => ["texture_multisampled_2d<f32> ", separator],
            _ => [name, separator],
        }
    });
    words.flatten().collect()
}

/// The place after the closing bracket of the call that starts at `start`.
fn end_of_call(source: &str, start: usize) -> Option<usize> {
    let mut open = 0;
    let closes = |character| {
        open += i32::from(character == '(') - i32::from(character == ')');
        character == ')' && open == 0
    };
    source[start..].find(closes).map(|at| start + at + 1)
}
