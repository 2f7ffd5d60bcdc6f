//! The yaku, with their names and values.

use std::fmt;

macro_rules! yaku {
    ($($id:literal $tenhou:literal $variant:ident $closed:literal $open:literal $name:literal $japanese:literal $english:literal,)*) => {
        /// A scoring pattern. The four sorts of dora are listed too, though they cannot win alone.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Yaku {
            $(#[doc = concat!($english, " (", $japanese, ").")] $variant = $id,)*
        }

        impl Yaku {
            /// Every yaku, by rising id.
            pub const ALL: &[Yaku] = &[$(Yaku::$variant),*];

            /// The yaku with this [`id`](Self::id).
            pub const fn from_id(id: u8) -> Option<Yaku> {
                match id { $($id => Some(Yaku::$variant),)* _ => None }
            }

            /// Its number in Tenhou's logs. There a wind adds 0 to 3 for east to north, and kita
            /// count as dora.
            pub const fn tenhou_id(self) -> u8 {
                match self { $(Yaku::$variant => $tenhou,)* }
            }

            /// The name that logs use: the Japanese one in lower-case letters.
            pub const fn name(self) -> &'static str {
                match self { $(Yaku::$variant => $name,)* }
            }

            /// The name in Japanese script.
            pub const fn japanese(self) -> &'static str {
                match self { $(Yaku::$variant => $japanese,)* }
            }

            /// The name in English.
            pub const fn english(self) -> &'static str {
                match self { $(Yaku::$variant => $english,)* }
            }

            /// Its han in a closed or an open hand: 0 if it needs a closed one, 13 for a yakuman,
            /// and 1 for each dora.
            #[inline]
            pub const fn han(self, open: bool) -> u8 {
                match self { $(Yaku::$variant => if open { $open } else { $closed },)* }
            }
        }
    };
}

// Id, Tenhou's id, variant, han when closed and when open, and the three names.
yaku! {
    1 0 MenzenTsumo 1 0 "menzen_tsumo" "門前清自摸和" "Fully concealed hand",
    2 1 Riichi 1 0 "riichi" "立直" "Riichi",
    3 3 Chankan 1 1 "chankan" "槍槓" "Robbing a kan",
    4 4 Rinshan 1 1 "rinshan" "嶺上開花" "After a kan",
    5 5 Haitei 1 1 "haitei" "海底摸月" "Last draw",
    6 6 Houtei 1 1 "houtei" "河底撈魚" "Last discard",
    7 18 Haku 1 1 "haku" "役牌 白" "White dragon",
    8 19 Hatsu 1 1 "hatsu" "役牌 發" "Green dragon",
    9 20 Chun 1 1 "chun" "役牌 中" "Red dragon",
    10 10 SeatWind 1 1 "seat_wind" "自風牌" "Seat wind",
    11 14 RoundWind 1 1 "round_wind" "場風牌" "Round wind",
    12 8 Tanyao 1 1 "tanyao" "断幺九" "All simples",
    13 9 Iipeikou 1 0 "iipeikou" "一盃口" "Twin runs",
    14 7 Pinfu 1 0 "pinfu" "平和" "Pinfu",
    15 23 Chanta 2 1 "chanta" "混全帯幺九" "Half outside hand",
    16 24 Ittsu 2 1 "ittsu" "一気通貫" "Pure straight",
    17 25 Sanshoku 2 1 "sanshoku" "三色同順" "Mixed triple run",
    18 21 DoubleRiichi 2 0 "double_riichi" "ダブル立直" "Double riichi",
    19 26 SanshokuDoukou 2 2 "sanshoku_doukou" "三色同刻" "Mixed triple triplet",
    20 27 Sankantsu 2 2 "sankantsu" "三槓子" "Three kans",
    21 28 Toitoi 2 2 "toitoi" "対々和" "All triplets",
    22 29 Sanankou 2 2 "sanankou" "三暗刻" "Three concealed triplets",
    23 30 Shousangen 2 2 "shousangen" "小三元" "Little three dragons",
    24 31 Honroutou 2 2 "honroutou" "混老頭" "All terminals and honours",
    25 22 Chiitoitsu 2 0 "chiitoitsu" "七対子" "Seven pairs",
    26 33 Junchan 3 2 "junchan" "純全帯幺九" "Full outside hand",
    27 34 Honitsu 3 2 "honitsu" "混一色" "Half flush",
    28 32 Ryanpeikou 3 0 "ryanpeikou" "二盃口" "Double twin runs",
    29 35 Chinitsu 6 5 "chinitsu" "清一色" "Full flush",
    30 2 Ippatsu 1 0 "ippatsu" "一発" "Ippatsu",
    31 52 Dora 1 1 "dora" "ドラ" "Dora",
    32 54 RedFive 1 1 "aka_dora" "赤ドラ" "Red five",
    33 53 UraDora 1 0 "ura_dora" "裏ドラ" "Ura dora",
    34 52 Kita 1 1 "kita" "抜きドラ" "Kita",
    35 37 Tenhou 13 0 "tenhou" "天和" "Blessing of heaven",
    36 38 Chiihou 13 0 "chiihou" "地和" "Blessing of earth",
    37 39 Daisangen 13 13 "daisangen" "大三元" "Big three dragons",
    38 40 Suuankou 13 0 "suuankou" "四暗刻" "Four concealed triplets",
    39 42 Tsuuiisou 13 13 "tsuuiisou" "字一色" "All honours",
    40 43 Ryuuiisou 13 13 "ryuuiisou" "緑一色" "All green",
    41 44 Chinroutou 13 13 "chinroutou" "清老頭" "All terminals",
    42 47 Kokushi 13 0 "kokushi" "国士無双" "Thirteen orphans",
    43 50 Shousuushii 13 13 "shousuushii" "小四喜" "Little four winds",
    44 51 Suukantsu 13 13 "suukantsu" "四槓子" "Four kans",
    45 45 Chuuren 13 0 "chuuren" "九蓮宝燈" "Nine gates",
    47 46 JunseiChuuren 13 0 "junsei_chuuren" "純正九蓮宝燈" "Nine gates, nine-sided wait",
    48 41 SuuankouTanki 13 0 "suuankou_tanki" "四暗刻単騎" "Four concealed triplets, pair wait",
    49 48 Kokushi13 13 0 "kokushi_13" "国士無双十三面待ち" "Thirteen orphans, thirteen-sided wait",
    50 49 Daisuushii 13 13 "daisuushii" "大四喜" "Big four winds",
}

impl Yaku {
    /// The yaku's number, the same as in Mahjong Soul and RiichiEnv.
    #[inline]
    pub const fn id(self) -> u8 {
        self as u8
    }

    /// Whether it is a yakuman.
    pub const fn is_yakuman(self) -> bool {
        self.han(false) == 13
    }
}

impl fmt::Display for Yaku {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Yaku found so far, and the sum of their han.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Tally {
    bits: u64,
    pub han: u8,
    pub open: bool,
}

impl Tally {
    #[inline]
    pub fn new(open: bool) -> Tally {
        Tally { bits: 0, han: 0, open }
    }

    /// Counts `yaku` if its pattern is `found` and an open hand may have it.
    #[inline(always)]
    pub fn add(&mut self, yaku: Yaku, found: bool) {
        let han = yaku.han(self.open) * u8::from(found);
        self.bits |= u64::from(han > 0) << yaku.id();
        self.han += han;
    }

    #[inline]
    pub fn yaku(self) -> impl Iterator<Item = Yaku> {
        let rests =
            std::iter::successors(Some(self.bits), |bits| Some(bits & bits.wrapping_sub(1)));
        rests.map_while(|bits| Yaku::from_id(bits.trailing_zeros() as u8))
    }

    #[inline]
    pub fn contains(&self, yaku: Yaku) -> bool {
        self.bits >> yaku.id() & 1 != 0
    }
}
