//! Files, folders, archives and limits.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use shiai_logs::{Compression, LogError, MAX_BYTES, decode, find_logs, parse, read, verify};
use shiai_riichi::Rules;

use crate::games::play;

fn compressed(how: Compression, bytes: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    how.write(&mut out, |out| out.write_all(bytes)).unwrap();
    out
}

#[test]
fn the_content_decides_not_the_name() {
    let (played, folder) = (play(Rules::default(), 1), tempfile::tempdir().unwrap());
    let text = played.text();
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files = [
        ("a.xml", text.clone().into_bytes()),
        ("b.json", compressed(Compression::Gzip, text.as_bytes())),
        ("c.gz", compressed(Compression::Zstd, text.as_bytes())),
        ("d", format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes()),
        ("e.txt", utf16),
        ("notes.md", b"# no log".to_vec()),
        (".hidden.json", b"{".to_vec()),
    ];
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let mut archive = zip::ZipWriter::new(fs::File::create(folder.path().join("f.dat")).unwrap());
    for (name, bytes) in files.iter().chain([&("__MACOSX/a.xml", vec![0])]) {
        archive.start_file(format!("in/{name}"), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap();

    let records = read(folder.path()).unwrap();
    assert_eq!(records.len(), 10);
    assert!(records.iter().all(|record| verify(record).unwrap() == played.events));
    assert!(
        find_logs(folder.path()).any(|source| source.path == folder.path().join("f.dat/in/c.gz"))
    );
}

#[test]
fn each_broken_file_has_its_own_error() {
    let folder = tempfile::tempdir().unwrap();
    let text = play(Rules::default(), 1).text();
    let gzip = compressed(Compression::Gzip, text.as_bytes());
    let files: [(&str, &[u8], &str); 6] = [
        ("a.json", b"", "the file is empty"),
        ("b.json", b"{\"name\": \"shiai\"}", "this is not a log"),
        ("c.gz", &gzip[..gzip.len() / 2], ""),
        ("d.zip", b"PK\x03\x04 and no more", "Zip archive"),
        ("e.xml", b"<mjloggm><GO type=\"169\"/><T5/", "event 3"),
        ("f.json", b"{\"log\": [[1, 2]]}", "a round has 2 parts, not 17"),
    ];
    files.iter().for_each(|(name, bytes, _)| fs::write(folder.path().join(name), bytes).unwrap());
    fs::write(folder.path().join("g.jsonl"), &text).unwrap();
    let outcomes: Vec<_> =
        find_logs(folder.path()).flat_map(|source| source.games(&[]).collect::<Vec<_>>()).collect();
    for ((name, _, why), outcome) in files.iter().zip(&outcomes) {
        let error = outcome.as_ref().expect_err(name).to_string();
        assert!(error.contains(why), "{name}: {error}");
    }
    assert!(outcomes.len() == 7 && outcomes[6].is_ok());
    assert!(
        matches!(read(Path::new("no/such/log")), Err(LogError::Io(error)) if error.kind() == io::ErrorKind::NotFound)
    );
}

#[test]
fn size_and_nesting_are_limited() {
    let bomb = compressed(Compression::Zstd, &vec![b' '; MAX_BYTES as usize + 1]);
    assert!(matches!(decode(&bomb[..]), Err(LogError::TooLarge)));
    let deep = "[".repeat(1 << 20);
    for start in [
        "",
        "{\"type\":\"start_game\",\"seed\":",
        "{\"type\":\"tsumo\",\"x\":",
        "{\"log\":",
        "{\"data\":",
    ] {
        let outcome = parse(&format!("{start}{deep}")).and_then(|records| verify(&records[0]));
        assert!(outcome.is_err(), "{start}");
    }
}
