#include "model/run/run.h"

#include "model/source/class_file_names.h"

namespace jitlens {
namespace {

Run::Inputs withSourceNames(Run::Inputs inputs)
{
    auto names = std::make_shared<const ClassFileNames>(inputs.log->withSourceNames(nullptr), inputs.classes);
    inputs.log = std::make_shared<const JitLog>(inputs.log->withSourceNames(std::move(names)));
    return inputs;
}

} // namespace

Run::Run(Inputs inputs)
    : m_inputs(withSourceNames(std::move(inputs)))
    , m_profile(m_inputs.measurement ? std::make_shared<const MeasuredProfile>(m_inputs.profile, *m_inputs.measurement)
                                     : m_inputs.profile)
    , m_listings(std::make_shared<const ListingBuilder>(m_inputs.log, m_inputs.classes, m_inputs.counts))
    , m_assemblies(std::make_shared<const AssemblyBuilder>(m_inputs.log, m_inputs.machineCode))
    , m_inspector(std::make_shared<const Inspector>(m_listings, m_assemblies, m_profile))
{
}

std::string Run::fileName() const
{
    return path().substr(path().rfind('/') + 1);
}

std::optional<Owner> Run::ownerOfLines(const SampledMethod& method) const
{
    if (!method.isJava() || isGeneratedClass(method.name.holder))
        return std::nullopt;
    return ownerOf(method.name.holder);
}

const std::shared_ptr<const Heat>& Run::heat() const
{
    std::call_once(m_counting, [this] {
        if (auto sampled = profile(); sampled && !sampled->samples().empty())
            m_heat = std::make_shared<const Heat>(std::move(sampled));
    });
    return m_heat;
}

const MethodIndex& Run::methods() const
{
    std::call_once(m_indexing, [this] {
        m_methods.emplace(log(), [this](const std::string& className) { return ownerOf(className); });
    });
    return *m_methods;
}

} // namespace jitlens
