#pragma once

#include "model/assembly/assembly_builder.h"

namespace jitlens {

// Why a listing has no machine code.
struct MissingCode
{
    std::string reason;
    std::string flags;            // those that would give it, quoted for a shell
    std::vector<FrameRef> places; // where the method has code, or was inlined
};

// Nothing if the frame is the root of a compilation with code.
std::optional<MissingCode> whyMissing(AssemblyBuilder& builder, const MethodName& method,
                                      std::optional<FrameRef> frame);

} // namespace jitlens
