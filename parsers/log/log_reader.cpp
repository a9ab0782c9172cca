#include "parsers/log/log_reader.h"

#include "parsers/log/journal_reader.h"
#include "parsers/log/log_input.h"
#include "parsers/log/log_warnings.h"

namespace jitlens {

LoadedLog loadLog(const QString& path, const ReadOptions& options)
{
    LogSource source{.file = openLogInput(path)};
    LogAssembler assembler;
    readWholeRecords(source, assembler, options);
    readCutRecord(source, assembler);
    const auto condition = assembler.condition();
    auto contents = std::move(assembler).finish();
    contents.warnings = warningsAbout(condition);
    auto log = std::make_shared<const JitLog>(std::move(contents));
    return {log, std::make_shared<JournalReader>(std::vector{source.file})};
}

} // namespace jitlens
