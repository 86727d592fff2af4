//! The table of everything that can go wrong: its code, its severity and its English text.

use serde::Deserialize;

/// How much an [`Error`](crate::Error) matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// Worth knowing. The game goes on, also under `--strict`.
    Warning,
    /// Something was refused or left out. The game goes on, unless it runs with `--strict`.
    Error,
    /// The operation cannot be finished. At start-up, this ends the game.
    Fatal,
}

macro_rules! kinds {
    ($($name:ident = $code:literal, $severity:ident, $text:literal;)*) => {
        /// What went wrong. A variant's name is its key in an `"Error Texts"` file, and its
        /// description is the English text, in which `{0}` and `{1}` stand for the details.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
        #[non_exhaustive]
        pub enum ErrorKind {
            $(#[doc = $text] $name,)*
        }

        impl ErrorKind {
            #[cfg(test)]
            const ALL: &[Self] = &[$(Self::$name),*];

            /// The exit code of a game that this error ends.
            pub fn code(self) -> u8 {
                match self { $(Self::$name => $code,)* }
            }

            pub(crate) fn severity(self) -> Severity {
                match self { $(Self::$name => Severity::$severity,)* }
            }

            pub(crate) fn text(self) -> &'static str {
                match self { $(Self::$name => $text,)* }
            }
        }
    };
}

kinds! {
    Window = 3, Fatal, "cannot open a window: {0}. `--headless` plays without one";
    Graphics = 4, Fatal, "cannot draw: {0}";
    OptionsUnreadable = 11, Fatal, "cannot read the options: {0}";
    NoWindowName = 12, Fatal, "\"Window Name\" needs a text: {0}";
    NoWindowSize = 13, Fatal, "\"Window Size\" is missing";
    BadWindowSize = 14, Fatal, "\"Window Size\" needs a width and a height: {0}";
    NoOnLoadNut = 15, Fatal, "\"On Load Nut\" needs the path of a .nut file: {0}";
    NoType = 16, Fatal, "this nut needs a \"type\", as a text";
    NoName = 17, Fatal, "this nut needs a \"name\", as a text";
    Mesh = 18, Fatal, "{0}";
    MeshReplaced = 18, Error, "{0} (a placeholder stands in)";
    NoBackgroundColor = 20, Fatal, "\"Background Color\" is missing";
    BadBackgroundColor = 21, Fatal, "\"Background Color\" needs red, green and blue: {0}";
    TooManyNuts = 22, Error, "cannot spawn another {0}: \"Max Nuts\" is {1}";
    SceneTooLarge = 22, Fatal, "it has {0} nuts, and \"Max Nuts\" is {1}";
    NoTargetFps = 23, Fatal, "\"Target FPS\" needs the frames a second: {0}";
    NoShape = 25, Error, "a {0} needs a \"collisionShape\"";
    Unreadable = 26, Fatal, "{0}";
    UnreadableReplaced = 26, Error, "{0} (a placeholder stands in)";
    Incomplete = 26, Fatal, "the project cannot be packed, since it names files that cannot be loaded:{0}";
    SceneOfSaveLost = 26, Fatal, "the saved game needs a scene that cannot be loaded: {0}";
    Malformed = 27, Fatal, "{0}";
    DamagedSave = 27, Fatal, "the saved game is damaged: {0}";
    MalformedReplaced = 27, Error, "{0} (a placeholder stands in)";
    NotReloaded = 27, Error, "{0} (the last good version stays)";
    BadShader = 27, Error, "cannot draw with this shader: {0}";
    UnknownType = 28, Fatal, "there is no type \"{0}\"{1}";
    UnknownKept = 28, Warning, "{0}. It does nothing, and is kept for saving";
    UnknownProperty = 29, Error, "a {0} has no property \"{1}\"{2}";
    AmbiguousProperty = 29, Warning, "\"{0}\" is a property of both {1} and {2}, and sets that of {1}. The script's is \"script.{0}\"";
    BadProperty = 29, Error, "\"{0}\" cannot take that value: {1}";
    OutOfRange = 29, Error, "\"{0}\" is {1}, outside its range of {2} to {3}";
    NoSuchTarget = 29, Error, "the path \"{0}\" leads to no nut{1}";
    NoSuchOverride = 29, Error, "its prefab has no nut \"{0}\" to override{1}";
    Unlinkable = 29, Error, "its paths cannot be made ids, since it does not read what it writes: {0}";
    FileFlaw = 29, Error, "{0}";
    FileHint = 29, Warning, "{0}";
    Lint = 29, Warning, "{0}";
    BadOption = 30, Fatal, "\"{0}\" cannot take that value: {1}";
    UnknownOption = 30, Warning, "there is no option \"{0}\"{1}";
    GameIdAdded = 30, Warning, "added \"Game Id\": \"{0}\". It names the folder of your players' saves, so keep it for every release";
    HookPanicked = 31, Error, "panicked, and is disabled: {0}";
    ChangePanicked = 31, Error, "a queued change panicked: {0}";
    JobPanicked = 31, Error, "a background job panicked: {0}";
    TaskPanicked = 31, Error, "the task \"{0}\" panicked, and is disabled: {1}";
    ExtensionPanicked = 31, Error, "the extension \"{0}\" panicked: {1}";
    FeaturePanicked = 31, Error, "the feature {0} panicked: {1}";
    NotFinite = 32, Error, "refused a {0} that is infinite or not a number";
    NoTransform = 32, Error, "a plain Nut has no transform to set. Base it on WorldNut";
    Cycle = 32, Error, "refused a move under {0}, which is the nut itself or lies below it";
    RootIsFixed = 32, Error, "the root cannot be moved, renamed or destroyed";
    NotInYet = 32, Error, "refused a move under a nut that is detached, or is still being attached";
    NotOutYet = 32, Error, "refused to detach a nut that is still being attached";
    NoComponent = 32, Error, "has no {0} to change";
    BadShape = 32, Error, "refused a collision shape: {0}";
    BadOverlay = 32, Error, "refused an overlay: {0}";
    BodyBroke = 32, Error, "its body left the range of numbers, and was put back at rest";
    NoSuchNut = 32, Error, "{0} is gone";
    BadBinding = 32, Error, "the action \"{0}\" cannot be bound so: {1}";
    BadSetting = 32, Error, "refused {0} that is not {1}";
    BadRequest = 32, Error, "refused {0}: {1}";
    NotAnimated = 32, Error, "is no model with a skeleton or clips, and nor is any of its children";
    NotInModel = 33, Error, "its model has no {0}{1}";
    UnknownAction = 33, Error, "there is no action \"{0}\"{1}";
    Unregistered = 33, Error, "{0} is not registered. Name it in `App::{1}`";
    NoReceiver = 33, Error, "no type receives {0}. Call `receives` in the type's `describe`";
    RegisteredTwice = 33, Fatal, "{0} is registered twice";
    BadType = 33, Fatal, "{0} cannot be registered: {1}";
    BadTaskOrder = 33, Fatal, "these tasks wait for a task that is missing, or for each other: {0}";
    UnknownExtension = 33, Error, "there is no extension \"{0}\"{1}";
    UnknownState = 33, Error, "there is no state \"{0}\"{1}";
    ExtensionBusy = 34, Error, "the extension \"{0}\" cannot be saved from within a hook of its own";
    Unwritable = 34, Fatal, "cannot write: {0}";
    ReplayDiverged = 35, Fatal, "the replay differs from the recording, first in frame {0}{1}";
    RollbackDiverged = 35, Fatal, "frame {0} differs when it is played again after a rollback: {1}";
    RestoreDiffers = 35, Fatal, "the checkpoint before frame {0} is not restored as it was taken: {1}";
    NotRolledBack = 35, Warning, "{0}";
    NoSuchCheckpoint = 33, Error, "there is no checkpoint \"{0}\"";
    NoCheckpoint = 34, Error, "{0} cannot be copied for a checkpoint or a saved game: {1}";
    NotSaved = 34, Warning, "the saved game goes without {0}";
    NotLoaded = 29, Warning, "{0}";
    ReplayOfOtherVersion = 35, Warning, "from frame {0} on, the replay differs from the recording, which another engine made: {1}";
    ReplayCut = 35, Warning, "the recording was cut short, and ends after {0} frames";
    NewerFormat = 27, Fatal, "its format is version {0}, and this build reads up to version {1}";
    TooManyRounds = 36, Warning, "hooks still trigger hooks after {0} rounds. The rest waits for the next sync point";
    MessageStorm = 36, Error, "{0} answers messages with ever more, past the {1} of \"Max Messages\". The rest of this sync point's messages to its kind are dropped";
    GraphicsRestarted = 37, Error, "drawing failed, and was started again: {0}";
    NoGraphics = 37, Error, "cannot draw, so the game goes on without a picture: {0}";
    MouseLock = 37, Warning, "the mouse cannot be locked yet, so the engine keeps trying";
    NoGamepads = 37, Warning, "gamepads cannot be used, so the game goes on without them: {0}";
    Threads = 38, Fatal, "cannot start a thread or a process: {0}";
    Script = 39, Error, "{0}";
    ScriptBusy = 39, Error, "\"{0}\" belongs to a script, and no script's hook can read that";
    ModuleUnusable = 40, Error, "cannot use this library, so the game goes on without it: {0}";
    ModuleFailed = 40, Error, "the library has failed: {0}";
    Custom = 50, Error, "{0}";
    CustomWarning = 50, Warning, "{0}";
    Usage = 64, Fatal, "{0}. `--help` lists the flags";
}

#[cfg(test)]
mod tests {
    use super::ErrorKind;
    use std::collections::BTreeSet;

    #[test]
    fn the_manual_has_every_code_and_says_which_of_squirrels_cannot_occur() {
        let (mut possible, mut all) = (BTreeSet::new(), BTreeSet::new());
        for row in include_str!("../../../../docs/errors.md").lines() {
            let cell = row.split('|').nth(1).unwrap_or_default();
            let ends: Vec<u8> = cell.split([' ', ',']).flat_map(str::parse).collect();
            let (Some(&first), Some(&last)) = (ends.first(), ends.last()) else { continue };
            all.extend(first..=last);
            possible.extend((first..=last).filter(|_| !row.contains("cannot occur")));
        }
        assert_eq!(possible, ErrorKind::ALL.iter().map(|kind| kind.code()).collect());
        assert!((1..=25).all(|code| all.contains(&code)), "{all:?}");
    }
}
