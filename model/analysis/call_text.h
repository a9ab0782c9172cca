#pragma once

#include "model/analysis/annotation.h"

// Calls in words.
namespace jitlens {

// One decision. The invoke can be null.
Annotation wordCall(const JitLog& log, const EventView& view, const Instruction* invoke, bool isBesideInstruction);
// Makes a line's annotations tell the whole call: a virtual call and its refusal become one, plumbing gives way to its
// targets, and an inlined call says what remains in it.
void summariseCalls(const JitLog& log, const ListingLine& line, std::vector<Annotation>& annotations);
// As a call names it: a lambda's adapter stands for the lambda.
std::string calleeText(const JitLog& log, MethodId callee);
// "Square 67%, Circle 22%, others 11%"
std::string receiversText(const JitLog& log, const ReceiverProfile& profile);
// The same, with the JVM's names for lambdas.
std::string exactReceiversText(const JitLog& log, const ReceiverProfile& profile);

} // namespace jitlens
