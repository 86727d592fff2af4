//! Finds the terms that apply to one crate, among the files of its package.
//!
//! Every licence file applies, including those of vendored code, unless it is the text of a
//! declined licence. A chosen licence that has no file gets its standard text.

use super::Notice;
use super::licenses::{self, Choice};
use crate::cargo::Package;
use crate::files;
use std::path::{Path, PathBuf};

/// A licence file has one of these words in its name.
const TERMS: [&str; 10] = [
    "LICENSE",
    "LICENCE",
    "LICENSES",
    "COPYING",
    "COPYRIGHT",
    "NOTICE",
    "NOTICES",
    "UNLICENSE",
    "OFL",
    "UFL",
];

/// Files with these extensions are code about licences, and not terms.
const CODE: [&str; 8] = ["rs", "c", "h", "cpp", "py", "sh", "toml", "json"];

/// Nothing in these folders is compiled into a library.
const UNLINKED_FOLDERS: [&str; 6] = ["benches", "doc", "docs", "examples", "target", "tests"];

/// Licence files that do not cover their crate's library, though no metadata says so.
const INAPPLICABLE: [(&str, &str); 2] = [
    // Covers only the crate's examples and tests.
    ("crossbeam-channel", "LICENSE-THIRD-PARTY"),
    // The terms of KDE's protocol descriptions. The crate's bindings to them are under MIT.
    ("wayland-protocols-plasma", "COPYING.LIB"),
];

/// A font in [`FONT_CRATE`], whose licence files do not say which font they cover.
struct Font {
    name: &'static str,
    /// The crate feature that embeds the font. `None` if the font is always embedded.
    feature: Option<&'static str>,
    license: &'static str,
    terms_file: &'static str,
    /// The font's own copyright notice, if the licence file lacks it.
    copyright: &'static str,
}

const FONT_CRATE: &str = "epaint_default_fonts";

const FONTS: [Font; 5] = [
    Font {
        name: "Hack-Regular",
        feature: None,
        license: "Bitstream-Vera",
        terms_file: "fonts/Hack-Regular.txt",
        copyright: "",
    },
    Font {
        name: "Ubuntu-Light",
        feature: None,
        license: "Ubuntu-font-1.0",
        terms_file: "fonts/UFL.txt",
        copyright: "Copyright 2011 Canonical Ltd.",
    },
    Font {
        name: "egui-icons",
        feature: None,
        license: "MIT",
        terms_file: "fonts/emoji-icon-font-mit-license.txt",
        copyright: "",
    },
    Font {
        name: "emoji-icon-font",
        feature: Some("monochrome_emoji_fonts"),
        license: "MIT",
        terms_file: "fonts/emoji-icon-font-mit-license.txt",
        copyright: "",
    },
    Font {
        name: "NotoEmoji-Regular",
        feature: Some("monochrome_emoji_fonts"),
        license: "OFL-1.1",
        terms_file: "fonts/OFL.txt",
        copyright: "Copyright 2013 Google Inc. All Rights Reserved.",
    },
];

/// The licences that a crate is used under, as an expression.
pub fn license_of(package: &Package, choice: &Choice) -> String {
    let mut names: Vec<String> = match package.name == FONT_CRATE {
        true => embedded_fonts(package).map(|font| font.license.into()).collect(),
        false => choice.taken.iter().map(ToString::to_string).collect(),
    };
    names.sort();
    names.dedup();
    match &package.license[..] {
        _ if !names.is_empty() => names.join(" AND "),
        "" => "its own terms".into(),
        unparsed => unparsed.into(),
    }
}

pub(super) fn notices(package: &Package, choice: &Choice) -> Vec<Notice> {
    if package.name == FONT_CRATE {
        return font_notices(package);
    }
    let mut paths = terms_files(&package.folder);
    paths.extend(package.license_file.clone());
    paths.retain(|path| {
        !INAPPLICABLE.iter().any(|(name, file)| package.name == *name && path.ends_with(file))
    });

    let (mut texts, mut lacking) = (Vec::new(), choice.taken.clone());
    for path in paths {
        let text = read(&path);
        // Terms in a subfolder cover vendored code, so the crate's choice does not affect them.
        if path.parent() == Some(&package.folder) {
            let has = |license: &_| licenses::contains(&text, license);
            if choice.declined.iter().any(has) && !choice.taken.iter().any(has) {
                continue;
            }
            lacking.retain(|license| !has(license));
        }
        texts.push(text);
    }
    let copyright = copyright_of(package);
    texts.extend(lacking.iter().filter_map(|it| licenses::standard_text(it, &copyright)));
    texts.into_iter().map(|text| Notice { subject: package.name.clone(), text }).collect()
}

/// Whether a file's name says that it holds terms.
pub fn is_terms(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    let is_code = file.extension().is_some_and(|it| CODE.iter().any(|code| it == *code));
    let mut words = name.split(|letter: char| !letter.is_ascii_alphabetic());
    words.any(|word| TERMS.contains(&word)) && !is_code && file.is_file()
}

fn terms_files(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in files::list(folder) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // A folder with a manifest is another package.
        let is_skipped = name.starts_with('.')
            || UNLINKED_FOLDERS.contains(&&*name)
            || path.is_symlink()
            || path.join("Cargo.toml").exists();
        if is_terms(&path) {
            found.push(path);
        } else if !is_skipped {
            found.extend(terms_files(&path));
        }
    }
    found
}

fn embedded_fonts(package: &Package) -> impl Iterator<Item = &'static Font> {
    let is_on = |feature| package.features.iter().any(|enabled| enabled == feature);
    FONTS.iter().filter(move |font| font.feature.is_none_or(is_on))
}

/// The notices of the embedded fonts, and of the font crate's own code.
fn font_notices(package: &Package) -> Vec<Notice> {
    let of_font = |font: &Font| Notice {
        subject: format!("the font {}", font.name),
        text: format!("{}\n{}", font.copyright, read(&package.folder.join(font.terms_file))),
    };
    let of_code = (Choice::of("MIT").taken.into_iter())
        .filter_map(|license| licenses::standard_text(&license, &copyright_of(package)))
        .map(|text| Notice { subject: package.name.clone(), text });
    embedded_fonts(package).map(of_font).chain(of_code).collect()
}

/// A copyright line for a package that has none, from the authors in its manifest.
fn copyright_of(package: &Package) -> String {
    let names = package.authors.iter().filter_map(|author| author.split('<').next());
    match Vec::from_iter(names.map(str::trim)).join(", ") {
        names if names.is_empty() => format!("Copyright (c) the authors of {}", package.name),
        names => format!("Copyright (c) {names}"),
    }
}

fn read(file: &Path) -> String {
    String::from_utf8_lossy(&std::fs::read(file).unwrap_or_default()).into()
}
