#include "parsers/log/block_pipeline.h"

#include "model/base/input_error.h"
#include "parsers/input_limits.h"
#include "parsers/log/batch_parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <thread>

namespace jitlens {
namespace {

std::size_t cut(const LogSource& source, Block& block)
{
    return source.cutRecords(block.text, block.isEnd, block.records);
}

class Pipeline
{
public:
    Pipeline(LogSource& source, LogAssembler& assembler, const ReadOptions& options)
        : m_source(source)
        , m_assembler(assembler)
        , m_options(options)
    {
    }

    void work()
    {
        BatchParser parser;
        std::string buffer;
        Block block{.source = m_source.index};
        try {
            while (const auto number = nextBlock(buffer, block))
                assemble(*number, parser.parse(block));
        } catch (...) {
            m_hasFailed = true;
            throw;
        }
    }

private:
    std::optional<std::size_t> nextBlock(std::string& buffer, Block& block)
    {
        const std::lock_guard lock(m_readMutex);
        if (m_hasFailed)
            return std::nullopt;
        if (m_options.progress && !m_options.progress(m_source.offset, m_source.size))
            throw Cancelled();
        // The unfinished record at a block's end is read again with the next block, so no state is carried over.
        for (std::uint64_t wanted = m_options.blockBytes;; wanted = std::min(wanted * 2, Limits::RecordBytes)) {
            const auto length = std::min(wanted, m_source.size - m_source.offset);
            buffer.resize(std::max<std::size_t>(buffer.size(), length));
            block.text = {buffer.data(), m_source.file->read(m_source.offset, buffer.data(), length)};
            block.offset = m_source.offset;
            block.records.clear();
            if (const auto done = cut(m_source, block)) {
                m_source.offset += done;
                return m_blocksRead++;
            }
            if (block.text.size() < wanted)
                return std::nullopt;
            if (wanted >= Limits::RecordBytes) {
                throw InputError(fmt::format("The record at byte {} is longer than {} MiB, which no JVM writes. "
                                             "The file is corrupt: record the log again.",
                                             m_source.offset, Limits::RecordBytes / Limits::MiB));
            }
        }
    }

    void assemble(std::size_t number, Batch batch)
    {
        const std::lock_guard lock(m_assembleMutex);
        m_waiting.emplace(number, std::move(batch));
        while (auto next = m_waiting.extract(m_blocksAssembled)) {
            m_assembler.add(std::move(next.mapped()), m_source.index);
            ++m_blocksAssembled;
        }
    }

    LogSource& m_source;
    LogAssembler& m_assembler;
    const ReadOptions& m_options;
    std::atomic<bool> m_hasFailed = false;

    std::mutex m_readMutex;
    std::size_t m_blocksRead = 0;

    std::mutex m_assembleMutex;
    std::map<std::size_t, Batch> m_waiting;
    std::size_t m_blocksAssembled = 0;
};

} // namespace

void readWholeRecords(LogSource& source, LogAssembler& assembler, const ReadOptions& options)
{
    // Reading and assembling are serial, and about a fifth of the work: more threads would only wait.
    constexpr unsigned mostThreads = 8;

    const auto cores = options.threads ? options.threads : std::min(std::thread::hardware_concurrency(), mostThreads);
    const auto threads = std::min<std::uint64_t>(cores, (source.size - source.offset) / options.blockBytes + 1);

    Pipeline pipeline(source, assembler, options);
    std::vector<std::future<void>> helpers;
    for (std::uint64_t i = 1; i < threads; ++i)
        helpers.push_back(std::async(std::launch::async, &Pipeline::work, &pipeline));
    pipeline.work();
    for (auto& helper : helpers)
        helper.get();
}

void readCutRecord(const LogSource& source, LogAssembler& assembler)
{
    const auto text = source.file->read(source.offset, std::min(source.size - source.offset, Limits::RecordBytes));
    Block block{.text = text, .offset = source.offset, .source = source.index, .isEnd = true};
    cut(source, block);
    assembler.add(BatchParser().parse(block), source.index);
}

} // namespace jitlens
