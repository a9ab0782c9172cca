#pragma once

#include "model/log/location.h"

namespace jitlens {

// Text with a name that the JVM made up.
struct TwoSpellings
{
    std::string forPrograms;
    std::string forPeople;

    auto operator<=>(const TwoSpellings&) const = default;
};

// Empty where the log does not say.
using Value = std::variant<std::monostate, std::int64_t, double, std::string, MethodName, TwoSpellings>;

// How a column's numbers read.
enum class Unit : std::uint8_t {
    None, // text, or a number that names something, such as a bci
    Count,
    Bytes,
    Time,     // Millis since the JVM started
    Duration, // Millis
    Share,    // from 0 to 1
};

struct Column
{
    std::string key; // for JSON and CSV, which leave out a column that has none
    std::string title;
    Unit unit = Unit::None;
    bool hasBar = false;
    std::function<Value(std::size_t row)> value;
    // In JSON, the object that holds it. CSV joins the two keys.
    std::string parentKey;
};

// What every report gives, so that one view and one set of exporters serve all. Cells are made when they are asked
// for, by any thread.
struct Table
{
    std::string title;
    std::string note;
    std::string whyEmpty;
    // About its input, such as a log that is cut off.
    std::vector<std::string> warnings;
    std::size_t rowCount = 0;
    std::vector<Column> columns;
    // Empty if no row names code.
    std::function<std::optional<Location>(std::size_t row)> location;
    // What the cells refer to.
    std::shared_ptr<const void> storage;
};

using RowOrder = std::vector<std::uint32_t>;

// Of a class with its package.
Value classCell(const JitLog& log, const std::string& className);
// For people.
std::string cellText(const Value& value, Unit unit);
bool isNumber(const Value& value);
// 0 for what is none.
double numberOf(const Value& value);
// By its first cell that is not empty.
bool holdsNumbers(const Table& table, const Column& column);
// The rows in which each word occurs in some cell, in any case.
RowOrder rowsContaining(const Table& table, const std::string& words);
// Stable, with empty cells last.
void sortRows(RowOrder& rows, const Column& column, bool isDescending);

// Nothing for Unknown and NoTime.
inline Value known(std::int64_t number)
{
    return number < 0 ? Value() : Value(number);
}

// Makes a table from records, with a function for each column.
template <typename Row>
class TableOf
{
public:
    explicit TableOf(std::vector<Row> rows)
        : m_rows(std::make_shared<const std::vector<Row>>(std::move(rows)))
    {
        m_table.rowCount = m_rows->size();
    }

    template <typename Get>
    TableOf& column(std::string key, std::string title, const Get& get, Unit unit = Unit::None)
    {
        m_table.columns.push_back(
            {std::move(key), std::move(title), unit, false,
             [rows = m_rows, get](std::size_t row) { return toValue(std::invoke(get, (*rows)[row])); }});
        return *this;
    }

    // "Mod.java:20". It is only for people, so that scripts find their columns where they were.
    template <typename Get>
    TableOf& place(const Get& get)
    {
        return column({}, "Place", get);
    }

    // The column by which the rows are ranked.
    template <typename Get>
    TableOf& bar(std::string key, std::string title, const Get& get, Unit unit = Unit::Count)
    {
        column(std::move(key), std::move(title), get, unit).m_table.columns.back().hasBar = true;
        return *this;
    }

    // Puts the last column into an object.
    TableOf& within(std::string parentKey)
    {
        m_table.columns.back().parentKey = std::move(parentKey);
        return *this;
    }

    template <typename Get>
    TableOf& locate(const Get& get)
    {
        m_table.location = [rows = m_rows, get](std::size_t row) { return std::invoke(get, (*rows)[row]); };
        return *this;
    }

    Table table(std::string_view note = {}, std::string_view whyEmpty = {}) const
    {
        Table result = m_table;
        result.note = note;
        result.whyEmpty = whyEmpty;
        return result;
    }

private:
    template <typename Cell>
    static Value toValue(const Cell& cell)
    {
        if constexpr (std::is_integral_v<Cell>)
            return static_cast<std::int64_t>(cell);
        else if constexpr (std::is_convertible_v<Cell, std::string_view>)
            return std::string_view(cell).empty() ? Value() : Value(std::string(cell));
        else
            return cell;
    }

    std::shared_ptr<const std::vector<Row>> m_rows;
    Table m_table;
};

} // namespace jitlens
