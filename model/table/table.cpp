#include "model/table/table.h"

#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace jitlens {

bool isNumber(const Value& value)
{
    return std::holds_alternative<std::int64_t>(value) || std::holds_alternative<double>(value);
}

double numberOf(const Value& value)
{
    if (const auto* whole = std::get_if<std::int64_t>(&value))
        return static_cast<double>(*whole);
    const auto* real = std::get_if<double>(&value);
    return real ? *real : 0;
}

Value classCell(const JitLog& log, const std::string& className)
{
    if (isGeneratedClass(className))
        return TwoSpellings{className, log.plainClassName(className)};
    return className.empty() ? Value() : Value(className);
}

std::string cellText(const Value& value, Unit unit)
{
    if (const auto* spellings = std::get_if<TwoSpellings>(&value))
        return printable(spellings->forPeople);
    if (const auto* text = std::get_if<std::string>(&value))
        return printable(*text);
    if (const auto* method = std::get_if<MethodName>(&value))
        return printable(method->java());
    if (const auto* real = std::get_if<double>(&value))
        return unit == Unit::Share ? percent(*real, 1) : fmt::format("{:.10g}", *real);
    const auto* whole = std::get_if<std::int64_t>(&value);
    if (!whole)
        return {};
    switch (unit) {
    case Unit::Count:
        return grouped(*whole);
    case Unit::Bytes:
        return grouped(*whole) + " B";
    case Unit::Time:
        return seconds(*whole);
    case Unit::Duration:
        return grouped(*whole) + " ms";
    default:
        return std::to_string(*whole);
    }
}

bool holdsNumbers(const Table& table, const Column& column)
{
    for (std::size_t row = 0; row < table.rowCount && column.unit <= Unit::Count; ++row) {
        if (const Value value = column.value(row); value.index() != 0)
            return isNumber(value);
    }
    return column.unit != Unit::None;
}

RowOrder rowsContaining(const Table& table, const std::string& words)
{
    const auto wanted = wordsOf(lowerCase(words));
    RowOrder rows;
    for (std::uint32_t row = 0; row < table.rowCount; ++row) {
        std::string text;
        for (std::size_t i = 0; i < table.columns.size() && !wanted.empty(); ++i) {
            const Value value = table.columns[i].value(row);
            if (const auto* method = std::get_if<MethodName>(&value))
                text += std::string(packageOf(method->holder)) + '.';
            text += cellText(value, table.columns[i].unit) + ' ';
        }
        if (containsAll(lowerCase(std::move(text)), wanted))
            rows.push_back(row);
    }
    return rows;
}

void sortRows(RowOrder& rows, const Column& column, bool isDescending)
{
    std::vector<Value> keys(rows.empty() ? 0 : *std::ranges::max_element(rows) + 1);
    for (const auto row : rows) {
        const Value value = column.value(row);
        if (isNumber(value))
            keys[row] = numberOf(value);
        else if (value != Value())
            keys[row] = lowerCase(cellText(value, column.unit));
    }
    std::ranges::stable_sort(rows, [&](std::uint32_t left, std::uint32_t right) {
        if (keys[left].index() == 0 || keys[right].index() == 0)
            return keys[left].index() > keys[right].index();
        return isDescending ? keys[right] < keys[left] : keys[left] < keys[right];
    });
}

} // namespace jitlens
