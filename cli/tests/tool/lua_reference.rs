//! Generates `docs/lua-reference.md` from the `scurry.d.luau` that the tool writes.
//!
//! Signatures and their help come from the definitions. `notes` has the page's order, and what the
//! definitions do not say. `SCURRY_BLESS=1` writes the page anew.

mod notes;

use crate::project::*;
use notes::*;
use std::collections::BTreeSet;
use std::fs;
use std::mem::take;

const PAGE: &str = "docs/lua-reference.md";
const WIDTH: usize = 100;

/// A function or a field of a type, or a global.
struct Member<'a> {
    /// The name of the type, `quat`, or nothing for a global.
    owner: &'a str,
    name: &'a str,
    /// A function's parameters, without `self`.
    parameters: Option<&'a str>,
    /// A function's result, or the type of a field.
    output: &'a str,
    help: String,
}

/// A type of table.
struct Record<'a> {
    name: &'a str,
    /// Each field's name and type.
    fields: Vec<(&'a str, &'a str)>,
}

#[test]
fn the_reference_is_that_of_the_type_definitions() {
    let project = Project::new();
    project.tool("schema game").says(0, &[]);
    let page = page(&read(project.path("game/scurry.d.luau")));
    if std::env::var_os("SCURRY_BLESS").is_some() {
        fs::write(checkout().join(PAGE), &page).unwrap();
    }
    assert!(read(checkout().join(PAGE)) == page, "{PAGE} is out of date: run with SCURRY_BLESS=1");
}

fn page(definitions: &str) -> String {
    let (members, records) = (members(definitions), records(definitions));
    for (names, _) in NOTES {
        for name in names.split(' ') {
            assert!(members.iter().any(|it| it.name == name), "NOTES has no use for {name}");
        }
    }
    for member in &members {
        let has_section = TYPES.iter().any(|it| it.name == member.owner);
        assert!(has_section, "add {} to TYPES", member.owner);
    }
    for Record { name, .. } in &records {
        let mut known = TABLES.iter().map(|it| it.name).chain(MESSAGES.map(|it| it.0));
        assert!(known.any(|it| it == *name), "add {name} to TABLES or MESSAGES");
    }

    let mut text = String::from(INTRODUCTION);
    text += &contents(&members);
    for of in &TYPES {
        text += &format!("\n## {}\n\n{}", of.heading, wrap(of.summary, ""));
        for (topic, members) in topics(of, &members) {
            if let Some(topic) = topic {
                text += &format!("\n### {}\n", topic_heading(of, topic));
                if !topic.summary.is_empty() {
                    text += &format!("\n{}", wrap(topic.summary, ""));
                }
            }
            text += "\n";
            text.extend(members.iter().map(|member| entry(of, member)));
        }
    }
    let record = |name| records.iter().find(|it| it.name == name).expect(name);
    text += "\n## Tables\n";
    text.extend(TABLES.iter().map(|notes| table(notes, record(notes.name))));
    text += &format!("\n## Messages\n\n{}\n", wrap(MESSAGES_SUMMARY, ""));
    text.extend(MESSAGES.map(|(name, help)| message(record(name), help)));
    text
}

fn members(definitions: &str) -> Vec<Member<'_>> {
    let (mut members, mut owner, mut help) = (Vec::new(), None, Vec::new());
    for line in definitions.lines() {
        let (owner, declaration) = if let Some(text) = line.strip_prefix("\t--- ") {
            help.push(text);
            continue;
        } else if let Some(rest) = line.strip_prefix("declare ") {
            owner = rest.strip_suffix(" with").or(rest.strip_suffix(": {"));
            owner = owner.map(|it| it.trim_start_matches("extern type "));
            match owner {
                Some(_) => continue,
                None => ("", rest),
            }
        } else if let Some(member) = owner.zip(line.strip_prefix('\t')) {
            member
        } else {
            owner = None;
            continue;
        };
        // The forms are `function name(a: A): B`, `name: (a: A) -> B,` and `name: B`.
        let declaration = declaration.trim_start_matches("function ").trim_end_matches(',');
        let (name, rest) = declaration.split_at(declaration.find(['(', ':']).unwrap());
        let rest = rest.trim_start_matches(": ");
        let function = rest.strip_prefix('(').and_then(|it| it.split_once(')'));
        members.push(Member {
            owner,
            name,
            parameters: function.map(|it| it.0.trim_start_matches("self").trim_start_matches(", ")),
            output: function.map_or(rest, |it| it.1.trim_start_matches([':', ' ', '-', '>'])),
            help: take(&mut help).join(" "),
        });
    }
    members
}

fn records<'a>(definitions: &'a str) -> Vec<Record<'a>> {
    let record = |text: &'a str| {
        let (name, rest) = text.split_once(" = {").unwrap();
        let fields = rest.split_once('}').unwrap().0.split(',');
        Record { name, fields: fields.filter_map(|it| it.trim().split_once(": ")).collect() }
    };
    definitions.split("export type ").skip(1).map(record).collect()
}

/// A type's members in the order of the page: by topic if the type has topics, or else all together.
fn topics<'m, 'a>(
    of: &Type,
    members: &'m [Member<'a>],
) -> Vec<(Option<&'static Topic>, Vec<&'m Member<'a>>)> {
    let own = Vec::from_iter(members.iter().filter(|it| it.owner == of.name));
    if !of.has_topics {
        return vec![(None, own)];
    }
    let names = |topic: &Topic| topic.names.split_whitespace();
    for Member { name, .. } in &own {
        let count = TOPICS.iter().flat_map(names).filter(|it| it == name).count();
        assert_eq!(count, 1, "one of TOPICS must have {name}");
    }
    let find = |name| own.iter().copied().find(|it| it.name == name);
    let topics = TOPICS.iter().map(|it| (Some(it), Vec::from_iter(names(it).filter_map(find))));
    topics.filter(|(_, members)| !members.is_empty()).collect()
}

fn topic_heading(of: &Type, topic: &Topic) -> String {
    format!("{}: {}", of.receiver, topic.heading)
}

fn contents(members: &[Member<'_>]) -> String {
    let line = |heading: &str, parts: Vec<String>| {
        let colon = if parts.is_empty() { "" } else { ": " };
        let text = format!("**{}**{colon}{}", link(heading, heading), parts.join(", "));
        format!("- {}", wrap(&text, "  ").trim_start())
    };
    let types = TYPES.iter().map(|of| {
        let topics = topics(of, members).into_iter().filter_map(|(topic, _)| topic);
        line(of.heading, topics.map(|it| link(it.heading, &topic_heading(of, it))).collect())
    });
    let tables = line("Tables", TABLES.iter().map(|it| link(it.name, it.name)).collect());
    types.chain([tables, line("Messages", Vec::new())]).collect()
}

fn entry(of: &Type, member: &Member<'_>) -> String {
    let Member { name, parameters, output, help, .. } = member;
    let receiver = of.receiver;
    let operator = OPERATORS.iter().find(|it| it.0 == *name).map(|it| it.1);
    let usage = match (operator, parameters) {
        (Some(operator), Some("")) => format!("({operator}{receiver})"),
        (Some(operator), Some(other)) => format!("({receiver} {operator} {other})"),
        (_, Some(parameters)) if of.has_methods => format!("{receiver}:{name}({parameters})"),
        (_, Some(parameters)) => format!("{receiver}.{name}({parameters})"),
        (_, None) => format!("{receiver}.{name}"),
    };
    let signature = format!("{}: {output}", usage.trim_start_matches('.'))
        .trim_end_matches(": ()")
        .replace("{ [string]: any }", "table");

    let mut sentences = vec![quote_tables(help)];
    let notes = NOTES.iter().filter(|(names, _)| names.split(' ').any(|it| it == *name));
    sentences.extend(notes.map(|(_, note)| note.to_string()));
    let words = BTreeSet::from_iter(signature.split(|it: char| !it.is_alphanumeric()));
    let tables = TABLES.iter().filter(|it| words.contains(it.name));
    let links = Vec::from_iter(tables.map(|it| link(it.name, it.name)));
    sentences.extend((!links.is_empty()).then(|| format!("See {}.", links.join(" and "))));
    list_item(&signature, &sentences.join(" "))
}

fn table(notes: &Table, record: &Record<'_>) -> String {
    let names = Vec::from_iter(record.fields.iter().map(|it| it.0));
    assert_eq!(Vec::from_iter(notes.fields.iter().map(|it| it.0)), names, "{}", record.name);
    let mut text = format!("\n### {}\n\n{}\n", record.name, wrap(notes.summary, ""));
    text += "| field | type | meaning |\n|---|---|---|\n";
    for ((name, luau), (_, meaning)) in record.fields.iter().zip(notes.fields) {
        text += &format!("| `{name}` | `{}` | {meaning} |\n", luau.replace('|', "\\|"));
    }
    text
}

/// The value `SaveResult` goes to the method `on_save_result`.
fn message(record: &Record<'_>, help: &str) -> String {
    let gap = |letter: char| letter.is_uppercase().then_some('_').into_iter().chain([letter]);
    let method = String::from_iter(record.name.chars().flat_map(gap)).to_lowercase();
    let fields = Vec::from_iter(record.fields.iter().map(|(name, luau)| format!("{name}: {luau}")));
    list_item(&format!("on{method}(cx, {{ {} }})", fields.join(", ")), help)
}

/// A signature stays on one line, so that a search finds all of it.
fn list_item(signature: &str, help: &str) -> String {
    match help.trim() {
        "" => format!("- `{signature}`\n"),
        help => format!("- `{signature}`\\\n{}", wrap(help, "  ")),
    }
}

/// Marks each Lua table in a line of help as code.
fn quote_tables(help: &str) -> String {
    let (mut text, mut depth) = (String::new(), 0);
    for letter in help.chars() {
        text.extend((letter == '{' && depth == 0).then_some('`'));
        text.push(letter);
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        text.extend((letter == '}' && depth == 0).then_some('`'));
    }
    text
}

fn link(text: &str, heading: &str) -> String {
    let anchor = heading.to_lowercase().replace([':', '.', ','], "").replace(' ', "-");
    format!("[{text}](#{anchor})")
}

fn wrap(text: &str, indent: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDTH => *line += &format!(" {word}"),
            _ => lines.push(format!("{indent}{word}")),
        }
    }
    lines.join("\n") + "\n"
}
