#pragma once

#include <QString>

namespace jitlens {

enum class DataFormat : std::uint8_t { Text, Json, Csv };
enum class ListingFormat : std::uint8_t { Text, ColoredText, Html, Json };

// By the file's ending.
inline ListingFormat listingFormatOf(const QString& path)
{
    return path.endsWith(".html")   ? ListingFormat::Html
           : path.endsWith(".json") ? ListingFormat::Json
                                    : ListingFormat::Text;
}

} // namespace jitlens
