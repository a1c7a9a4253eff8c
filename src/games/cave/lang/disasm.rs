//! Showing a definition as the machine sees it.

use super::{CodeOffset, Def, DefKind, MoveTarget, NameIndex, Op};

/// Lists a definition's properties and bytecode.
pub fn disassemble(author: &str, def: &Def) -> String {
    let name = |index: NameIndex| def.name_uses[usize::from(index)].name.as_str();
    let when = |entry: Option<CodeOffset>| entry.map_or(String::new(), |entry| format!(" if @{entry:04}"));
    let mut lines = vec![format!("{} {author}.{}", def.kind.keyword(), def.name)];
    let mut add = |line: String| lines.push(format!("  {line}"));
    match def.kind {
        DefKind::Variable | DefKind::Personal => add(format!("starts at {}", def.value)),
        DefKind::Action | DefKind::Removed => {}
        DefKind::Room => add(format!("title {:?}", def.title)),
        _ => add(format!("title {:?}, value {}, words {}", def.title, def.value, def.nouns.join(" "))),
    }
    let Def { dark, open, lockers, fixed, scenery, generic, backdrop, .. } = *def;
    let flags = [dark, open, lockers, fixed, scenery, generic, backdrop].into_iter();
    let flags = flags.zip(["dark", "open", "lockers", "fixed", "scenery", "generic", "backdrop"]);
    for (_, word) in flags.filter(|&(set, _)| set) {
        add(word.into());
    }
    if let Some(home) = def.home {
        add(format!("in {}", name(home)));
    }
    for (text, entry) in &def.description {
        add(format!("text {text:?}{}", when(*entry)));
    }
    for exit in &def.exits {
        add(format!("exit {} to {}{}", exit.word, name(exit.to), when(exit.condition)));
    }
    for (word, from) in &def.entrances {
        add(format!("entrance {word} from {}", name(*from)));
    }
    if let Some(entry) = &def.light {
        add(format!("light if @{entry:04}"));
    }
    if let Some(entry) = &def.on_enter {
        add(format!("on enter @{entry:04}"));
    }
    if let Some((seconds, entry)) = &def.every {
        add(format!("every {seconds} @{entry:04}"));
    }
    for handler in &def.handlers {
        add(format!("on {} [{}] @{:04}", handler.verbs.join(", "), handler.nouns.join(", "), handler.entry));
    }
    for (offset, &op) in def.ops.iter().enumerate() {
        let operands = match op {
            Op::Number(number) => number.to_string(),
            Op::Binary(binary) => format!("{binary:?}"),
            Op::Jump(to) | Op::JumpUnless(to) => format!("@{to:04}"),
            Op::AddText(text) => format!("{:?}", def.texts[usize::from(text)]),
            Op::ThingIn(thing, room) | Op::Move(thing, MoveTarget::Room(room)) => {
                format!("{} {}", name(thing), name(room))
            }
            Op::Move(thing, target) => format!("{} {target:?}", name(thing)),
            Op::Load(index) | Op::Store(index) | Op::Carrying(index) | Op::Near(index) | Op::Held(index) => {
                name(index).into()
            }
            Op::PlayerIn(index) | Op::Visited(index) | Op::Announce(Some(index)) | Op::Go(index) => name(index).into(),
            Op::Reveal(index) | Op::Steal(index) | Op::Wander(index) => name(index).into(),
            Op::Call(index) | Op::After(index) | Op::Cancel(index) => name(index).into(),
            _ => String::new(),
        };
        let mnemonic = format!("{op:?}");
        let mnemonic = mnemonic.split('(').next().unwrap_or_default();
        add(format!("{offset:04}  {mnemonic:<11}{operands}").trim_end().into());
    }
    lines.join("\n")
}
