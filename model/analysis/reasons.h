#pragma once

#include "model/log/compiler.h"

#include <span>
#include <string>

namespace jitlens {

// What one of the JVM's phrases means.
struct Reason
{
    // * stands for any text.
    std::string_view jvmWords = {};
    // For the annotation, in lower case. refusalText fills in what stands in braces.
    // Empty where the JVM's words are plain enough.
    std::string_view brief;
    std::string_view meaning;
    // The flag whose value decides.
    std::string_view flag = {};
    // Advice, only where it was seen to work on a real JVM.
    std::string_view cure = {};
};

// Each gives null for words that it does not know.
const Reason* inlineReason(std::string_view jvmWords, Compiler compiler);
const Reason* trapReason(std::string_view jvmWords);
// Graal shares three of C2's names, and means something else by them.
const Reason* trapReason(std::string_view jvmWords, Compiler compiler);
const Reason* trapAction(std::string_view jvmWords);
// What maybe_recompile does depends on the trap's reason.
const Reason* trapAction(std::string_view jvmWords, std::string_view reasonWords);
// Why a compilation failed or started again, or why the JVM gave up on a method.
const Reason* failureReason(std::string_view jvmWords);
// Why code was made not entrant. JDK 25 logs this, and JDK 21 does not.
const Reason* retireReason(std::string_view jvmWords);
const Reason* lockKind(std::string_view jvmWords);
// Graal's, Truffle's and OpenJ9's.
const Reason* externalInlineReason(std::string_view words);
// "relevance-based (relevance=1.000000, …, nodes=17 <= 300.000000)" gives "relevance-based, 17 nodes".
std::string graalReasonInBrief(std::string_view words);
const Reason* loopTransformation(std::string_view graalWords);

// The first that matches.
const Reason* findReason(std::span<const Reason> reasons, std::string_view jvmWords);
// The JVM's own words where we have none.
std::string briefOf(const Reason* reason, std::string_view jvmWords);

} // namespace jitlens
