#include "model/bytecode/format_error.h"
#include "model/bytecode/instruction.h"
#include "parsers/classfile/class_reader.h"

using namespace jitlens;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
try {
    const ClassFile file = readClassFile({data, size});
    for (const ClassMethod& method : file.methods)
        decodeInstructions(file, method);
    return 0;
} catch (const FormatError&) {
    return 0;
}
