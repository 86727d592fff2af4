//! Reads an .animator file as a [`StateMachine`].

use scurry_animation::{Flaw, MachineFile, StateMachine};

use crate::json::{Node, suggestion};
use crate::{AssetError, FORMAT_VERSION, Resource, Source, check_version};

impl Resource for StateMachine {
    const NAME: &'static str = "StateMachine";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        let document = source.document()?;
        check_version(document.root(), FORMAT_VERSION)?;
        let file: MachineFile = source.interpret(document.root())?;
        Self::try_from(file).map_err(|flaw| locate(flaw, document.root()))
    }
}

/// The error for a flaw, at the line of the innermost value on its path.
fn locate(Flaw { path, message, unknown }: Flaw, root: Node<'_>) -> AssetError {
    let node = path.iter().fold(root, |node, step| {
        let item = || node.items()?.nth(step.parse().ok()?);
        node.get(step).or_else(item).unwrap_or(node)
    });
    let advice = unknown.map(|(name, known)| suggestion(&name, known.iter().map(|it| &**it)));
    node.error(message + &advice.unwrap_or_default())
}
