//! Files that get new paths, and what that changes in the texts that name them.

use super::file_paths::mentions;
use super::model_names::keep_names;
use rustc_hash::FxHashMap;
use scurry::files::{FileKind, fold_case};

/// Files that move together.
#[derive(Clone, Debug)]
pub struct FileMoves {
    /// Canonical paths, from and to.
    pairs: Vec<(String, String)>,
    /// The index of each pair by its first path, both as it is and [folded](fold_case).
    sources: FxHashMap<String, usize>,
    /// The files that stay, though their paths are spellings of those that move.
    namesakes: Vec<String>,
}

impl FileMoves {
    pub fn new(pairs: Vec<(String, String)>) -> Self {
        let exact = pairs.iter().enumerate().map(|(at, (from, _))| (from.clone(), at));
        let sources = exact.clone().map(|(from, at)| (fold_case(&from), at)).chain(exact).collect();
        Self { pairs, sources, namesakes: Vec::new() }
    }

    /// Spares the other files of a project. As in the engine, an exact spelling wins over any other.
    pub fn among(self, files: &[String]) -> Self {
        let is_namesake = |file: &&String| self.pair(file).is_some_and(|(from, _)| from != *file);
        Self { namesakes: files.iter().filter(is_namesake).cloned().collect(), ..self }
    }

    pub fn pairs(&self) -> &[(String, String)] {
        &self.pairs
    }

    pub fn reversed(&self) -> Self {
        let pairs = self.pairs.iter().map(|(from, to)| (to.clone(), from.clone())).collect();
        Self { namesakes: self.namesakes.clone(), ..Self::new(pairs) }
    }

    /// Where the file at a canonical path goes, if it moves.
    pub fn destination(&self, path: &str) -> Option<&str> {
        self.pair(path).map(|(_, to)| to.as_str())
    }

    /// The text of the file `holder` as it must be after the moves, if that is any different.
    pub fn mend(&self, holder: &str, text: &str) -> Option<String> {
        let mended = self.mend_paths(holder, text)?;
        let is_scene = FileKind::of(holder) == FileKind::Scene;
        match is_scene.then(|| keep_names(text, |path| self.pair(path))).flatten() {
            Some(named) => self.mend_paths(holder, &named),
            None => Some(mended),
        }
    }

    fn pair(&self, path: &str) -> Option<&(String, String)> {
        let at = self.sources.get(path).or_else(|| self.sources.get(&fold_case(path)))?;
        (!self.namesakes.iter().any(|it| it == path)).then(|| &self.pairs[*at])
    }

    fn mend_paths(&self, holder: &str, text: &str) -> Option<String> {
        let new_holder = self.destination(holder).unwrap_or(holder);
        let (mut mended, mut copied) = (String::new(), 0);
        for mention in mentions(holder, text) {
            let (written, files) = (&text[mention.span.clone()], mention.files(holder, text));
            let target = match files.iter().find_map(|file| self.destination(file)) {
                Some(target) => target,
                None if mention.is_relative && new_holder != holder => &files[0],
                None => continue,
            };
            mended += &text[copied..mention.span.start];
            mended += &mention.spell(target, new_holder, written);
            copied = mention.span.end;
        }
        (copied > 0).then(|| mended + &text[copied..]).filter(|mended| mended != text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_is_mended_in_its_own_spelling_and_a_move_back_restores_it() {
        let pairs = [
            ("./art/ship.glb", "./fleet/big ship.glb"),
            ("./art/hull.png", "./paint/old hull.png"),
            ("./art/boat.gltf", "./boat.gltf"),
            ("./lib/ring.lua", "./shapes/loop.lua"),
        ];
        let moves = FileMoves::new(pairs.map(|(from, to)| (from.into(), to.into())).into());
        for (holder, before, after) in [
            (
                "./a.nut",
                r#"{"name": "art/ship.glb", "prefab": "art/ship.glb", "mesh": "./art/ship.glb#mesh/2", "x": "./art/ship.glb2"}"#,
                r#"{"name": "art/ship.glb", "prefab": "fleet/big ship.glb", "mesh": "./fleet/big ship.glb#mesh/2", "x": "./art/ship.glb2"}"#,
            ),
            (
                "./unnamed.nut",
                "\u{feff}{\"prefab\": \"art/boat.gltf\", \"overrides\": {\"A\": {\"children\": [{\"prefab\": \"art/ship.glb\"}]}}, \"children\": [{\"prefab\": \"art/ship.glb\"}]}",
                "\u{feff}{\"prefab\": \"boat.gltf\", \"overrides\": {\"A\": {\"children\": [{\"prefab\": \"fleet/big ship.glb\", \"name\": \"ship\"}]}}, \"children\": [{\"prefab\": \"fleet/big ship.glb\", \"name\": \"ship\"}]}",
            ),
            (
                "./lib/gun.lua",
                "-- it's\nrequire('./ring') require \"lib/ring\" f('it', './art/hull.png')",
                "-- it's\nrequire('../shapes/loop') require \"shapes/loop\" f('it', './paint/old hull.png')",
            ),
            (
                "./art/boat.gltf",
                r#"[{"uri": "boat.bin"}, {"uri": "hull.png"}, {"uri": "data:x/y.z"}]"#,
                r#"[{"uri": "art/boat.bin"}, {"uri": "paint/old%20hull.png"}, {"uri": "data:x/y.z"}]"#,
            ),
            (
                "./art/raft.mtl",
                "Kd 1 1 1\r\nmap_Kd hull.png\r\n",
                "Kd 1 1 1\r\nmap_Kd ../paint/old hull.png\r\n",
            ),
        ] {
            assert_eq!(moves.mend(holder, before).as_deref(), Some(after));
            let moved = moves.destination(holder).unwrap_or(holder);
            assert_eq!(moves.reversed().mend(moved, after).as_deref(), Some(before));
        }
        let on_windows = moves.mend("./a.mat", r#"{"texture": ".\\Art\\Hull.PNG"}"#);
        assert_eq!(on_windows.as_deref(), Some(r#"{"texture": "./paint/old hull.png"}"#));
        assert_eq!(moves.mend("./a.mat", r#"{"texture": "hull.png"}"#), None);
    }

    #[test]
    fn any_spelling_names_a_file_unless_another_file_has_it_exactly() {
        let moves = FileMoves::new(vec![("./Cafe\u{301}.png".into(), "./bar.png".into())]);
        let text = r#"["CAFÉ.png", "café.png"]"#;
        assert_eq!(moves.mend("./a.mat", text).unwrap(), r#"["bar.png", "bar.png"]"#);
        let moves = moves.among(&["./Cafe\u{301}.png".into(), "./café.png".into()]);
        for moves in [moves.reversed().reversed(), moves] {
            assert_eq!(moves.mend("./a.mat", text).unwrap(), r#"["bar.png", "café.png"]"#);
        }
    }

    #[test]
    fn any_text_is_searched_without_a_panic() {
        let moves = FileMoves::new(vec![("./a.b".into(), "./c/é.b".into())]);
        let pieces =
            ["a.b", "\"", "'", "\n", " ", "é", ":", "require", "\"uri\":", "map_ ", "-", "#/"];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let text = String::from_iter((0..rng.usize(..10)).filter_map(|_| rng.choice(pieces)));
            ["./x.lua", "./x.gltf", "./x.mtl"].iter().for_each(|it| _ = moves.mend(it, &text));
        }
    }
}
