//! Paints marks on a plotters backend, in device pixels.

use plotters_backend::text_anchor::{HPos, Pos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontFamily,
    FontStyle,
};

use crate::sim::overlay::Tone;

pub(super) const FONT_SIZE: f64 = 11.5;

pub enum Mark {
    Box { from: (f64, f64), to: (f64, f64), ink: Ink, alpha: f64 },
    Area { points: Vec<(f64, f64)>, ink: Ink, alpha: f64 },
    Line { points: Vec<(f64, f64)>, ink: Ink, width: f64 },
    Text { at: (f64, f64), text: String, ink: Ink, style: Text },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Text {
    Left,
    Centre,
    Right,
    Bold,
}

#[derive(Clone, Copy)]
pub enum Ink {
    Paper,
    Text,
    Muted,
    Grid,
    Curve,
    Accent,
    Out,
    In,
    Bad,
    Tone(Tone),
}

/// The same colours as the style sheet's.
#[derive(Clone, Copy, PartialEq)]
pub enum Palette {
    Light,
    Dark,
}

impl Palette {
    fn colour(self, ink: Ink, alpha: f64) -> BackendColor {
        let [_, red, green, blue] = self.rgb(ink).to_be_bytes();
        BackendColor { alpha, rgb: (red, green, blue) }
    }

    pub(super) fn rgb(self, ink: Ink) -> u32 {
        const SERIES: [(u32, u32); 5] = [
            (0x8b6ad6, 0xa78bfa),
            (0xd19a12, 0xe6b84a),
            (0x1597b0, 0x4cc3d9),
            (0xd1569a, 0xf08bc0),
            (0x6c9a2a, 0x9bc75a),
        ];
        let (light, dark) = match ink {
            Ink::Paper => (0xffffff, 0x14181f),
            Ink::Text => (0x1a2130, 0xe6e9ef),
            Ink::Muted | Ink::Tone(Tone::Absent) => (0x5b6578, 0x9aa5b8),
            Ink::Grid => (0xe6e9ef, 0x2a313d),
            Ink::Tone(Tone::Quiet) => (0xdfe4ec, 0x323a48),
            Ink::Curve => (0x39445a, 0xc3cad6),
            Ink::Accent => (0x2456d6, 0x7aa2ff),
            Ink::Out | Ink::Tone(Tone::Out) => (0xb4400a, 0xf59a62),
            Ink::In | Ink::Tone(Tone::In) => (0x067a5c, 0x4cc9a4),
            Ink::Bad => (0xb91c1c, 0xff8080),
            Ink::Tone(Tone::Series(index)) => SERIES[index % SERIES.len()],
        };
        if self == Self::Dark { dark } else { light }
    }
}

pub fn paint<B: DrawingBackend>(
    marks: &[Mark],
    backend: &mut B,
    palette: Palette,
    ratio: f64,
) -> Result<(), DrawingErrorKind<B::ErrorType>> {
    let pixel =
        |(x, y): &(f64, f64)| -> BackendCoord { ((x * ratio).round() as i32, (y * ratio).round() as i32) };
    let (width, height) = backend.get_size();
    backend.draw_rect((0, 0), (width as i32, height as i32), &palette.colour(Ink::Paper, 1.0), true)?;
    for mark in marks {
        match mark {
            Mark::Box { from, to, ink, alpha } => {
                backend.draw_rect(pixel(from), pixel(to), &palette.colour(*ink, *alpha), true)?
            }
            Mark::Area { points, ink, alpha } => {
                backend.fill_polygon(points.iter().map(pixel), &palette.colour(*ink, *alpha))?
            }
            Mark::Line { points, ink, width } => {
                backend.draw_path(
                    points.iter().map(pixel),
                    &Stroke(palette.colour(*ink, 1.0), (width * ratio).round() as u32),
                )?;
            }
            Mark::Text { at, text, ink, style } => {
                backend.draw_text(
                    text,
                    &Font { colour: palette.colour(*ink, 1.0), style: *style, size: FONT_SIZE * ratio },
                    pixel(at),
                )?;
            }
        }
    }
    backend.present()
}

struct Stroke(BackendColor, u32);

impl BackendStyle for Stroke {
    fn color(&self) -> BackendColor {
        self.0
    }

    fn stroke_width(&self) -> u32 {
        self.1
    }
}

/// For backends that set text themselves, as the canvas does.
struct Font {
    colour: BackendColor,
    style: Text,
    size: f64,
}

impl BackendTextStyle for Font {
    type FontError = std::fmt::Error;

    fn color(&self) -> BackendColor {
        self.colour
    }

    fn size(&self) -> f64 {
        self.size
    }

    fn style(&self) -> FontStyle {
        if self.style == Text::Bold { FontStyle::Bold } else { FontStyle::Normal }
    }

    fn anchor(&self) -> Pos {
        let across = match self.style {
            Text::Left | Text::Bold => HPos::Left,
            Text::Centre => HPos::Center,
            Text::Right => HPos::Right,
        };
        Pos::new(across, VPos::Center)
    }

    fn family(&self) -> FontFamily<'_> {
        FontFamily::Name("Inter, system-ui, sans-serif")
    }

    fn layout_box(&self, _: &str) -> Result<(BackendCoord, BackendCoord), Self::FontError> {
        Err(std::fmt::Error)
    }

    fn draw<E, F: FnMut(i32, i32, BackendColor) -> Result<(), E>>(
        &self,
        _: &str,
        _: BackendCoord,
        _: F,
    ) -> Result<Result<(), E>, Self::FontError> {
        Err(std::fmt::Error)
    }
}
