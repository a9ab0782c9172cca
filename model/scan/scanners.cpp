#include "model/bytecode/opcodes.h"
#include "model/scan/scan.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <unordered_map>

namespace jitlens {
namespace {

using Code = std::vector<Instruction>;

constexpr const char* NoCode = "These classes have no matching method with code.";
constexpr std::string_view NoSuchInstruction = "These classes have no such instruction.";
constexpr std::string_view InTheCode =
    "Counted in the code, not in a run. In the window, a row leads to its first occurrence.";

// Millions of rows can lead into a JDK's code, so those of one method share its name.
struct Place
{
    const MethodName* name = nullptr;
    int bci = 0;

    const MethodName& method() const { return *name; }
    Location location() const { return {.method = *name, .rowBci = bci}; }
};

class PlaceMaker
{
public:
    Place at(const MethodName& method, int bci)
    {
        if (m_names->empty() || m_names->back() != method)
            m_names->push_back(method);
        return {&m_names->back(), bci};
    }

    // The names then live as long as the table.
    Table keptBy(Table table) const
    {
        table.storage = m_names;
        return table;
    }

private:
    std::shared_ptr<std::deque<MethodName>> m_names = std::make_shared<std::deque<MethodName>>();
};

struct SizedMethod
{
    MethodName method;
    int bytes = 0;

    Location location() const { return {.method = method, .rowBci = 0}; }
};

class Sizes : public Scanner
{
public:
    static constexpr int InlineLimit = 325;

    Sizes(int over, bool asHistogram)
        : m_over(over)
        , m_asHistogram(asHistogram)
    {
    }

    void add(const MethodName& method, int bytes, const Code& /*code*/) override
    {
        if (bytes > m_over)
            m_methods.push_back({method, bytes});
    }

    Figures finish() override
    {
        std::ranges::stable_sort(
            m_methods, [](const SizedMethod& left, const SizedMethod& right) { return left.bytes > right.bytes; });
        if (m_asHistogram) {
            std::vector<Measurement> samples;
            samples.reserve(m_methods.size());
            for (const SizedMethod& each : m_methods)
                samples.push_back({each.bytes, samples.size()});
            const auto methods = std::make_shared<const std::vector<SizedMethod>>(std::move(m_methods));
            return histogram(
                std::move(samples), Unit::Bytes, "method",
                [methods](std::size_t i) { return (*methods)[i].location(); }, NoCode);
        }
        return {TableOf(std::move(m_methods))
                    .bar("bytes", "Bytecode", &SizedMethod::bytes, Unit::Bytes)
                    .column("method", "Method", &SizedMethod::method)
                    .column("package", "Package", [](const SizedMethod& row) { return packageOf(row.method.holder); })
                    .column("effect", "By default",
                            [](const SizedMethod& row) -> std::string_view {
                                if (row.method.name == "<clinit>")
                                    return "runs once";
                                if (row.bytes > HugeMethodLimit)
                                    return "never compiled";
                                return row.bytes > InlineLimit ? "never inlined" : "";
                            })
                    .locate(&SizedMethod::location)
                    .table(fmt::format("Over {} bytes. FreqInlineSize is {} and HugeMethodLimit {} by default.",
                                       grouped(m_over), InlineLimit, grouped(HugeMethodLimit)),
                           fmt::format("No method has more than {}.", counted(m_over, "byte")))};
    }

private:
    int m_over;
    bool m_asHistogram;
    std::vector<SizedMethod> m_methods;
};

// Counts what a function makes of each instruction, which can be nothing.
class Tally : public Scanner
{
public:
    // What is counted, and perhaps a second column.
    using Key = std::pair<std::string, std::string>;
    using KeyAt = std::function<Key(const Code& code, std::size_t index)>;
    using Head = std::pair<const char*, const char*>;

    Tally(Head first, Head second, KeyAt keyAt, bool isShareWithinFirst = false)
        : m_first(std::move(first))
        , m_second(std::move(second))
        , m_keyAt(std::move(keyAt))
        , m_isShareWithinFirst(isShareWithinFirst)
    {
    }

    void add(const MethodName& method, int /*bytes*/, const Code& code) override
    {
        for (std::size_t i = 0; i < code.size(); ++i) {
            Key key = m_keyAt(code, i);
            if (key.first.empty())
                continue;
            const auto [entry, isNew] = m_indices.try_emplace(key.first + '\n' + key.second, m_rows.size());
            if (isNew)
                m_rows.push_back({std::move(key), m_places.at(method, code[i].bci)});
            ++m_rows[entry->second].count;
        }
    }

    Figures finish() override
    {
        std::unordered_map<std::string, std::int64_t> totals;
        const auto totalFor = [&](const Row& row) -> std::int64_t& {
            return totals[m_isShareWithinFirst ? row.key.first : ""];
        };
        for (const Row& row : m_rows)
            totalFor(row) += row.count;
        for (Row& row : m_rows)
            row.share = static_cast<double>(row.count) / static_cast<double>(totalFor(row));
        std::ranges::stable_sort(m_rows, [](const Row& left, const Row& right) { return left.count > right.count; });
        TableOf table(std::move(m_rows));
        table.bar("count", "Count", &Row::count).column("share", "Share", &Row::share, Unit::Share);
        table.column(m_first.first, m_first.second, [](const Row& row) { return row.key.first; });
        if (m_second.first)
            table.column(m_second.first, m_second.second, [](const Row& row) { return row.key.second; });
        table.locate([](const Row& row) { return row.first.location(); });
        return {m_places.keptBy(table.table(InTheCode, NoSuchInstruction))};
    }

private:
    struct Row
    {
        Key key;
        Place first;
        std::int64_t count = 0;
        double share = 0;
    };

    Head m_first;
    Head m_second;
    KeyAt m_keyAt;
    bool m_isShareWithinFirst;
    std::unordered_map<std::string, std::size_t> m_indices;
    std::vector<Row> m_rows;
    PlaceMaker m_places;
};

// A JDK has millions of different long sequences. So each is one number, with a byte for each instruction, and is
// spelled only when its row is shown.
class Sequences : public Scanner
{
public:
    explicit Sequences(std::size_t length)
        : m_length(length)
    {
    }

    void add(const MethodName& method, int /*bytes*/, const Code& code) override
    {
        const std::uint64_t mask = UINT64_MAX >> (64 - 8 * m_length);
        std::uint64_t sequence = 0;
        for (std::size_t last = 0; last < code.size(); ++last) {
            sequence = (sequence << 8 | numberFor(code[last])) & mask;
            if (last + 1 < m_length)
                continue;
            const auto [entry, isNew] = m_indices.try_emplace(sequence, m_rows.size());
            if (isNew)
                m_rows.push_back({sequence, m_places.at(method, code[last + 1 - m_length].bci)});
            ++m_rows[entry->second].count;
            ++m_total;
        }
    }

    Figures finish() override
    {
        m_indices.clear();
        std::ranges::stable_sort(m_rows, [](const Row& left, const Row& right) { return left.count > right.count; });
        const auto share = [total = static_cast<double>(m_total)](const Row& row) {
            return static_cast<double>(row.count) / total;
        };
        const auto spell = [mnemonics = m_mnemonics, length = m_length](const Row& row) {
            std::string text;
            for (std::size_t left = length; left > 0; --left)
                text += (text.empty() ? "" : ", ") + mnemonics[row.sequence >> 8 * (left - 1) & UINT8_MAX];
            return text;
        };
        return {m_places.keptBy(TableOf(std::move(m_rows))
                                    .bar("count", "Count", &Row::count)
                                    .column("share", "Share", share, Unit::Share)
                                    .column("sequence", "Sequence", spell)
                                    .locate([](const Row& row) { return row.first.location(); })
                                    .table(InTheCode, NoSuchInstruction))};
    }

private:
    struct Row
    {
        std::uint64_t sequence = 0;
        Place first;
        std::int64_t count = 0;
    };

    // With their wide forms there are 214 instructions, so a byte holds each.
    std::uint8_t numberFor(const Instruction& instruction)
    {
        auto& number = m_numbers[instruction.isWide ? 1 : 0][instruction.opcode];
        if (!number) {
            number = static_cast<std::uint8_t>(m_mnemonics.size());
            m_mnemonics.push_back(instruction.mnemonic());
        }
        return *number;
    }

    std::size_t m_length;
    std::array<std::array<std::optional<std::uint8_t>, UINT8_MAX + 1>, 2> m_numbers;
    std::vector<std::string> m_mnemonics;
    std::unordered_map<std::uint64_t, std::size_t> m_indices;
    std::vector<Row> m_rows;
    std::int64_t m_total = 0;
    PlaceMaker m_places;
};

class Search : public Scanner
{
public:
    explicit Search(std::vector<std::string> sequence)
        : m_sequence(std::move(sequence))
    {
    }

    void add(const MethodName& method, int /*bytes*/, const Code& code) override
    {
        const auto fits = [](const std::string& pattern, const Instruction& each) {
            return matchesGlob(pattern, each.mnemonic());
        };
        for (auto start = code.begin(); code.end() - start >= std::ssize(m_sequence); ++start) {
            if (std::equal(m_sequence.begin(), m_sequence.end(), start, fits))
                m_found.push_back({m_places.at(method, start->bci), start->line});
        }
    }

    Figures finish() override
    {
        return {m_places.keptBy(
            TableOf(std::move(m_found))
                .column("method", "Method", &Match::method)
                .column("bci", "bci", &Match::bci)
                .column("line", "Line", [](const Match& row) { return known(row.line); })
                .column("package", "Package", [](const Match& row) { return packageOf(row.method().holder); })
                .locate(&Match::location)
                .table({}, "No method has this sequence."))};
    }

private:
    struct Match : Place
    {
        int line = Unknown;
    };

    std::vector<std::string> m_sequence;
    std::vector<Match> m_found;
    PlaceMaker m_places;
};

using Started = std::unique_ptr<Scanner>;

Started sizes(const ScanOptions& options)
{
    return std::make_unique<Sizes>(options.over.value_or(Sizes::InlineLimit), false);
}

Started sizeHistogram(const ScanOptions& /*options*/)
{
    return std::make_unique<Sizes>(0, true);
}

Started instructions(const ScanOptions& /*options*/)
{
    return std::make_unique<Tally>(Tally::Head{"opcode", "Instruction"}, Tally::Head{"meaning", "Meaning"},
                                   [](const Code& code, std::size_t i) {
                                       return Tally::Key(code[i].mnemonic(), opcodeInfo(code[i].opcode)->help);
                                   });
}

Started invokes(const ScanOptions& /*options*/)
{
    return std::make_unique<Tally>(
        Tally::Head{"opcode", "Instruction"}, Tally::Head{"callee", "Callee"}, [](const Code& code, std::size_t i) {
            const Instruction& each = code[i];
            return isInvoke(each.opcode) ? Tally::Key(each.mnemonic(), each.operands.exact) : Tally::Key();
        });
}

Started allocations(const ScanOptions& /*options*/)
{
    return std::make_unique<Tally>(Tally::Head{"class", "Class"}, Tally::Head{}, [](const Code& code, std::size_t i) {
        return Tally::Key(code[i].allocates() ? code[i].allocatedClass() : "", "");
    });
}

Started sequences(const ScanOptions& options)
{
    return std::make_unique<Sequences>(options.length);
}

Started followers(const ScanOptions& /*options*/)
{
    return std::make_unique<Tally>(
        Tally::Head{"opcode", "Instruction"}, Tally::Head{"next", "Followed by"},
        [](const Code& code, std::size_t i) {
            return i + 1 < code.size() ? Tally::Key(code[i].mnemonic(), code[i + 1].mnemonic()) : Tally::Key();
        },
        true);
}

Started search(const ScanOptions& options)
{
    return std::make_unique<Search>(options.sequence);
}

constexpr Scan Scans[]{
    {"sizes", "Methods over a size", Scan::Option::Over, sizes},
    {"size-histogram", "Method sizes", Scan::Option::None, sizeHistogram},
    {"instructions", "Instructions", Scan::Option::None, instructions},
    {"invokes", "Invokes", Scan::Option::None, invokes},
    {"allocations", "Allocations", Scan::Option::None, allocations},
    {"sequences", "Frequent sequences", Scan::Option::Length, sequences},
    {"next", "What follows each instruction", Scan::Option::None, followers},
    {"search", "Search for a sequence", Scan::Option::Sequence, search},
};

} // namespace

std::span<const Scan> scans()
{
    return Scans;
}

} // namespace jitlens
