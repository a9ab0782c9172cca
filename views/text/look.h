#pragma once

#include "model/analysis/annotation.h"

// The colours and marks that the window and the HTML export share.
namespace jitlens {

enum class Ink : std::uint8_t {
    Window,
    Base,
    Border,
    Text,
    Dim,
    Faint,
    Selection,
    Accent,
    Opcode,
    Literal,
    Green,
    Red,
    Blue,
    Amber,
    Violet,
    // For areas in charts, where text colours would be muddy.
    Teal,
    Lime,
    Gold,
    Coral,
    Pink,
    Brown,
    Heat,
};

struct InkValues
{
    std::string_view name;
    const char* light;
    const char* dark;
};

// In the order of Ink.
constexpr std::array<InkValues, 22> Inks{{
    {"window", "#f3f4f6", "#22252b"},    {"base", "#ffffff", "#191b20"},   {"border", "#d8dbe0", "#363a43"},
    {"text", "#1f242c", "#dfe2e8"},      {"dim", "#646c79", "#959dab"},    {"faint", "#b1b7c1", "#555c69"},
    {"selection", "#dce9fc", "#27374f"}, {"accent", "#2563d0", "#6ea8fe"}, {"opcode", "#3f4a8a", "#b4bcf0"},
    {"literal", "#0b6e75", "#6fc9cf"},   {"green", "#17753a", "#5fcb7f"},  {"red", "#c42b2b", "#ff8078"},
    {"blue", "#1d5fc7", "#74b0ff"},      {"amber", "#96600a", "#e5b255"},  {"violet", "#9127b5", "#d99af5"},
    {"teal", "#2cb5c4", "#4fd3d0"},      {"lime", "#6aa632", "#8fc457"},   {"gold", "#eaa52c", "#e0a640"},
    {"coral", "#ea6a55", "#ee7660"},     {"pink", "#d65bbd", "#e07fd0"},   {"brown", "#94704f", "#a9876a"},
    {"heat", "#f4691e", "#f2762e"},
}};

struct MarkLook
{
    Ink ink;
    // An SVG path in a 16 by 16 box, to be stroked.
    std::string_view path;
    // For plain text, and the terminal's colour for it.
    char sign;
    int ansiColor;
};

// In the order of Mark.
constexpr std::array<MarkLook, 12> MarkLooks{{
    {Ink::Green, "M3 8.5l3.4 3.4L13 4.5", '+', 32},
    {Ink::Green, "M9 2L4 9h4l-1 5 5-7H8z", '*', 32},
    {Ink::Green, "M3 4l4 4-4 4M8.5 4l4 4-4 4", '=', 32},
    {Ink::Blue, "M12.5 9a4.5 4.5 0 1 1-1.6-4.4M11.5 2v3h-3", '@', 34},
    {Ink::Amber, "M3 3h10v10H3zM8 5.5v5M5.5 8h5", '#', 33},
    {Ink::Green, "M8 2.5a5.5 5.5 0 1 0 0 11a5.5 5.5 0 1 0 0-11M4.2 11.8l7.6-7.6", '0', 32},
    {Ink::Red, "M4 4l8 8M12 4l-8 8", 'x', 31},
    {Ink::Amber, "M2.5 8h11M9.5 4l4 4-4 4", '>', 33},
    {Ink::Amber, "M8 2.5l6 10.5H2zM8 7v2.5", '^', 33},
    {Ink::Blue, "M5 2.5v11M5 10c0-3 6.5-1.5 6.5-6M9.3 5.5l2.2-2.3 2.2 2.3", '?', 34},
    {Ink::Violet, "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H6", '!', 35},
    {Ink::Dim, "M8 4.5L11.5 8 8 11.5 4.5 8z", '.', 2},
}};

constexpr const MarkLook& lookOf(Mark mark)
{
    return MarkLooks[toIndex(mark)];
}

constexpr MarkLook lookOf(Mark mark, Tone tone)
{
    MarkLook look = lookOf(mark);
    if (tone != Tone::Usual) {
        const MarkLook& colour = lookOf(tone == Tone::Caution ? Mark::Call : Mark::Trap);
        look.ink = colour.ink;
        look.ansiColor = colour.ansiColor;
    }
    if (tone == Tone::Quiet)
        look.sign = lookOf(Mark::Trap).sign;
    return look;
}

inline MarkLook lookOf(const Annotation& annotation)
{
    return lookOf(annotation.mark, annotation.tone);
}

constexpr Ink inkOf(const Notice& notice)
{
    return notice.kind == Notice::Kind::Info ? Ink::Dim : Ink::Amber;
}

} // namespace jitlens
