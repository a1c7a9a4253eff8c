//! A player that is steered from outside the protocol, with the whole world in view.

use crate::games::zappy::command::Command;
use crate::games::zappy::loopback::LoopbackMatch;
use crate::games::zappy::rules::{Facing, Place, RESOURCES, STONES, Stock};
use crate::games::zappy::viewer::WorldView;
use crate::serve::ClientId;

/// The person's leader, or a raider. It takes no part in rituals.
pub(super) struct Puppet {
    client: ClientId,
    pub number: u64,
    unanswered: usize,
    /// It does nothing before this time.
    pub rests_until: u64,
}

impl Puppet {
    /// `None` if the team has no egg.
    pub fn hatch(game: &mut LoopbackMatch, team: &str) -> Option<Self> {
        let client = game.connect();
        game.send(client, team.as_bytes());
        let Some(number) = game.server.player_number(client) else {
            game.disconnect(client);
            return None;
        };
        game.server.make_bystander(client);
        Some(Self { client, number, unanswered: 0, rests_until: 0 })
    }

    /// Reads its replies, and says whether it is free to act.
    pub fn is_free(&mut self, game: &mut LoopbackMatch) -> bool {
        let replies = game.take_replies(self.client);
        let answers = replies.split(|&byte| byte == b'\n').filter(|line| matches!(*line, b"ok" | b"ko")).count();
        self.unanswered = self.unanswered.saturating_sub(answers);
        self.unanswered == 0 && game.server.units() >= self.rests_until
    }

    pub fn send(&mut self, game: &mut LoopbackMatch, command: Command) {
        let mut line = Vec::new();
        command.encode(&mut line);
        game.send(self.client, &line);
        self.unanswered += 1;
    }

    pub fn put(&self, game: &mut LoopbackMatch, (x, y): Place, facing: Facing) {
        game.console(format_args!("teleport {} {x} {y} {facing:?}", self.number));
    }

    /// Steps at once, with no time for turning, and then rests for `units`.
    pub fn step(&mut self, game: &mut LoopbackMatch, world: &WorldView, way: Facing, units: u64) {
        if let Some((torus, player)) = world.torus.zip(world.players.get(&self.number)) {
            self.put(game, torus.wrap(way.reach(player.place, 1, 0)), way);
            self.rests_until = game.server.units() + units;
        }
    }

    pub fn set_carried(&self, game: &mut LoopbackMatch, kind: usize, count: u32) {
        game.console(format_args!("give {} {} {count}", self.number, RESOURCES[kind]));
    }

    /// Lets its stones fall where it stands, all at once.
    pub fn drop_stones(&self, game: &mut LoopbackMatch, world: &WorldView) {
        let Some(player) = world.players.get(&self.number) else { return };
        let there = world.stock_at(player.place);
        for kind in STONES.filter(|&kind| player.stock[kind] > 0) {
            set_on_tile(game, player.place, kind, there[kind] + player.stock[kind]);
            self.set_carried(game, kind, 0);
        }
    }
}

pub(super) fn set_on_tile(game: &mut LoopbackMatch, (x, y): Place, kind: usize, count: u32) {
    game.console(format_args!("tile {x} {y} {} {count}", RESOURCES[kind]));
}

pub fn stones_in(stock: &Stock) -> u32 {
    stock[STONES].iter().sum()
}
