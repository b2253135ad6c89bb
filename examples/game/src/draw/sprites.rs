//! Pictures as text, one letter for each pixel. All face right.

use lanternwood::geometry::Vec2;

use super::canvas::{Canvas, snap};
use super::palette::{CREAM, Colour, FLAME, GOLD, MIST, NIGHT, RED, SLATE, rgb};

/// Rows from the top, with white space between them.
pub type Sprite = &'static str;

pub const HOOD: Sprite = "
    ...rrrr...
    ..rrrrrrr.
    .rrrrrrrrr
    drrrkkkkkr
    drrkkwkkwk
    .drkkwkkwk
    ..drrkkkk.
    ..gggggg..";
pub const STANDING: Sprite = "
    ..drrrrr..
    .ddrrrrrr.
    .ddrrrrrr.
    .dddrrrrr.
    ...m..m...
    ...ww.ww..";
pub const STRIDING: Sprite = "
    .ddrrrrr..
    dddrrrrrr.
    ddrrrrrrr.
    ..ddrrrr..
    .wm....m..
    .w.....ww.";
pub const PASSING: Sprite = "
    ..drrrrr..
    .ddrrrrr..
    dddrrrrr..
    .dddrrrr..
    ...wmm....
    .....ww...";
pub const FLOATING: Sprite = "
    dddrrrrrrr
    ddrrrrrrrr
    .ddrrrrrr.
    ...m..m...
    ..w....w..
    ..........";
pub const CLINGING: Sprite = "
    w.drrrrr..
    .ddrrrrrr.
    .ddrrrrr..
    .mddrrr...
    w..m......
    .ww.......";

pub const BEETLE: [Sprite; 2] = [
    "
    ...............w
    ...vvvvv......ww
    .vvllllvvv...ww.
    vvllvvvvvvp.ww..
    vvlvvvvvvvpsss..
    vvvvvvvvvppsgss.
    pvvvvvvppppssss.
    .pppppppppsss...
    ..m...m...m.....
    .m...m...m......",
    "
    ...............w
    ...vvvvv......ww
    .vvllllvvv...ww.
    vvllvvvvvvp.ww..
    vvlvvvvvvvpsss..
    vvvvvvvvvppsgss.
    pvvvvvvppppssss.
    .pppppppppsss...
    ..m...m...m.....
    ...m...m...m....",
];
pub const BAT: [Sprite; 2] = [
    "
    l...............l
    vl....v...v....lv
    vvll..vvvvv..llvv
    pvvvl.vgvgv.lvvvp
    .ppvvvvvvvvvvvpp.
    .p.pppvwvwvppp.p.
    .......ppp.......
    .................
    .................",
    "
    .................
    ......v...v......
    ......vvvvv......
    ....llvgvgvll....
    ..llvvvvvvvvvll..
    .lvvvpvwvwvpvvvl.
    lvvpp..ppp..ppvvl
    vpp...........ppv
    p...............p",
];

pub const TOAD: Sprite = "
    ...................tttt...tttt..
    ..................tuuuut.tuuuut.
    ..................tggggt.tggggt.
    ............ttttttugkkgutugkkgt.
    .........tttuuuuuutggggtttggggt.
    .......ttuuuuctuutttttttttttttt.
    ......tuuuttttttttttttttttttttut
    .....tuutctttttcttttttttttttnttt
    ....tuutttttttttttttttttttttttt.
    ...tuutttttctttttttnnnnnnnnnnnnn
    ...tuttcttttttttttnccccccccccccn
    ..ttttttttttttttttccccccccccccc.
    ..ntttuuuutttttttccccccccccccc..
    .nnttuttttuttttttccccccccccccc..
    .nntutttttttntttccccccccccccc...
    .nnttttcttttnttcccccccccccccc...
    .nntttttttttnnnccccccccccccc....";
pub const TOAD_SITTING: Sprite = "
    .nnnttttttttnnnnccttcccccttn....
    ..nnntttttnnnnnnnnttnccnnttn....
    ...nnnnnnnnn......tt.....tt.....
    ..nttttttttttt....ttt....ttt....
    .nnnnnnnnnununu..tututu.tututu..";
pub const TOAD_LEAPING: Sprite = "
    .nnnttttttnnnnnnccttcccccttn....
    .nttttnnnn..nnnnnnnttccnnnttt...
    nttnn...............ttt.....ttu.
    ttn...................uu......u.
    uu..............................";

pub const LANTERN: Sprite = "
    ....m....
    ...msm...
    .mmsssss.
    msssssssk
    .sfffffs.
    .sffgffs.
    .sfgwgfs.
    .sfgwgfs.
    .sffgffs.
    .mssssss.
    ...msk...";
pub const HEART: Sprite = "
    .rr.rr.
    rwrrrrr
    rrrrrrd
    .rrrrd.
    ..rrd..
    ...d...";

pub fn ink(letter: u8) -> Colour {
    match letter {
        b'r' => RED,
        b'd' => rgb(0xa02850),
        b'w' => CREAM,
        b'g' => GOLD,
        b'f' => FLAME,
        b'm' => MIST,
        b's' => SLATE,
        b'l' => rgb(0xd8b0ff),
        b'v' => rgb(0x9a66e8),
        b'p' => rgb(0x5e3aa8),
        b'u' => rgb(0x9ccc58),
        b't' => rgb(0x5a9444),
        b'n' => rgb(0x2c5638),
        b'c' => rgb(0xe0cc8a),
        _ => NIGHT,
    }
}

/// Draws a sprite standing on `foot`. A negative part of `flip` mirrors it along that axis.
pub fn draw(canvas: &mut Canvas, sprite: Sprite, foot: Vec2, flip: Vec2, opacity: f32, ink: impl Fn(u8) -> Colour) {
    let (middle, bottom) = snap(foot);
    let height = sprite.split_whitespace().count() as i32;
    for (row, letters) in (0..).zip(sprite.split_whitespace()) {
        let width = letters.len() as i32;
        let y = if flip.y < 0.0 { height - 1 - row } else { row };
        for (column, letter) in (0..).zip(letters.bytes()).filter(|&(_, letter)| letter != b'.') {
            let x = if flip.x < 0.0 { width - 1 - column } else { column };
            canvas.blend(middle - width / 2 + x, bottom - height + y, ink(letter), opacity);
        }
    }
}

pub fn draw_upright(canvas: &mut Canvas, sprite: Sprite, foot: Vec2, ink: impl Fn(u8) -> Colour) {
    draw(canvas, sprite, foot, Vec2::new(1.0, 1.0), 1.0, ink);
}
