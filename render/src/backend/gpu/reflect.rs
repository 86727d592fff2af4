//! Validates a game's WGSL together with the engine's, and reflects its uniforms and inputs. Needs
//! no device, and runs on any thread.

use wgpu::naga::{self, AddressSpace, Handle, ResourceBinding, TypeInner};

use super::pipeline::parse;
use super::setup::{PassFeatures, SCREEN, compose};
use super::{mesh_pipelines, passes, varying_loops};
use crate::pass_resource::PassResource;
use crate::program::{Field, Number, Program, ShaderError, ShaderRole, UNIFORM_BYTES};

/// Validates `program.source`, and fills in the program's other fields.
pub(crate) fn reflect(program: &mut Program, role: ShaderRole) -> Result<(), ShaderError> {
    let custom = &program.source;
    let source = match role {
        ShaderRole::Material => compose(&mesh_pipelines::sources(custom), PassFeatures::default()),
        ShaderRole::Pass => {
            compose(&[custom, passes::CUSTOM_ENTRY, SCREEN], PassFeatures::default())
        }
    };
    let (module, info) = parse(&source)?;
    let custom_line = |span: naga::Span| {
        (span.to_range()?.start < custom.len()).then(|| span.location(&source).line_number)
    };
    let overrides = module.overrides.iter().map(|(it, _)| module.overrides.get_span(it));
    if let Some(line) = overrides.filter_map(custom_line).next() {
        return Err((Some(line), "nothing sets an `override`: use a `const` or a uniform".into()));
    }

    let derivatives = module
        .entry_points
        .iter()
        .flat_map(|entry| varying_loops::derivatives_in(&module, &entry.function));
    program.varying_derivative = derivatives.filter_map(custom_line).min();

    for (handle, global) in module.global_variables.iter() {
        let name = global.name.as_deref().unwrap_or_default();
        let users = module.entry_points.iter().enumerate();
        let mut users = users.filter(|(at, _)| !info.get_entry_point(*at)[handle].is_empty());
        let group = global.binding.map(|it| it.group);
        match custom_line(module.global_variables.get_span(handle)) {
            Some(_) if global.space == AddressSpace::Private => {}
            Some(line) => {
                let place = ResourceBinding { group: 2, binding: 0 };
                let is_placed =
                    (global.space, global.binding) == (AddressSpace::Uniform, Some(place));
                if !is_placed || !program.uniforms.is_empty() {
                    let rule = "its inputs must be one `@group(2) @binding(0) var<uniform>`";
                    return Err((Some(line), format!("it cannot declare `{name}`: {rule}")));
                }
                program.uniforms = name.into();
                program.fields = fields(&module, name, global.ty).map_err(|it| (Some(line), it))?;
            }
            None if role == ShaderRole::Pass => {
                let Some((at, _)) = users.next() else { continue };
                let mut samples = info.get_entry_point(at).sampling_set.iter();
                if name == "depth_map" && samples.any(|key| key.image == handle) {
                    return Err((None, "`depth_map` cannot be sampled: use `textureLoad`".into()));
                }
                program.reads.extend(resource_of(name));
            }
            None if group == Some(1) && users.any(|(_, entry)| entry.name != "light_fragment")
                || ["transforms", "object_looks", "transient_objects"].contains(&name)
                    && users.any(|(_, entry)| entry.name != "place_vertex") =>
            {
                return Err((None, format!("a material's shader cannot read `{name}`")));
            }
            None => {}
        }
    }
    Ok(())
}

/// The resource behind one of screen.wgsl's bindings, if an earlier pass must write it.
fn resource_of(name: &str) -> Option<PassResource> {
    match name {
        "depth_map" => Some(PassResource::Depth),
        "albedo_map" | "normal_map" | "specular_map" | "emissive_map" => {
            Some(PassResource::GBuffer)
        }
        "occlusion_map" => Some(PassResource::Occlusion),
        _ => None,
    }
}

/// The members of a struct of uniforms, or else the one uniform itself.
fn fields(module: &naga::Module, name: &str, ty: Handle<naga::Type>) -> Result<Vec<Field>, String> {
    let field = |name: &str, ty, start| {
        let (scalar, columns, rows) = match module.types[ty].inner {
            TypeInner::Scalar(scalar) => (scalar, 1, 1),
            TypeInner::Vector { size, scalar } => (scalar, 1, size as usize),
            TypeInner::Matrix { columns, rows, scalar } => {
                (scalar, columns as usize, rows as usize)
            }
            _ => {
                return Err(format!("the uniform `{name}` must be a number, a vector or a matrix"));
            }
        };
        let offset = |at| start as usize + 4 * (at / rows * rows.next_power_of_two() + at % rows);
        let number = match scalar.kind {
            naga::ScalarKind::Sint => Number::Signed,
            naga::ScalarKind::Uint => Number::Unsigned,
            _ => Number::Float,
        };
        Ok(Field { name: name.into(), offsets: (0..columns * rows).map(offset).collect(), number })
    };
    match &module.types[ty].inner {
        TypeInner::Struct { span, .. } if *span as usize > UNIFORM_BYTES => {
            Err(format!("the uniforms take {span} bytes, and may take {UNIFORM_BYTES}"))
        }
        TypeInner::Struct { members, .. } => (members.iter())
            .map(|it| field(it.name.as_deref().unwrap_or_default(), it.ty, it.offset))
            .collect(),
        _ => Ok(vec![field(name, ty, 0)?]),
    }
}
