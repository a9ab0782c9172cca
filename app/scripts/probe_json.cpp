#include "app/scripts/probe_json.h"

#include "views/export/counts_json.h"

namespace jitlens {

Json instructionJson(Probes& probes, const ProbedMethod& method, int bci)
{
    const bool isLogged = method.logged != MethodId::None;
    Json json{{"tags", Json::array()}};
    const Tags tags = isLogged ? probes.tags({method.logged, bci}) : probes.tags(method.name, bci);
    for (std::size_t tag = 0; tag < tags.size(); ++tag) {
        if (tags[tag])
            json["tags"].push_back(TagNames[tag]);
    }
    if (const OpcodeInfo* info =
            opcodeInfo(isLogged ? probes.opcode({method.logged, bci}) : probes.opcode(method.name, bci)))
        json["opcode"] = info->mnemonic;
    if (tags[toIndex(Tag::Allocation)]) {
        const MethodCode* code = isLogged ? probes.code(method.logged) : probes.code(method.name);
        if (const Instruction* instruction = code ? instructionAt(code->instructions, bci) : nullptr)
            json["class"] = instruction->allocatedClass();
    }
    return json;
}

Json sourceJson(Probes& probes, const ProbedMethod& method, int bci)
{
    const SourcePlace place =
        method.logged == MethodId::None ? probes.source(method.name, bci) : probes.source({method.logged, bci});
    Json json = Json::object();
    if (!place.file.empty())
        json["file"] = place.file;
    if (place.line != Unknown)
        json["line"] = place.line;
    return json;
}

Json countsJson(Probes& probes, const MethodName& method, int bci)
{
    Json json = Json::object();
    const MethodCounts* counts = probes.measurements()->counts(method);
    if (counts && bci == EntryBci) {
        addCount(json, "executions", counts->entries);
    } else if (const InstructionCounts* own = counts ? counts->at(bci) : nullptr) {
        addCounts(json, *own);
        // Its own reason would take the place of that for the executions.
        addCount(json["completions"], "count", own->completions);
    }
    return json;
}

Json calleesJson(Probes& probes, const MethodName& method, int bci)
{
    const MethodCounts* counts = probes.measurements()->counts(method);
    const InstructionCounts* call = counts ? counts->at(bci) : nullptr;
    if (!call || !isInvoke(call->opcode))
        return nullptr;
    Json callees = Json::array();
    for (const CountedCallee& callee : probes.measurements()->run().counts()->calleesAt(method, *call)) {
        callees.push_back({{"method", callee.method.exact()}});
        addCount(callees.back(), "count", callee.count);
    }
    return callees;
}

Json samplesJson(Probes& probes, const MethodName& method, int bci)
{
    Json json = Json::object();
    if (const auto samples = probes.measurements()->samples(method, bci)) {
        json["samples"] = samples->self;
        json["total_samples"] = samples->total;
    }
    if (const auto bytes = probes.measurements()->allocatedBytes(method, bci))
        json["allocated_bytes"] = *bytes;
    return json;
}

Json stackFrameJson(const Profile& profile, StackId stack)
{
    const StackFrame& frame = profile.frame(stack);
    const SampledMethod& method = profile.method(frame.method);
    Json json{{"method", method.isJava() ? method.name.exact() : method.name.name}, {"bci", frame.bci}};
    if (!method.isJava())
        json["native"] = true;
    return {{"frame", std::move(json)},
            {"caller", frame.caller == StackId::None ? Unknown : static_cast<int>(frame.caller)}};
}

} // namespace jitlens
