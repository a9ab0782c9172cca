#include "views/export/csv_output.h"

#include "model/text/wording.h"

#include <iomanip>

namespace jitlens {
namespace {

void writeCell(std::ostream& out, const Json& value)
{
    auto text = value.is_string() ? printable(value.get<std::string>()) : dump(value);
    if (value.is_string() && text.find_first_of("=+-@") == text.find_first_not_of(' ') && !text.empty())
        text.insert(0, 1, '\'');
    // Semicolons too: some spreadsheets split on them, and every descriptor has one.
    if (text.find_first_of(",;\"") == std::string::npos)
        out << text;
    else
        out << std::quoted(text, '"', '"');
}

} // namespace

void writeCsvHeader(std::ostream& out, std::span<const std::string_view> columns)
{
    for (const auto& column : columns) {
        out << (&column == columns.data() ? "" : ",");
        writeCell(out, column);
    }
    out << '\n';
}

void writeCsvRow(std::ostream& out, std::span<const std::string_view> columns, const Json& object)
{
    for (const auto& column : columns) {
        out << (&column == columns.data() ? "" : ",");
        if (const auto value = object.find(std::string(column)); value != object.end())
            writeCell(out, *value);
    }
    out << '\n';
}

} // namespace jitlens
