#include "views/export/table_output.h"

#include "model/text/wording.h"
#include "views/export/csv_output.h"
#include "views/export/terminal_text.h"

namespace jitlens {
namespace {

void writeText(std::ostream& out, const Table& table, const RowOrder& rows)
{
    // One long name should not push every row's other cells out of sight.
    constexpr std::size_t widest = 60;
    out << printable(table.title) << '\n';
    if (!table.note.empty())
        out << printable(table.note) << '\n';
    out << '\n';
    if (rows.empty()) {
        out << (table.whyEmpty.empty() ? "No rows." : printable(table.whyEmpty)) << '\n';
        return;
    }
    std::vector<std::size_t> widths;
    std::vector<bool> areNumbers;
    for (const Column& column : table.columns) {
        widths.push_back(widthOf(printable(column.title)));
        areNumbers.push_back(holdsNumbers(table, column));
        for (const auto row : rows)
            widths.back() =
                std::max(widths.back(), std::min(widthOf(cellText(column.value(row), column.unit)), widest));
    }
    const auto writeLine = [&](const auto& textOf) {
        std::string line;
        for (std::size_t i = 0; i < widths.size(); ++i) {
            const std::string text = textOf(table.columns[i]);
            const std::string gap(widths[i] - std::min(widthOf(text), widths[i]), ' ');
            line += areNumbers[i] ? gap + text : text + gap;
            line += "  ";
        }
        out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
    };
    writeLine([](const Column& column) { return printable(column.title); });
    for (const auto row : rows)
        writeLine([&](const Column& column) { return cellText(column.value(row), column.unit); });
}

// Null for an empty one.
Json cellJson(const Column& column, std::size_t row)
{
    const Value value = column.key.empty() ? Value() : column.value(row);
    if (const auto* spellings = std::get_if<TwoSpellings>(&value))
        return spellings->forPrograms;
    if (const auto* text = std::get_if<std::string>(&value))
        return *text;
    if (const auto* method = std::get_if<MethodName>(&value))
        return method->exact();
    if (const auto* real = std::get_if<double>(&value))
        return *real;
    const auto* whole = std::get_if<std::int64_t>(&value);
    if (!whole || (column.unit == Unit::Time && *whole == NoTime))
        return {};
    return column.unit == Unit::Time ? Json(static_cast<double>(*whole) / 1000) : Json(*whole);
}

void writeCsv(std::ostream& out, const Table& table, const RowOrder& rows)
{
    std::vector<std::string> flatKeys;
    flatKeys.reserve(table.columns.size());
    for (const Column& column : table.columns)
        flatKeys.push_back(column.parentKey.empty() ? column.key : column.parentKey + '_' + column.key);
    std::vector<std::string_view> keys(flatKeys.begin(), flatKeys.end());
    std::erase(keys, "");
    writeCsvHeader(out, keys);
    for (const auto row : rows) {
        Json cells = Json::object();
        for (std::size_t i = 0; i < flatKeys.size(); ++i) {
            if (Json cell = cellJson(table.columns[i], row); !cell.is_null())
                cells[flatKeys[i]] = std::move(cell);
        }
        writeCsvRow(out, keys, cells);
    }
}

} // namespace

Json toJson(const Table& table, std::size_t row)
{
    Json json = Json::object();
    for (const Column& column : table.columns) {
        if (Json cell = cellJson(column, row); !cell.is_null())
            (column.parentKey.empty() ? json : json[column.parentKey])[column.key] = std::move(cell);
    }
    return json;
}

void writeTable(std::ostream& out, DataFormat format, const Table& table, const RowOrder& rows)
{
    if (format == DataFormat::Text) {
        writeText(out, table, rows);
    } else if (format == DataFormat::Csv) {
        writeCsv(out, table, rows);
    } else {
        out << "{\"title\":" << dump(table.title);
        if (const auto& note = rows.empty() ? table.whyEmpty : table.note; !note.empty())
            out << ",\"note\":" << dump(note);
        out << ",\"rows\":[";
        for (const auto& row : rows)
            out << (&row == rows.data() ? "\n" : ",\n") << dump(toJson(table, row));
        out << "\n],\"warnings\":" << dump(table.warnings) << "}\n";
    }
}

} // namespace jitlens
