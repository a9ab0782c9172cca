#pragma once

#include "model/log/jit_log.h"

namespace jitlens {

// Takes one object's fields in order, for JSON or for a script. Keys are string literals.
class FieldWriter
{
public:
    virtual ~FieldWriter() = default;

    virtual void text(const char* key, std::string_view value) = 0;
    // By its exact name.
    virtual void method(const char* key, MethodId value) = 0;
    virtual void integer(const char* key, std::int64_t value) = 0;
    virtual void real(const char* key, double value) = 0;
    virtual void boolean(const char* key, bool value) = 0;
    // Its items are objects, and hold no list themselves. Fields go to the last item until the list ends.
    virtual void beginList(const char* key) = 0;
    virtual void beginItem() = 0;
    virtual void endList() = 0;
};

void writePath(FieldWriter& out, const std::vector<Site>& path);
// In seconds, if it is known.
void writeTime(FieldWriter& out, const char* key, Millis time);
// docs/json.md describes the fields.
void writeEvent(FieldWriter& out, const JitLog& log, const EventView& view);

} // namespace jitlens
