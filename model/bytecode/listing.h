#pragma once

#include "model/bytecode/counts.h"
#include "model/bytecode/inlined_call.h"
#include "model/bytecode/instruction.h"
#include "model/bytecode/remark.h"
#include "model/log/compilation.h"
#include "model/text/notice.h"

namespace jitlens {

struct ListingLine
{
    Instruction instruction;
    std::vector<EventView> events; // final ones
    std::vector<EventView> overruled;
    // Traps that fired in what this call inlined, at any depth.
    std::vector<EventView> deoptsInside;
    // What this call inlined, by the callee's frame.
    std::map<FrameId, InlinedCall> inlined;
    // It remains a call, but costs nothing.
    bool isColdCall = false;
    // Both only after addRemarks.
    std::vector<const Remark*> remarks;
    std::map<const Event*, CheckFate> checks;
    // Both only after addCounts.
    const InstructionCounts* counts = nullptr;
    std::shared_ptr<const Remark> countRemark;
};

// One method's instructions joined with the events of one inline frame. Every view and export renders this.
struct Listing
{
    MethodName method;
    std::optional<FrameRef> frame; // absent if no compiler ever saw the method
    int bytes = 0;
    // The verified class file. Empty when the lines are only those that the log names.
    std::string origin;
    std::shared_ptr<const ClassFile> classFile;
    std::string sourceFile;
    std::vector<Notice> notices;
    ListingLine entry; // bci -1
    std::vector<ListingLine> lines;
    std::vector<ExceptionHandler> handlers;
    // Those of the whole compilation, which the lines point into. Null unless they were added.
    std::shared_ptr<const Remarks> remarks;
    // The method's in a counted run, which the lines point into.
    std::shared_ptr<const MethodCounts> counts;

    bool isFromClassFile() const { return !origin.empty(); }
    // Puts those of this frame on its lines. They can be null.
    void addRemarks(std::shared_ptr<const Remarks> ofCompilation);
    // Puts them on its lines, or adds a notice of why it cannot.
    void addCounts(const CountSource& source);
};

} // namespace jitlens
