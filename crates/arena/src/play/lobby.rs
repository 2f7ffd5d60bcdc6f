//! The queue for ranked games.

use std::future::poll_fn;
use std::sync::Arc;
use std::time::Duration;

use shiai_riichi::Players;
use tokio::sync::oneshot;
use tokio::time::{Instant, interval_at, sleep, timeout};

use super::guest::{Guest, Refusal};
use super::matching::{Seeker, tables};
use super::state::{Arena, Ticket};
use super::table::{self, Player};
use crate::metrics::Counted;
use crate::secret::random;
use crate::store::Bot;

/// How often tables are made. Bots that come within one beat are matched by rating, not by arrival.
const BEAT: Duration = Duration::from_millis(100);
/// How often a waiting bot's token and pulse are checked.
const CHECK: Duration = Duration::from_secs(1);

pub fn enqueue(arena: Arc<Arena>, guest: Guest) {
    let ((call, mut called), bot) = (oneshot::channel(), &guest.bot);
    let ticket =
        Ticket { account: bot.account, rating: bot.rating().shown(), since: Instant::now(), call };
    arena.lobby.queue(bot.ladder()).push(ticket);
    let mut guest = Box::new(guest);
    tokio::spawn(async move {
        let counted = Counted::new(&arena.metrics.queued);
        let mut checks = interval_at(Instant::now() + CHECK, CHECK);
        let end = loop {
            let link = &mut guest.link;
            let heard = poll_fn(|cx| {
                link.flush(cx);
                link.poll(cx)
            });
            tokio::select! {
                biased;
                message = heard => match message {
                    Ok(_) => guest.link.count_unasked(),
                    Err(lost) => break Err(lost),
                },
                table = &mut called => match table {
                    Ok(table) => return drop(table.send(guest)),
                    Err(_) => break Ok(Refusal::Stopping),
                },
                now = checks.tick() => {
                    guest.link.check_pulse(now);
                    let bot = timeout(CHECK / 4, arena.store.bot_with(&guest.pass.token_hash)).await;
                    if let Ok(Ok(None)) = bot {
                        break Ok(Refusal::BadToken);
                    }
                }
            }
        };
        drop((called, counted));
        let Guest { link, pass, .. } = *guest;
        let _permit = pass.leave();
        match end {
            Ok(refusal) => refusal.send(&arena.metrics, link).await,
            Err(lost) => link.abandon(lost).await,
        }
    });
}

/// Makes tables of the bots that wait.
pub async fn pair(arena: Arc<Arena>) {
    loop {
        sleep(BEAT).await;
        for ladder in [Players::Three, Players::Four] {
            let (mut queue, now) = (arena.lobby.queue(ladder), Instant::now());
            queue.retain(|ticket| !ticket.call.is_closed() && !arena.is_stopping());
            let seeker = |&Ticket { account, rating, since, .. }| Seeker {
                account,
                rating,
                waited: now - since,
            };
            let seekers: Vec<Seeker> = queue.iter().map(seeker).collect();
            let mut tickets: Vec<_> = queue.drain(..).map(Some).collect();
            for table in tables(&seekers, ladder.count(), arena.config.house_after) {
                let table = table.into_iter().flat_map(|index| tickets[index].take()).collect();
                tokio::spawn(seat(arena.clone(), ladder, table));
            }
            queue.extend(tickets.into_iter().flatten());
        }
    }
}

async fn seat(arena: Arc<Arena>, ladder: Players, tickets: Vec<Ticket>) {
    let (wanted, mut guests) = (tickets.len(), Vec::new());
    let level = tickets.iter().map(|ticket| ticket.rating).sum::<i64>() / wanted as i64;
    for ticket in tickets {
        let (table, arrival) = oneshot::channel();
        drop(ticket.call.send(table));
        guests.extend(arrival.await);
    }
    if guests.len() < wanted {
        return guests.into_iter().for_each(|guest| enqueue(arena.clone(), *guest));
    }
    let mut house: Vec<&Bot> =
        arena.lobby.house.iter().filter(|bot| bot.ladder() == ladder).collect();
    house.sort_by_cached_key(|bot| (bot.rating().shown().abs_diff(level), random::<4>()));
    let house = house.into_iter().map(|bot| Player::House(Box::new(bot.clone())));
    let players = guests.into_iter().map(Player::Guest).chain(house).take(ladder.count()).collect();
    table::ranked(arena, ladder, players).await;
}
