#pragma once

#include "model/bytecode/instruction.h"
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

    bool isFromClassFile() const { return !origin.empty(); }
};

} // namespace jitlens
