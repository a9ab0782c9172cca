#include "parsers/classpath/jdk_image.h"
#include "model/bytecode/format_error.h"
#include "tests/fuzz/input.h"

using namespace jitlens;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
try {
    JdkImage image(fileWith(data, size));
    for (const auto& entry : image.entries())
        image.read(entry);
    return 0;
} catch (const FormatError&) {
    return 0;
}
