#include "app/agent/vm_layout.h"

#include "app/agent/jvm.h"

#include <algorithm>
#include <cstdio>

namespace jitlens::agent {
namespace {

// gHotSpotVMStructs or gHotSpotVMTypes: rows whose own layout is exported too.
class ExportedTable
{
public:
    explicit ExportedTable(const char* name)
        : m_name(name)
    {
        char symbol[64];
        std::snprintf(symbol, sizeof symbol, "gHotSpotVM%ss", name);
        const void* rows = jvm.symbol(symbol);
        m_rows = rows ? fieldAt<const char*>(rows, 0) : nullptr;
    }

    template <typename Value>
    Value find(const char* type, const char* field, const char* column, Value absent) const
    {
        const int stride = constant("ArrayStride");
        const int typeName = constant("TypeNameOffset");
        const int fieldName = field ? constant("FieldNameOffset") : 0;
        const int wanted = constant(column);
        if (!m_rows || std::min({stride, typeName, fieldName, wanted}) < 0)
            return absent;
        for (const char* row = m_rows; fieldAt<const char*>(row, typeName); row += stride) {
            if (std::strcmp(fieldAt<const char*>(row, typeName), type) == 0
                && (!field || std::strcmp(fieldAt<const char*>(row, fieldName), field) == 0))
                return fieldAt<Value>(row, wanted);
        }
        return absent;
    }

private:
    int constant(const char* suffix) const
    {
        char symbol[64];
        std::snprintf(symbol, sizeof symbol, "gHotSpotVM%sEntry%s", m_name, suffix);
        const void* address = jvm.symbol(symbol);
        return address ? fieldAt<int>(address, 0) : VmLayout::Absent;
    }

    const char* m_name;
    const char* m_rows;
};

int offsetOf(const char* type, const char* field)
{
    return ExportedTable("Struct").find(type, field, "OffsetOffset", VmLayout::Absent);
}

const char* staticPointer(const char* type, const char* field)
{
    const void* address = ExportedTable("Struct").find<const void*>(type, field, "AddressOffset", nullptr);
    return address ? fieldAt<const char*>(address, 0) : nullptr;
}

const char* interpreterStart()
{
    const char* queue = staticPointer("AbstractInterpreter", "_code");
    const int buffer = offsetOf("StubQueue", "_stub_buffer");
    return queue && buffer >= 0 ? fieldAt<const char*>(queue, buffer) : nullptr;
}

struct CodeHeaps
{
    static constexpr int Most = 8;

    const char* heaps[Most] = {};
    int count = 0;
    int memory = 0;
    int segmentMap = 0;
    int log2SegmentBytes = 0;
    int spaceLow = 0;
    int spaceHigh = 0;
    int blockHeadBytes = 0;
} codeHeaps;

void readCodeHeaps()
{
    CodeHeaps found{.memory = offsetOf("CodeHeap", "_memory"),
                    .segmentMap = offsetOf("CodeHeap", "_segmap"),
                    .log2SegmentBytes = offsetOf("CodeHeap", "_log2_segment_size"),
                    .spaceLow = offsetOf("VirtualSpace", "_low"),
                    .spaceHigh = offsetOf("VirtualSpace", "_high"),
                    .blockHeadBytes = ExportedTable("Type").find("HeapBlock", nullptr, "SizeOffset", VmLayout::Absent)};
    if (std::min({found.memory, found.segmentMap, found.log2SegmentBytes, found.spaceLow, found.spaceHigh,
                  found.blockHeadBytes})
        < 0)
        return;
    const int length = std::max(offsetOf("GenericGrowableArray", "_len"), offsetOf("GrowableArrayBase", "_len"));
    const int data = offsetOf("GrowableArray<int>", "_data");
    if (const char* onlyHeap = staticPointer("CodeCache", "_heap")) {
        found.heaps[found.count++] = onlyHeap;
    } else if (const char* array = staticPointer("CodeCache", "_heaps"); array && length >= 0 && data >= 0) {
        found.count = std::clamp(fieldAt<int>(array, length), 0, CodeHeaps::Most);
        std::copy_n(fieldAt<const char* const*>(array, data), found.count, found.heaps);
    }
    codeHeaps = found;
}

} // namespace

void readVmLayout()
{
    vmLayout = {.threadState = offsetOf("JavaThread", "_thread_state"),
                .threadStackBase = std::max(offsetOf("JavaThread", "_stack_base"), offsetOf("Thread", "_stack_base")),
                .threadAnchor = offsetOf("JavaThread", "_anchor"),
                .anchorSp = offsetOf("JavaFrameAnchor", "_last_Java_sp"),
                .anchorPc = offsetOf("JavaFrameAnchor", "_last_Java_pc"),
                .anchorFp = offsetOf("JavaFrameAnchor", "_last_Java_fp"),
                .blobFrameWords = offsetOf("CodeBlob", "_frame_size"),
                .nmethodCompileId = offsetOf("nmethod", "_compile_id"),
                .nmethodTier = offsetOf("nmethod", "_comp_level"),
                .nmethodOsrBci = offsetOf("nmethod", "_entry_bci"),
                .nmethodStubOffset = offsetOf("nmethod", "_stub_offset"),
                .nmethodVerifiedEntry = offsetOf("nmethod", "_verified_entry_point"),
                .nmethodVerifiedEntryOffset = offsetOf("nmethod", "_verified_entry_offset"),
                .blobCodeOffset = offsetOf("CodeBlob", "_code_offset"),
                .blobCodeBegin = offsetOf("CodeBlob", "_code_begin"),
                .methodConstMethod = offsetOf("Method", "_constMethod"),
                .constMethodCodeBytes = offsetOf("ConstMethod", "_code_size"),
                .constMethodBytes = ExportedTable("Type").find("ConstMethod", nullptr, "SizeOffset", VmLayout::Absent),
                .interpreter = interpreterStart(),
                .callStubReturn = staticPointer("StubRoutines", "_call_stub_return_address")};
    readCodeHeaps();
}

const char* blobAt(const void* address)
{
    constexpr std::uint8_t freeSegment = 0xff;
    for (int i = 0; i < codeHeaps.count; ++i) {
        const char* heap = codeHeaps.heaps[i];
        const auto* low = fieldAt<const char*>(heap, codeHeaps.memory + codeHeaps.spaceLow);
        if (address < low || address >= fieldAt<const char*>(heap, codeHeaps.memory + codeHeaps.spaceHigh))
            continue;
        // Each segment's byte tells how far to hop back towards its block's first.
        const auto* hops = fieldAt<const std::uint8_t*>(heap, codeHeaps.segmentMap + codeHeaps.spaceLow);
        const int shift = fieldAt<int>(heap, codeHeaps.log2SegmentBytes);
        std::ptrdiff_t segment = (static_cast<const char*>(address) - low) >> shift;
        // The map grows after the heap does.
        if (hops + segment >= fieldAt<const std::uint8_t*>(heap, codeHeaps.segmentMap + codeHeaps.spaceHigh))
            return nullptr;
        for (std::uint8_t hop = hops[segment]; hop != 0; hop = hops[segment]) {
            if (hop == freeSegment || hop > segment)
                return nullptr;
            segment -= hop;
        }
        return low + (segment << shift) + codeHeaps.blockHeadBytes;
    }
    return nullptr;
}

} // namespace jitlens::agent
