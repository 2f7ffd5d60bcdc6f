//! A decision as one frame of a video.

use serde_json::Value;
use shiai_gym::{Colour, Frame};

use crate::line::{Answer, Header, Step};

const SIZE: [usize; 2] = [1120, 760];
const PICTURES: usize = 480;
const MARGIN: usize = 16;
const LINE: usize = 19;

const PAGE: Colour = [16, 20, 22];
const TRACK: Colour = [38, 46, 50];
const TEXT: Colour = [232, 236, 236];
const SOFT: Colour = [151, 163, 167];
const ACCENT: Colour = [79, 209, 178];
const EVENT: Colour = [255, 196, 102];

/// Puts a picture in the middle of a box, as large as fits.
fn fit(frame: &mut Frame, picture: &Frame, left: usize, room: usize) {
    let scale =
        f64::min(room as f64 / picture.width() as f64, PICTURES as f64 / picture.height() as f64);
    let [width, height] = [picture.width(), picture.height()].map(|n| (n as f64 * scale) as usize);
    frame.paste(
        &picture.resized(width, height),
        [left + (room - width) / 2, (PICTURES - height) / 2],
    );
}

/// Writes up to `most` lines of `width` pixels, and returns where the next would go.
fn paragraph(
    frame: &mut Frame,
    text: &str,
    [x, y]: [usize; 2],
    [width, most]: [usize; 2],
    colour: Colour,
) -> usize {
    let lines = textwrap::wrap(text, width / Frame::LETTER[0]);
    for (index, line) in lines.iter().take(most).enumerate() {
        frame.write(line, [x, y + index * LINE], colour);
    }
    y + lines.len().min(most) * LINE
}

fn answer(
    frame: &mut Frame,
    question: &str,
    answer: &Answer,
    [x, mut y]: [usize; 2],
    width: usize,
) {
    const BAR: usize = 100;
    frame.write(question, [x, y], SOFT);
    for (action, &chance) in &answer.probabilities {
        y += LINE;
        let colour = if answer.choice.as_ref() == Some(action) { ACCENT } else { SOFT };
        frame.write(&format!("{action:13.13} {:3.0}%", 100.0 * chance), [x, y], colour);
        let corner = [x + 19 * Frame::LETTER[0], y + 3];
        frame.paste(&Frame::filled(BAR, 10, TRACK), corner);
        if chance > 0.005 {
            frame
                .paste(&Frame::filled((BAR as f64 * chance.min(1.0)) as usize, 10, colour), corner);
        }
    }
    paragraph(frame, &answer.criterion, [x, y + LINE + 4], [width, 3], TEXT);
}

/// The screen and the map, above the probabilities, the winning criteria and the state.
pub fn overlay(header: &Header, step: &Step, pictures: &[Option<Frame>; 2]) -> Frame {
    let mut frame = Frame::filled(SIZE[0], SIZE[1], PAGE);
    let [screen, map] = pictures;
    let room = SIZE[0] - map.as_ref().map_or(0, |_| PICTURES);
    screen.iter().for_each(|screen| fit(&mut frame, screen, 0, room));
    map.iter().for_each(|map| fit(&mut frame, map, room, PICTURES));

    let time = step.time.map_or(format!("step {}", step.step), |time| format!("{time:.1} s"));
    let Step { backend, model, latency_ms, cost, total, .. } = step;
    let (agent, late) = (&header.agent, if step.dropped { " (dropped)" } else { "" });
    let status = format!(
        "{agent:.32}  {backend} {model:.32}  {time}  return {total:.1}  {latency_ms:.2} ms{late}  ${cost:.6}"
    );
    let top = PICTURES + MARGIN / 2;
    frame.write(&status, [MARGIN, top], TEXT);
    let events: Vec<&str> = step.outcome.events.iter().map(|event| &*event.text).collect();
    let after = MARGIN + (status.chars().count() + 2) * Frame::LETTER[0];
    frame.write(&events.join("; "), [after, top], EVENT);

    let (top, width) = (top + LINE + MARGIN / 2, 640 / step.answers.len().max(1));
    let room = width.saturating_sub(2 * MARGIN);
    for (index, (question, one)) in step.answers.iter().enumerate() {
        answer(&mut frame, question, one, [MARGIN + index * width, top], room);
    }
    let pair = |(name, value): (&String, &Value)| match value {
        Value::Bool(flag) => format!("{name}={}", if *flag { "yes" } else { "no" }),
        Value::String(word) => format!("{name}={word}"),
        number => format!("{name}={}", number.as_f64().unwrap_or_default()),
    };
    let state = step.state.iter().map(pair).collect::<Vec<_>>().join(" ");
    paragraph(&mut frame, &state, [640, top], [SIZE[0] - 640 - MARGIN, 12], SOFT);
    frame
}
