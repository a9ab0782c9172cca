#pragma once

#include "model/assembly/machine_code.h"
#include "model/listing/listing_rows.h"
#include "views/common/text_pane.h"

namespace jitlens {

// The selected row at length: what the opcode does, and what each decision means.
class DetailsPane : public TextPane
{
    Q_OBJECT

public:
    DetailsPane();

    // A null row empties the pane. The heat is in sentences.
    void showRow(const JitLog* log, const ListingRow* row, const std::vector<std::string>& heat);
    void showInstruction(const MachineCode& code, const MachineInstruction& instruction,
                         const std::vector<std::string>& heat);

signals:
    // Both are of the shown row's compilation.
    void siteChosen(jitlens::FrameId frame, int bci);
    void addressChosen(std::uint64_t address);
};

} // namespace jitlens
