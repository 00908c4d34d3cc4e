//! Puts every statement in a chapter where it means what it did.

use itertools::Itertools;
use pant_ir::{Chapter, DeclId, DeclKind, Diagnostic, Program, Symbol, VarId};
use rustc_hash::FxHashMap;

use crate::outline::{Outline, OutlineItem, Unit};

#[derive(Default)]
struct Slot<'a> {
    decls: Vec<DeclId>,
    action: Option<DeclId>,
    /// The last parameter of each name in the head, the action's aside.
    params: FxHashMap<Symbol, VarId>,
    /// Whether an invariant or a plain goal is anchored here, so that no action may be.
    plain: bool,
    body: Vec<&'a OutlineItem>,
    repeated: Vec<&'a OutlineItem>,
    goals: Vec<&'a OutlineItem>,
}

struct ChapterLayout<'a> {
    outline: &'a Outline<'a>,
    program: &'a Program,
    slots: Vec<Slot<'a>>,
    /// The slot of each unit.
    places: Vec<usize>,
    /// The first slot in which each local name is declared.
    declared: FxHashMap<Symbol, usize>,
    /// For each chapter of the source, the last slot to have any of its body.
    body_ends: Vec<usize>,
}

pub fn chapters(outline: &Outline<'_>, levels: &[usize]) -> Result<Vec<Chapter>, Diagnostic> {
    let mut layout = ChapterLayout::new(outline, levels);
    // Actions first try to share the chapters of their levels. That can leave an invariant with
    // nowhere to go, and then they all come last.
    if layout.fill(0).is_err() {
        layout = ChapterLayout::new(outline, levels);
        layout.fill(layout.slots.len())?;
    }
    Ok(layout.slots.into_iter().filter_map(Slot::into_chapter).collect())
}

impl<'a> ChapterLayout<'a> {
    fn new(outline: &'a Outline<'a>, levels: &[usize]) -> Self {
        let program = outline.program;
        let (mut slots, mut declared) = (Vec::<Slot<'_>>::new(), FxHashMap::default());
        // A level that holds only actions gets no slot of its own, which could stay empty.
        let inhabited = (0..levels.len())
            .filter(|&unit| !outline.is_action(unit))
            .map(|unit| levels[unit])
            .sorted()
            .dedup()
            .collect_vec();
        let places =
            levels.iter().map(|level| inhabited.partition_point(|own| own < level)).collect_vec();
        slots.resize_with(inhabited.len(), Slot::default);
        for decl in outline.module.declarations().filter(|&decl| !program[decl].is_action()) {
            let place = places[outline.unit_of[&decl]];
            slots[place].decls.push(decl);
            declared.insert(program[decl].name.symbol, place);
            if let DeclKind::Rule { .. } = program[decl].kind {
                slots[place].params.extend(
                    program[decl].params().map(|param| (program[param].name.symbol, param)),
                );
            }
        }
        for statement in outline
            .statements
            .iter()
            .filter(|each| each.action.is_none() && !program[each.prop].initially)
        {
            statement.anchors.iter().for_each(|&unit| slots[places[unit]].plain = true);
        }
        Self {
            outline,
            program,
            slots,
            places,
            declared,
            body_ends: vec![0; outline.module.chapters.len()],
        }
    }

    /// `first` is the first slot that an action may take, unless it is anchored to a rule.
    fn fill(&mut self, mut first: usize) -> Result<(), Diagnostic> {
        let outline = self.outline;
        let mut bodies = outline
            .statements
            .iter()
            .filter_map(|each| Some((each.action?, each)))
            .into_group_map();
        let is_anchored = |body: &[&OutlineItem]| body.iter().any(|each| each.anchors.len() > 1);
        let actions = (0..outline.units.len()).filter(|&unit| outline.is_action(unit));
        let actions = actions.map(|unit| (unit, bodies.remove(&unit).unwrap_or_default()));
        for (unit, body) in
            actions.sorted_by_key(|(unit, body)| (!is_anchored(body), self.places[*unit]))
        {
            if is_anchored(&body) {
                self.seat(unit, self.places[unit], &body)
                    .map_err(|statement| self.obstacle(statement.unwrap_or(body[0])))?;
                continue;
            }
            let mut place = body
                .iter()
                .map(|each| self.earliest(each))
                .fold(first.max(self.places[unit]), usize::max);
            while let Err(statement) = self.seat(unit, place, &body) {
                if let Some(statement) = statement.filter(|_| self.slots[place].decls.is_empty()) {
                    return Err(self.obstacle(statement));
                }
                place += 1;
            }
            first = place + 1;
        }
        let (goals, body): (Vec<_>, Vec<_>) =
            outline.statements.iter().partition(|each| each.is_goal);
        body.into_iter().chain(goals).try_for_each(|statement| self.place(statement))
    }

    /// Gives the action this slot, unless it is taken or one of its statements does not fit there.
    fn seat(
        &mut self,
        unit: Unit,
        place: usize,
        body: &[&'a OutlineItem],
    ) -> Result<(), Option<&'a OutlineItem>> {
        self.slots.resize_with(self.slots.len().max(place + 1), Slot::default);
        if self.slots[place].plain || self.slots[place].action.is_some() {
            return Err(None);
        }
        self.slots[place].action = Some(self.outline.units[unit].decls[0]);
        if let Some(&misfit) = body.iter().find(|each| !self.fits(each, place)) {
            self.slots[place].action = None;
            return Err(Some(misfit));
        }
        self.places[unit] = place;
        Ok(())
    }

    fn earliest(&self, statement: &OutlineItem) -> usize {
        statement
            .mentions
            .iter()
            .map(|&unit| self.places[unit].saturating_sub(1))
            .max()
            .unwrap_or(0)
    }

    /// Whether a statement keeps its role in a slot, and each of its names its meaning.
    fn fits(&self, statement: &OutlineItem, place: usize) -> bool {
        let (program, slot) = (self.program, &self.slots[place]);
        let param = |name: Symbol| {
            let actions = slot.action.iter().flat_map(|&action| program[action].params());
            let of_action = actions.filter(|&param| program[param].name.symbol == name).last();
            of_action.map(|param| (param, true)).or_else(|| Some((*slot.params.get(&name)?, false)))
        };
        let is_bound = |&var: &VarId| {
            param(program[var].name.symbol).is_some_and(|(param, of_action)| {
                if of_action {
                    param == var
                } else {
                    program.var_type(param) == program.var_type(var)
                }
            })
        };
        let is_hidden = |&decl: &DeclId| {
            let local =
                self.declared.get(&program[decl].name.symbol).is_some_and(|&own| own <= place + 1);
            local && self.outline.unit_of.keys().any(|&own| same_name_and_arity(program, own, decl))
        };
        let keeps_role = statement.action.is_some()
            || program[statement.prop].initially
            || slot.action.is_none();
        keeps_role
            && (slot.action.is_some() || !slot.decls.is_empty())
            && self.earliest(statement) <= place
            && statement.equates.is_none_or(|rule| self.places[rule] != place)
            && statement.free.iter().all(is_bound)
            && statement.exposed.iter().all(|&name| param(name).is_none())
            && !statement.imported.iter().any(is_hidden)
    }

    fn place(&mut self, statement: &'a OutlineItem) -> Result<(), Diagnostic> {
        let body_end = self.body_ends[statement.origin];
        let first = self.earliest(statement);
        let preferred = if statement.is_goal { first.max(body_end) } else { first };
        let candidates = match statement.anchors.first() {
            Some(&anchor) => (self.places[anchor]..self.places[anchor] + 1).chain(0..0),
            None => (preferred..self.slots.len()).chain(first..preferred),
        };
        let mut candidates = candidates.filter(|&place| self.fits(statement, place));
        if !statement.is_goal {
            let place = candidates.next().ok_or_else(|| self.obstacle(statement))?;
            self.body_ends[statement.origin] = body_end.max(place);
            self.slots[place].body.push(statement);
            return Ok(());
        }
        // A check block needs a body.
        let with_premises = candidates.map(|place| (place, self.premises(statement, place)));
        let usable = |(place, premises): &(usize, Vec<_>)| {
            !premises.is_empty() || self.slots[*place].has_body()
        };
        let (place, premises) =
            { with_premises }.find(usable).ok_or_else(|| self.obstacle(statement))?;
        self.body_ends[statement.origin] = body_end.max(place);
        self.slots[place].repeated.extend(premises);
        self.slots[place].goals.push(statement);
        Ok(())
    }

    /// The source body to repeat for a goal that comes later than all of it. An equation is never
    /// repeated, since a second use of its rule would decide whether it is a definition.
    fn premises(&self, goal: &OutlineItem, place: usize) -> Vec<&'a OutlineItem> {
        if place <= self.body_ends[goal.origin] && self.slots[place].has_body() {
            return Vec::new();
        }
        let all = &self.outline.statements;
        let source = all[all.partition_point(|each| each.origin < goal.origin)..].iter();
        let body = source.take_while(|each| each.origin == goal.origin && !each.is_goal);
        body.filter(|each| {
            each.anchors.is_empty() && each.equates.is_none() && self.fits(each, place)
        })
        .collect()
    }

    fn obstacle(&self, statement: &OutlineItem) -> Diagnostic {
        Diagnostic::error("cannot-normalize", "no regrouping from that term keeps the meaning of this statement")
            .at(self.program[statement.prop].span)
            .help("it depends on what its chapter declares; quantify its variables explicitly, or rename parameters that clash")
    }
}

fn same_name_and_arity(program: &Program, a: DeclId, b: DeclId) -> bool {
    program[a].name.symbol == program[b].name.symbol
        && program[a].params().count() == program[b].params().count()
}

impl Slot<'_> {
    fn has_body(&self) -> bool {
        !self.body.is_empty() || !self.repeated.is_empty()
    }

    fn into_chapter(mut self) -> Option<Chapter> {
        self.body.sort_by_key(|statement| statement.action.is_none());
        self.goals.sort_by_key(|statement| statement.prop);
        let props = |statements: Vec<&OutlineItem>| {
            statements.iter().map(|statement| statement.prop).collect()
        };
        let head = self.decls.into_iter().chain(self.action).collect_vec();
        let body = props([self.body, self.repeated].concat());
        (!head.is_empty()).then(|| Chapter {
            head,
            body,
            checks: props(self.goals),
            ..Chapter::default()
        })
    }
}
