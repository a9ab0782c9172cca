// Makes an agent's file with many samples, and times its loading and its flame graph.
// Usage: bench_profile make FILE SAMPLES, then bench_profile time FILE

#include "model/queries/profile_query.h"
#include "parsers/agent/agent_format.h"
#include "parsers/run/run_reader.h"
#include "views/common/theme.h"
#include "views/profile/flame_view.h"

#include <fmt/format.h>

#include <QApplication>
#include <QElapsedTimer>
#include <QScrollBar>

#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <random>

using namespace jitlens;
using BenchKind = AgentFormat::Record;
using AgentFormat::StackSource;

namespace {

class BenchRecord
{
public:
    template <typename Number>
    BenchRecord& put(Number number)
    {
        for (std::size_t i = 0; i < sizeof number; ++i)
            m_bytes += static_cast<char>(static_cast<std::uint64_t>(number) >> (8 * i));
        return *this;
    }

    BenchRecord& text(const std::string& text)
    {
        put<std::uint32_t>(text.size()).m_bytes += text;
        return *this;
    }

    void write(std::ostream& out, BenchKind kind) const { out << BenchRecord().put(kind).text(m_bytes).m_bytes; }
    const std::string& bytes() const { return m_bytes; }

private:
    std::string m_bytes;
};

// A server with 8,000 compiled methods and stacks 30 to 100 deep. One sample in ten has a stack that none had before.
class MadeUpServer
{
public:
    explicit MadeUpServer(const std::string& path)
        : m_out(path, std::ios::binary)
    {
        m_out.write(AgentFormat::Magic, sizeof AgentFormat::Magic) << BenchRecord().put(AgentFormat::Version).bytes();
        BenchRecord().put(m_time).put(1U).put(false).put(4000U).text("amd64").write(m_out, BenchKind::Start);
        BenchRecord().text("java.vm.version").text("17.0.9").write(m_out, BenchKind::Property);
        for (std::uint32_t thread = 0; thread < Threads; ++thread) {
            const auto name = thread == 0 ? "C2 CompilerThread0" : fmt::format("worker-{}", thread);
            BenchRecord().put(thread).text(name).write(m_out, BenchKind::Thread);
        }
        BenchRecord().put(m_time).put(Interpreter).put(CodeBytes).text("Interpreter").write(m_out, BenchKind::Stub);
        BenchRecord().put(m_time).put(Dispatch).put(CodeBytes).text("itable stub").write(m_out, BenchKind::Stub);
        writeClasses();
        for (std::uint64_t method = 0; method < Methods; ++method)
            writeCode(method);
        std::uint32_t framework = 0;
        for (int depth = 0; depth < 30; ++depth)
            framework = addFrame(framework, below(Methods));
        m_stacks.push_back(framework);
    }

    void writeSample()
    {
        m_time += 500;
        // Old stacks are the hot ones.
        std::uint32_t stack = m_stacks[skewedBelow(m_stacks.size())];
        if (below(10) == 0)
            stack = m_stacks.emplace_back(branchOff(m_stacks[below(m_stacks.size())]));
        const auto kind = below(100);
        const bool isCompiler = kind < 5;
        std::uint64_t address = addressOf(m_frames[stack].method) + 4 * skewedBelow(CodeBytes / 4);
        if (kind < 15)
            address = kind < 10 ? Interpreter : Dispatch;
        BenchRecord sample;
        sample.put(m_time).put<std::uint32_t>(isCompiler ? 0 : 1 + below(Threads - 1)).put(address);
        sample.put(isCompiler ? 0 : stack).put(isCompiler ? StackSource::NoJavaFrames : StackSource::Walked);
        sample.write(m_out, BenchKind::Sample);
    }

private:
    struct MadeFrame
    {
        std::uint32_t caller = 0;
        std::uint64_t method = 0;
        int depth = 0;
    };

    static constexpr std::uint64_t Methods = 8000;
    static constexpr std::uint32_t Threads = 32;
    static constexpr std::uint32_t CodeBytes = 1024;
    static constexpr std::uint64_t Interpreter = 0x10000;
    static constexpr std::uint64_t Dispatch = 0x20000;

    static std::uint64_t addressOf(std::uint64_t method) { return 0x100000 + method * CodeBytes; }
    std::uint64_t below(std::uint64_t limit) { return m_random() % limit; }
    // By Zipf's law.
    std::uint64_t skewedBelow(std::uint64_t limit)
    {
        const double exponent = std::uniform_real_distribution()(m_random);
        return std::min(static_cast<std::uint64_t>(std::pow(limit + 1, exponent)), limit) - 1;
    }

    std::uint32_t addFrame(std::uint32_t caller, std::uint64_t method)
    {
        BenchRecord().put(caller).put(method + 1).put<std::int32_t>(below(200)).write(m_out, BenchKind::Frames);
        m_frames.push_back({caller, method, m_frames[caller].depth + 1});
        return m_frames.size() - 1;
    }

    std::uint32_t branchOff(std::uint32_t stack)
    {
        for (auto steps = below(4); (steps > 0 && m_frames[stack].depth > 30) || m_frames[stack].depth > 93;
             steps -= steps > 0)
            stack = m_frames[stack].caller;
        for (auto steps = 1 + below(7); steps > 0; --steps)
            stack = addFrame(stack, (m_frames[stack].method * 31 + skewedBelow(40)) % Methods);
        return stack;
    }

    void writeClasses()
    {
        constexpr std::uint32_t methodsInClass = 10;
        for (std::uint64_t first = 0; first < Methods; first += methodsInClass) {
            BenchRecord record;
            record.text(fmt::format("Lacme/server/RequestHandler{};", first)).text("Handler.java").put(methodsInClass);
            for (std::uint64_t method = first; method < first + methodsInClass; ++method)
                record.put(method + 1).text(fmt::format("processPart{}", method)).text("(Ljava/lang/String;)V");
            record.write(m_out, BenchKind::Class);
        }
    }

    void writeCode(std::uint64_t method)
    {
        constexpr std::uint32_t positions = 32;
        BenchRecord record;
        record.put(m_time).put(method + 1).put(addressOf(method)).put<std::int32_t>(method + 1);
        record.put(method % 5 == 0 ? 3 : 4).put(-1).put(0).put(0).put(CodeBytes).text(std::string(CodeBytes, '\x90'));
        record.put(positions);
        for (std::uint32_t i = 1; i <= positions; ++i) {
            std::uint32_t frame = addFrame(0, method);
            for (auto inlined = below(3); inlined > 0; --inlined)
                frame = addFrame(frame, (m_frames[frame].method * 17 + below(3)) % Methods);
            record.put(i * CodeBytes / positions).put(frame);
        }
        record.write(m_out, BenchKind::Code);
    }

    std::ofstream m_out;
    std::mt19937_64 m_random{1};
    std::uint64_t m_time = 1'700'000'000'000'000;
    std::vector<MadeFrame> m_frames{1};
    std::vector<std::uint32_t> m_stacks;
};

double millisecondsOf(const std::function<void()>& step)
{
    QElapsedTimer timer;
    timer.start();
    step();
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

double peakMegabytes()
{
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

void printAgainstLimit(std::string_view what, double value, double limit)
{
    fmt::print("{:<42} {:8.2f}  (under {:.0f}){}\n", what, value, limit, value < limit ? "" : "  MISSED");
}

void timeRedraws(const Chart& chart)
{
    applyTheme(Theme::Light);
    FlameView view;
    view.resize(1600, 900);
    view.show();
    view.setChart(chart);
    QCoreApplication::processEvents();
    std::vector<double> redraws;
    const auto redrawAfter = [&](const std::function<void()>& step) {
        redraws.push_back(millisecondsOf([&] {
            step();
            view.viewport()->repaint();
        }));
    };
    const FlameGraph& graph = *chart.flame;
    for (FlameId node = graph.home; !graph.childrenOf(node).empty();
         node = graph.idOf(graph.childrenOf(node).front())) {
        redrawAfter([&] { view.zoomTo(node); });
        for (int top = 0; top < view.verticalScrollBar()->maximum(); top += 300)
            redrawAfter([&] { view.verticalScrollBar()->setValue(top); });
    }
    std::ranges::sort(redraws);
    printAgainstLimit("flame graph: median redraw, ms", redraws[redraws.size() / 2], 16);
    printAgainstLimit(fmt::format("flame graph: worst of {}, ms", redraws.size()), redraws.back(), 16);
    fmt::print("{:<42} {:8.2f}\n", "flame graph: a search, ms", millisecondsOf([&] { view.search("part12"); }));
}

} // namespace

int main(int argc, char** argv)
try {
    const std::vector<std::string> arguments(argv, argv + argc);
    if (arguments.at(1) == "make") {
        MadeUpServer server(arguments.at(2));
        for (auto left = std::stoll(arguments.at(3)); left > 0; --left)
            server.writeSample();
        return 0;
    }
    SharedRun run;
    const double load = millisecondsOf([&] {
        run = openRun(QString::fromStdString(arguments.at(2)));
        run->heat();
    });
    const double millions = static_cast<double>(run->heat()->allSamples()) / 1e6;
    fmt::print("{} samples, {} frames in their call tree, {} distinct\n", run->heat()->allSamples(),
               run->profile()->frames().size(), run->profile()->spots().size());
    printAgainstLimit("seconds to load", load / 1000, 2 * millions);
    printAgainstLimit("peak MB", peakMegabytes(), 200 * millions);

    ProfileResult page;
    const double query = millisecondsOf([&] { page = queryProfile(*run, {}); });
    fmt::print("the Profile page takes {:.2f} s more, and the peak is then {:.0f} MB\n", query / 1000, peakMegabytes());
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    timeRedraws(page.flame);
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
