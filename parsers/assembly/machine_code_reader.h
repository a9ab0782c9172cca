#pragma once

#include "model/assembly/machine_code.h"
#include "model/log/log_format.h"
#include "parsers/input_file.h"

namespace jitlens {

// Reads a compilation's machine code from the log when it is first shown.
class MachineCodeReader : public MachineCodeSource
{
public:
    explicit MachineCodeReader(std::shared_ptr<const InputFile> log, LogFormat format = HotSpotXml);

    MachineCode read(const Compilation& compilation, Architecture architecture, Syntax syntax) const override;

private:
    std::shared_ptr<const InputFile> m_log;
    bool m_isXml;
};

} // namespace jitlens
