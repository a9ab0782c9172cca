#pragma once

#include <cstdint>
#include <cstring>

// HotSpot exports the layout of its own structures for debuggers. This reads what JVMTI does not give.
namespace jitlens::agent {

// Each an offset, or Absent if this JVM does not export it.
struct VmLayout
{
    static constexpr int Absent = -1;

    int threadState = Absent;
    int threadStackBase = Absent;
    int threadAnchor = Absent;
    int anchorSp = Absent;
    int anchorPc = Absent;
    int anchorFp = Absent;

    int blobFrameWords = Absent;
    int nmethodCompileId = Absent;
    int nmethodTier = Absent;
    int nmethodOsrBci = Absent;
    int nmethodStubOffset = Absent;
    // A JVM has one of each of these two pairs.
    int nmethodVerifiedEntry = Absent;
    int nmethodVerifiedEntryOffset = Absent;
    int blobCodeOffset = Absent;
    int blobCodeBegin = Absent;

    int methodConstMethod = Absent;
    int constMethodCodeBytes = Absent;
    // A method's bytecode follows its ConstMethod.
    int constMethodBytes = Absent;

    // Some address in the interpreter's code.
    const char* interpreter = nullptr;
    // Where the stub that calls Java code returns to.
    const char* callStubReturn = nullptr;
};

inline VmLayout vmLayout;

// Once the JVM has made its code cache.
void readVmLayout();
// The blob of the code cache that holds this address, or null. It is safe in a signal handler, with any address.
const char* blobAt(const void* address);

template <typename Value>
Value fieldAt(const void* object, int offset)
{
    Value value;
    std::memcpy(static_cast<void*>(&value), static_cast<const char*>(object) + offset, sizeof(Value));
    return value;
}

} // namespace jitlens::agent
