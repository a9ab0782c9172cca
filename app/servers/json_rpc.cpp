#include "app/servers/json_rpc.h"

#include "model/base/failure.h"

#include <fmt/format.h>

#include <istream>

namespace jitlens {
namespace {

using Code = RpcError::Code;

Json answerOne(const ClientJson& message, const RpcHandler& handle)
{
    const bool isRequest = message.contains("id");
    const bool hasPlainId = isRequest && (message["id"].is_string() || message["id"].is_number());
    const Json id = hasPlainId ? Json(message["id"]) : Json();
    if (!message.contains("method") && (message.contains("result") || message.contains("error")))
        return {};
    if (!message.contains("method") || !message["method"].is_string() || isRequest != hasPlainId)
        return errorAnswer(
            {Code::InvalidRequest, "A request is an object with a method, and a text or a number as its id."}, id);
    const auto failure = [&](const RpcError& error) { return isRequest ? errorAnswer(error, id) : Json(); };
    try {
        static const ClientJson noParams = ClientJson::object();
        const bool hasParams = message.contains("params") && !message["params"].is_null();
        Json result = handle(message["method"].get<std::string>(), hasParams ? message["params"] : noParams);
        return isRequest ? Json{{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}} : Json();
    } catch (const RpcError& error) {
        return failure(error);
    } catch (const ClientJson::exception& error) {
        return failure(
            {Code::InvalidParams, fmt::format("A parameter is missing or has another type: {}", error.what())});
    } catch (const std::exception& error) {
        return failure({Code::Internal, failureText(error, "Out of memory. Try the log of a shorter run.")});
    }
}

} // namespace

Json errorAnswer(const RpcError& error, const Json& id)
{
    return {
        {"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", static_cast<int>(error.code)}, {"message", error.what()}}}};
}

RpcError messageTooLong()
{
    return {Code::InvalidRequest, fmt::format("A message can have at most {} MiB.", MostMessageBytes >> 20)};
}

Json answerMessage(const std::string& text, const RpcHandler& handle)
{
    constexpr std::size_t largestBatch = 100;
    const auto message = ClientJson::parse(text, nullptr, false);
    if (message.is_discarded())
        return errorAnswer({Code::Parse, "The message is not JSON in UTF-8."});
    if (!message.is_array() || message.empty())
        return answerOne(message, handle);
    if (message.size() > largestBatch)
        return errorAnswer({Code::InvalidRequest, fmt::format("A batch can have at most {} messages.", largestBatch)});
    Json answers;
    for (const ClientJson& each : message) {
        if (Json answer = answerOne(each, handle); !answer.is_null())
            answers.push_back(std::move(answer));
    }
    return answers;
}

std::optional<std::string> readLine(std::istream& in, std::size_t mostBytes)
{
    std::string line;
    for (char each = 0; in.get(each) && each != '\n';) {
        if (line.size() <= mostBytes)
            line += each;
    }
    return in || !line.empty() ? std::optional(std::move(line)) : std::nullopt;
}

} // namespace jitlens
