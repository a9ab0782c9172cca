#pragma once

#include "model/bytecode/code_finder.h"

namespace jitlens {

// Makes listings. It can be used from any thread.
class ListingBuilder
{
public:
    ListingBuilder(std::shared_ptr<const JitLog> log, std::shared_ptr<ClassSource> classes,
                   std::shared_ptr<const CountSource> counts = {});

    const JitLog& log() const { return *m_log; }

    Listing build(FrameRef frame) const;
    // From the method's best frame, or without annotations if it has none.
    Listing build(MethodId method) const;
    // From the given frame if that is this method's: it may stem from an earlier snapshot of the log.
    Listing build(const MethodName& name, std::optional<FrameRef> frame = {}) const;
    const FoundCode& codeOf(FrameRef frame) const { return m_finder.find(frame); }
    // An invoke can name a class that only inherits the method. This gives the superclass that declares it.
    MethodName resolve(const MethodName& invoked) const;

private:
    Listing buildUncompiled(const MethodName& name, std::optional<MethodId> method) const;
    FrameRef namesakeWithClassFile(FrameRef best) const;
    void fillFromLog(Listing& listing, const std::vector<EventView>& events) const;
    std::vector<EventView> eventsOf(FrameRef frame, std::vector<Notice>& notices) const;

    std::shared_ptr<const JitLog> m_log;
    std::shared_ptr<ClassSource> m_classes;
    std::shared_ptr<const CountSource> m_counts;
    bool m_isCountedRun;
    CodeFinder m_finder;
};

} // namespace jitlens
