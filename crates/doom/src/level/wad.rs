//! A WAD file's directory, and the lumps of its maps.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

const MAX_LUMPS: usize = 1 << 20;
const MAX_LUMP_BYTES: usize = 4 << 20;
const MAP_LUMPS: [&str; 11] = [
    "THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS", "SSECTORS", "NODES", "SECTORS", "REJECT",
    "BLOCKMAP", "BEHAVIOR",
];

/// Why a level cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum BadWad {
    /// The file cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is something else.
    #[error("not a WAD file: it does not begin with IWAD or PWAD (unpack a zip or pk3 first)")]
    NotWad,
    /// The file is cut short, or its parts disagree.
    #[error("damaged: {0}")]
    Damaged(String),
    /// The file has no map of that name.
    #[error("no map {name}; it has {}", if maps.is_empty() { "none".into() } else { maps.join(" ") })]
    NoMap {
        /// What was asked for.
        name: String,
        /// The maps that it has.
        maps: Vec<String>,
    },
    /// The map is sound, but not one that shiai plays.
    #[error("{0}")]
    Unsupported(String),
}

struct Lump {
    name: String,
    start: u64,
    size: usize,
}

/// An open WAD file.
pub struct Wad<R = File> {
    source: R,
    lumps: Vec<Lump>,
    whole_game: bool,
}

impl Wad {
    /// Opens the file and reads its directory.
    pub fn open(path: &Path) -> Result<Self, BadWad> {
        Self::new(File::open(path)?)
    }
}

impl<R: Read + Seek> Wad<R> {
    /// Reads the directory, and checks that every lump lies inside the file.
    pub fn new(mut source: R) -> Result<Self, BadWad> {
        let mut header = Vec::new();
        source.by_ref().take(12).read_to_end(&mut header)?;
        if header.len() < 12 || !matches!(&header[..4], b"IWAD" | b"PWAD") {
            return Err(BadWad::NotWad);
        }
        let length = source.seek(SeekFrom::End(0))?;
        let (count, start) = (long(&header[4..]) as usize, u64::from(long(&header[8..])));
        if count > MAX_LUMPS || start + 16 * count as u64 > length {
            return Err(BadWad::Damaged("its directory lies past the end of the file".into()));
        }
        let mut lumps = Vec::new();
        for entry in read(&mut source, start, 16 * count)?.chunks(16) {
            let name = entry[8..].split(|&byte| byte == 0).next().unwrap_or_default();
            let name = name.to_ascii_uppercase().escape_ascii().to_string();
            let (start, size) = (u64::from(long(entry)), long(&entry[4..]) as usize);
            if size > 0 && start + size as u64 > length {
                return Err(BadWad::Damaged(format!("{name} lies past the end of the file")));
            }
            lumps.push(Lump { name, start, size });
        }
        Ok(Self { source, lumps, whole_game: header[0] == b'I' })
    }

    /// Whether it is a whole game (an IWAD), and not an addition to one.
    pub fn is_whole_game(&self) -> bool {
        self.whole_game
    }

    /// The names of its maps, in order.
    pub fn maps(&self) -> Vec<String> {
        self.markers().map(|at| self.lumps[at].name.clone()).collect()
    }

    fn markers(&self) -> impl Iterator<Item = usize> {
        (1..self.lumps.len())
            .filter(|&at| matches!(self.lumps[at].name.as_str(), "THINGS" | "TEXTMAP"))
            .map(|at| at - 1)
            // A map's name goes into a command for the engine's console.
            .filter(|&at| {
                self.lumps[at].name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
            })
    }

    /// One lump of a map, as records of `WORDS` 16-bit words.
    pub(super) fn records<const WORDS: usize>(
        &mut self,
        map: &str,
        name: &str,
    ) -> Result<Vec<[u16; WORDS]>, BadWad> {
        // The engine takes the last of several lumps that have one name.
        let marker = self.markers().filter(|&at| self.lumps[at].name == map).last();
        let marker = marker.ok_or_else(|| BadWad::NoMap { name: map.into(), maps: self.maps() })?;
        let following = &self.lumps[marker + 1..];
        let mut parts = following.iter().take_while(|lump| MAP_LUMPS.contains(&lump.name.as_str()));
        let foreign = |format| {
            let message = format!("{map} is in {format} format; only DOOM and Boom maps are read");
            Err(BadWad::Unsupported(message))
        };
        if following[0].name == "TEXTMAP" {
            return foreign("UDMF");
        }
        if parts.clone().any(|lump| lump.name == "BEHAVIOR") {
            return foreign("Hexen");
        }
        let lump = parts.find(|lump| lump.name == name);
        let lump = lump.ok_or_else(|| BadWad::Damaged(format!("{map} has no {name}")))?;
        if lump.size > MAX_LUMP_BYTES {
            return Err(BadWad::Unsupported(format!("{name} of {map} is larger than 4 MiB")));
        }
        if lump.size % (2 * WORDS) != 0 {
            return Err(BadWad::Damaged(format!("{name} of {map} ends inside a record")));
        }
        let bytes = read(&mut self.source, lump.start, lump.size)?;
        let record = |bytes: &[u8]| {
            std::array::from_fn(|at| u16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]]))
        };
        Ok(bytes.chunks(2 * WORDS).map(record).collect())
    }
}

fn long(bytes: &[u8]) -> u32 {
    u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])
}

fn read(source: &mut (impl Read + Seek), start: u64, size: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; size];
    source.seek(SeekFrom::Start(start))?;
    source.read_exact(&mut bytes)?;
    Ok(bytes)
}
