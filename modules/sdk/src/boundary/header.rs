//! Writes `include/scurry_module.h` from the declarations in Rust. A test keeps the two the same.

use super::entry::ABI_VERSION;
use super::{Argument, Data, Kind};
use crate::{AudioRef, GraphicsRef, HostRef, PhysicsRef, PluginRef, Status, WindowRef};
use std::collections::BTreeSet;
use std::fmt::Write;

/// The header so far. A type is written when it is first needed, and so before whatever needs it.
#[derive(Default)]
pub struct Header {
    text: String,
    declared: BTreeSet<String>,
}

pub struct Function<'a> {
    pub docs: &'a [&'a str],
    pub name: &'a str,
    pub required: bool,
    /// Each argument's C type and name.
    pub arguments: Vec<(String, &'a str)>,
}

pub fn write() -> String {
    let mut header = Header::default();
    <Status as Data>::declare(&mut header);
    <Kind as Data>::declare(&mut header);
    header.list("char");
    header.out("char");
    header.text += JOB;
    HostRef::declare(&mut header);
    GraphicsRef::declare(&mut header);
    PhysicsRef::declare(&mut header);
    WindowRef::declare(&mut header);
    AudioRef::declare(&mut header);
    PluginRef::declare(&mut header);
    let frame = include_str!("header_frame.h");
    frame.replace("@VERSION", &ABI_VERSION.to_string()).replace("@TYPES\n", &header.text)
}

const JOB: &str = "
// The body of a parallel loop. Many threads call `run` at once.
typedef struct {
    const void *context;
    ScurryStatus (*run)(const void *context, size_t index);
} ScurryJob;
";

impl Header {
    pub fn structure(
        &mut self,
        docs: &[&str],
        name: &str,
        fields: &[(&[&str], String, &str)],
        size: usize,
    ) -> String {
        let mut body: String = String::new();
        for (docs, c_type, field) in fields {
            let (item, length) = c_type.split_at(c_type.find('[').unwrap_or(c_type.len()));
            writeln!(body, "{}    {item} {field}{length};", comment(docs, "    ")).unwrap();
        }
        let check = format!("SCURRY_CHECK_SIZE(Scurry{name}, {size});");
        self.add(name, docs, &format!("typedef struct {{\n{body}}} Scurry{name};\n{check}"))
    }

    pub fn codes(&mut self, docs: &[&str], name: &str, values: &[(&[&str], &str, u32)]) -> String {
        let stem: Option<&str> = name.strip_suffix("Kind").or(name.strip_suffix("Flags"));
        let words = stem.filter(|stem| !stem.is_empty()).unwrap_or(name).chars();
        let prefix: String =
            words.flat_map(|it| it.is_uppercase().then_some('_').into_iter().chain([it])).collect();
        let prefix = format!("SCURRY{}", prefix.to_uppercase());
        let mut body = String::new();
        for (docs, value, number) in values {
            writeln!(body, "{}    {prefix}_{value} = {number},", comment(docs, "    ")).unwrap();
        }
        self.add(name, docs, &format!("typedef uint32_t Scurry{name};\nenum {{\n{body}}};"))
    }

    pub fn list(&mut self, item: &str) -> String {
        let name = format!("{}List", short(item));
        self.add(&name, &[], &format!("typedef SCURRY_LIST({item}) Scurry{name};"))
    }

    pub fn out(&mut self, item: &str) -> String {
        let name = format!("{}Out", short(item));
        self.add(&name, &[], &format!("typedef SCURRY_OUT({item}) Scurry{name};"))
    }

    pub fn interface(&mut self, docs: &[&str], name: &str, functions: &[Function<'_>]) -> String {
        let mut body = String::from("    size_t size;\n");
        for Function { docs, name, required, arguments } in functions {
            let optional: &[&str] = if *required { &[] } else { &[" It may be NULL."] };
            let arguments: String =
                arguments.iter().map(|(of, name)| format!(", {of} {name}")).collect();
            body += &comment(&[docs, optional].concat(), "    ");
            writeln!(body, "    ScurryStatus (*{name})(void *self{arguments}, ScurryCharOut why);")
                .unwrap();
        }
        let table = format!("typedef struct {{\n{body}}} Scurry{name}Table;");
        let handle = format!(
            "typedef struct {{ void *self; const Scurry{name}Table *table; }} Scurry{name};"
        );
        self.add(name, docs, &format!("{table}\n{handle}"))
    }

    fn add(&mut self, name: &str, docs: &[&str], declaration: &str) -> String {
        if self.declared.insert(name.into()) {
            writeln!(self.text, "\n{}{declaration}", comment(docs, "")).unwrap();
        }
        format!("Scurry{name}")
    }
}

fn comment(lines: &[&str], indent: &str) -> String {
    lines.iter().map(|line| format!("{indent}//{}\n", line.replace('\\', ""))).collect()
}

/// `ScurryPose` is `Pose`, and `uint32_t` is `Uint32`.
fn short(c_type: &str) -> String {
    let name = c_type.trim_start_matches("Scurry").trim_end_matches("_t");
    name[..1].to_uppercase() + &name[1..]
}
