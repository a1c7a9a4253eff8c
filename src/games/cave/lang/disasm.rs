//! Showing a definition as the machine sees it.

use super::{Def, Entry, Kind, Op, Ref, Target};

pub fn disassemble(author: &str, def: &Def) -> String {
    let name = |want: Ref| def.wants[usize::from(want)].name.as_str();
    let when = |entry: Option<Entry>| entry.map_or(String::new(), |entry| format!(" if @{entry:04}"));
    let mut lines = vec![format!("{} {author}.{}", def.kind.keyword(), def.name)];
    let mut add = |line: String| lines.push(format!("  {line}"));
    match def.kind {
        Kind::Variable | Kind::Personal => add(format!("starts at {}", def.value)),
        Kind::Action | Kind::Removed => {}
        Kind::Room => add(format!("title {:?}", def.title)),
        _ => add(format!("title {:?}, value {}, words {}", def.title, def.value, def.nouns.join(" "))),
    }
    let Def { dark, open, lockers, fixed, scenery, generic, .. } = *def;
    let flags = [dark, open, lockers, fixed, scenery, generic].into_iter();
    let flags = flags.zip(["dark", "open", "lockers", "fixed", "scenery", "generic"]);
    flags.filter(|&(set, _)| set).for_each(|(_, word)| add(word.into()));
    def.home.iter().for_each(|&home| add(format!("in {}", name(home))));
    def.prose.iter().for_each(|(text, entry)| add(format!("text {text:?}{}", when(*entry))));
    def.exits.iter().for_each(|exit| add(format!("exit {} to {}{}", exit.word, name(exit.to), when(exit.condition))));
    def.entrances.iter().for_each(|(word, from)| add(format!("entrance {word} from {}", name(*from))));
    def.light.iter().for_each(|entry| add(format!("light if @{entry:04}")));
    def.on_enter.iter().for_each(|entry| add(format!("on enter @{entry:04}")));
    def.every.iter().for_each(|(seconds, entry)| add(format!("every {seconds} @{entry:04}")));
    for handler in &def.handlers {
        add(format!("on {} [{}] @{:04}", handler.verbs.join(", "), handler.nouns.join(", "), handler.entry));
    }
    for (index, &op) in def.ops.iter().enumerate() {
        let operands = match op {
            Op::Number(number) => number.to_string(),
            Op::Binary(binary) => format!("{binary:?}"),
            Op::Jump(to) | Op::JumpUnless(to) => format!("@{to:04}"),
            Op::AddText(text) => format!("{:?}", def.texts[usize::from(text)]),
            Op::ThingIn(thing, room) | Op::Move(thing, Target::Room(room)) => format!("{} {}", name(thing), name(room)),
            Op::Move(thing, target) => format!("{} {target:?}", name(thing)),
            Op::Load(want) | Op::Store(want) | Op::Carrying(want) | Op::Near(want) | Op::Held(want) => {
                name(want).into()
            }
            Op::PlayerIn(want) | Op::Visited(want) | Op::Announce(Some(want)) | Op::Go(want) => name(want).into(),
            Op::Reveal(want) | Op::Steal(want) | Op::Wander(want) => name(want).into(),
            Op::Call(want) | Op::After(want) | Op::Cancel(want) => name(want).into(),
            _ => String::new(),
        };
        let mnemonic = format!("{op:?}");
        let mnemonic = mnemonic.split('(').next().unwrap_or_default();
        add(format!("{index:04}  {mnemonic:<11}{operands}").trim_end().into());
    }
    lines.join("\n")
}
