#pragma once

#include "model/log/journal.h"
#include "parsers/input_file.h"

namespace jitlens {

// Reads a task again when its journal is opened.
class JournalReader : public JournalSource
{
public:
    // Indexed by ByteRange::source.
    explicit JournalReader(std::vector<std::shared_ptr<const InputFile>> files);

    Journal journal(const Compilation& compilation) const override;

private:
    std::vector<std::shared_ptr<const InputFile>> m_files;
};

} // namespace jitlens
