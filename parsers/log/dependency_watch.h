#pragma once

#include "model/log/vm_events.h"

#include <tsl/robin_set.h>

namespace jitlens {

// Tells which retirements a broken dependency caused. The log names no victims: they follow it, written by the thread
// that loaded the class or, up to JDK 11, by the VM's own thread, which writes nothing else.
class DependencyWatch
{
public:
    // False if it only repeats one that was just broken.
    bool add(const BrokenDependency& dependency, std::uint64_t writer);
    void noteOtherWork(std::uint64_t writer);
    // The class that caused a retirement; empty if none did.
    StringId causeOf(Millis retired, std::uint64_t writer) const;

private:
    bool isRecent(Millis time) const;

    std::vector<BrokenDependency> m_open; // all with one witness
    std::uint64_t m_loader = 0;
    tsl::robin_set<std::uint64_t> m_workers;
};

} // namespace jitlens
