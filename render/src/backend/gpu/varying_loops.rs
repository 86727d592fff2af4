//! Finds a derivative that is taken in a loop whose count varies from pixel to pixel.
//!
//! `textureSample` takes derivatives, which WGSL leaves undefined in such a loop. Most drivers draw
//! something, but Direct3D's shader compiler refuses. naga does not check this, and its own analysis
//! takes every `var` for varying, which would condemn every `for`.
//!
//! So values are traced here: one *varies* if it comes from an entry point's input, or is stored
//! under a varying condition. Facts are only ever added, until a pass over the module adds none.

use rustc_hash::FxHashSet;
use wgpu::naga::{
    AddressSpace, Block, Expression, Function, Handle, LocalVariable, Module, SampleLevel, Span,
    Statement,
};

/// An entry point is `None`.
type FunctionId = Option<Handle<Function>>;

/// Where a loop starts in the source.
type LoopId = Option<usize>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fact {
    LocalVaries(FunctionId, Handle<LocalVariable>),
    ArgumentVaries(FunctionId, u32),
    CalledInVaryingLoop(FunctionId),
    /// The loop is left under a varying condition.
    LoopVaries(LoopId),
}

/// The control flow around a statement.
#[derive(Clone, Copy, Default)]
struct Flow {
    /// Whether a varying condition leads here, within the innermost loop or the function.
    is_conditional: bool,
    in_varying_loop: bool,
    /// The loop that a `break` leaves, unless that is a `switch`, and the innermost loop.
    breaks: Option<LoopId>,
    innermost: Option<LoopId>,
}

struct Walk<'a> {
    module: &'a Module,
    id: FunctionId,
    function: &'a Function,
    /// Whether each expression varies, by its index.
    varies: Vec<bool>,
    facts: &'a mut FxHashSet<Fact>,
    found: &'a mut Vec<Span>,
}

/// The place of each such derivative in `entry` and in all that it calls, in no order.
pub(super) fn derivatives_in(module: &Module, entry: &Function) -> Vec<Span> {
    let (mut facts, mut found) = (FxHashSet::default(), Vec::new());
    facts.extend((0..entry.arguments.len() as u32).map(|at| Fact::ArgumentVaries(None, at)));
    loop {
        let known = facts.len();
        found.clear();
        // A callee stands before its callers.
        let functions = module.functions.iter().rev().map(|(handle, it)| (Some(handle), it));
        for (id, function) in [(None, entry)].into_iter().chain(functions) {
            let in_varying_loop = facts.contains(&Fact::CalledInVaryingLoop(id));
            let (facts, found) = (&mut facts, &mut found);
            let mut walk = Walk { module, id, function, varies: Vec::new(), facts, found };
            for (_, expression) in function.expressions.iter() {
                walk.varies.push(walk.expression_varies(expression));
            }
            walk.block(&function.body, Flow { in_varying_loop, ..Flow::default() });
        }
        if facts.len() == known {
            return found;
        }
    }
}

impl Walk<'_> {
    fn expression_varies(&self, expression: &Expression) -> bool {
        use Expression as E;
        let any =
            |operands: &[Handle<Expression>]| operands.iter().any(|it| self.varies[it.index()]);
        match *expression {
            E::LocalVariable(local) => self.facts.contains(&Fact::LocalVaries(self.id, local)),
            E::FunctionArgument(at) => self.facts.contains(&Fact::ArgumentVaries(self.id, at)),
            E::GlobalVariable(it) => {
                self.module.global_variables[it].space == AddressSpace::Private
            }
            E::AccessIndex { base: value, .. }
            | E::Splat { value, .. }
            | E::Swizzle { vector: value, .. }
            | E::Load { pointer: value }
            | E::Unary { expr: value, .. }
            | E::As { expr: value, .. }
            | E::Derivative { expr: value, .. }
            | E::Relational { argument: value, .. }
            | E::ImageSample { coordinate: value, .. }
            | E::ImageLoad { coordinate: value, .. } => any(&[value]),
            E::Access { base: left, index: right } | E::Binary { left, right, .. } => {
                any(&[left, right])
            }
            E::Select { condition, accept, reject } => any(&[condition, accept, reject]),
            E::Compose { ref components, .. } => any(components),
            E::Math { arg, arg1, arg2, arg3, .. } => {
                any(&[Some(arg), arg1, arg2, arg3].map(|it| it.unwrap_or(arg)))
            }
            E::CallResult(callee) => (0..self.module.functions[callee].arguments.len() as u32)
                .any(|at| self.facts.contains(&Fact::ArgumentVaries(Some(callee), at))),
            _ => false,
        }
    }

    fn block(&mut self, block: &Block, flow: Flow) {
        for (statement, &span) in block.span_iter() {
            self.statement(statement, span, flow);
        }
    }

    fn statement(&mut self, statement: &Statement, span: Span, flow: Flow) {
        let under = |varies: bool| Flow { is_conditional: flow.is_conditional || varies, ..flow };
        match statement {
            Statement::Emit(range) if flow.in_varying_loop => {
                let expressions = &self.function.expressions;
                let derivatives = range.clone().filter(|&it| takes_derivative(&expressions[it]));
                self.found.extend(derivatives.map(|it| expressions.get_span(it)));
            }
            Statement::Block(block) => self.block(block, flow),
            Statement::If { condition, accept, reject } => {
                let flow = under(self.varies[condition.index()]);
                [accept, reject].into_iter().for_each(|block| self.block(block, flow));
            }
            Statement::Switch { selector, cases } => {
                let flow = Flow { breaks: None, ..under(self.varies[selector.index()]) };
                cases.iter().for_each(|case| self.block(&case.body, flow));
            }
            Statement::Loop { body, continuing, break_if } => {
                let id = span.to_range().map(|it| it.start);
                if break_if.is_some_and(|condition| self.varies[condition.index()]) {
                    self.facts.insert(Fact::LoopVaries(id));
                }
                let in_varying_loop =
                    flow.in_varying_loop || self.facts.contains(&Fact::LoopVaries(id));
                let here = Some(id);
                let flow =
                    Flow { is_conditional: false, in_varying_loop, breaks: here, innermost: here };
                [body, continuing].into_iter().for_each(|block| self.block(block, flow));
            }
            Statement::Break if flow.is_conditional => {
                self.facts.extend(flow.breaks.map(Fact::LoopVaries));
            }
            Statement::Return { .. } if flow.is_conditional => {
                self.facts.extend(flow.innermost.map(Fact::LoopVaries));
            }
            Statement::Store { pointer, value }
                if flow.is_conditional || self.varies[value.index()] =>
            {
                let local = self.local_of(*pointer);
                self.facts.extend(local.map(|local| Fact::LocalVaries(self.id, local)));
            }
            Statement::Call { function, arguments, .. } => {
                let varying = (0..).zip(arguments).filter(|(_, it)| self.varies[it.index()]);
                self.facts.extend(varying.map(|(at, _)| Fact::ArgumentVaries(Some(*function), at)));
                self.facts.extend(
                    flow.in_varying_loop.then_some(Fact::CalledInVaryingLoop(Some(*function))),
                );
            }
            _ => {}
        }
    }

    /// The variable that a pointer points into.
    fn local_of(&self, mut pointer: Handle<Expression>) -> Option<Handle<LocalVariable>> {
        loop {
            match self.function.expressions[pointer] {
                Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => {
                    pointer = base
                }
                Expression::LocalVariable(local) => return Some(local),
                _ => return None,
            }
        }
    }
}

fn takes_derivative(expression: &Expression) -> bool {
    matches!(
        expression,
        Expression::Derivative { .. }
            | Expression::ImageSample { level: SampleLevel::Auto | SampleLevel::Bias(_), .. }
    )
}
