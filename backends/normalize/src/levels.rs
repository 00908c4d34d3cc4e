//! How far each declaration is from the term.

use pant_ir::Diagnostic;

use crate::outline::{Outline, Unit};

/// The level of each unit.
pub fn from_term(outline: &Outline<'_>, term: &str) -> Result<Vec<usize>, Diagnostic> {
    let Outline { program, units, statements, .. } = outline;
    let mut newest: Vec<Unit> =
        (0..units.len()).filter(|&unit| program.decl_name(units[unit].decls[0]) == term).collect();
    if newest.is_empty() {
        let message =
            format!("{} declares no type, rule or action `{term}`", outline.module.source.path);
        return Err(Diagnostic::error("unknown-term", message));
    }
    // Goals are visited only where they cannot move, since they then need their names in sight.
    let mut visitors = vec![Vec::new(); units.len()];
    for (index, statement) in statements.iter().enumerate() {
        let mentions = statement.mentions.iter().filter(|_| !statement.is_goal);
        mentions.chain(&statement.anchors).for_each(|&unit| visitors[unit].push(index));
    }

    let (mut levels, mut visited, mut level) =
        (vec![None; units.len()], vec![false; statements.len()], 0);
    while !newest.is_empty() {
        let mut reached = Vec::new();
        while let Some(unit) = newest.pop() {
            if levels[unit].is_none() {
                levels[unit] = Some(level);
                newest.extend(&units[unit].needs);
                reached.push(unit);
            }
        }
        let due = reached
            .iter()
            .flat_map(|&unit| &visitors[unit])
            .filter(|&&index| !std::mem::replace(&mut visited[index], true));
        newest = due
            .flat_map(|&index| &statements[index].mentions)
            .copied()
            .filter(|&unit| levels[unit].is_none())
            .collect();
        level += 1;
    }
    Ok(levels.into_iter().map(|own| own.unwrap_or(level)).collect())
}
