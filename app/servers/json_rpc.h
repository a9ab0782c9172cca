#pragma once

#include "views/export/json_output.h"

#include <functional>
#include <stdexcept>

// JSON-RPC 2.0, which both servers speak.
namespace jitlens {

constexpr std::size_t MostMessageBytes = 16 << 20;

// What a client sent. Its objects find a key at once, however many they have. Copying or printing one recurses as deep
// as the client likes, so it is only ever read in place.
using ClientJson = nlohmann::json;

struct RpcError : std::runtime_error
{
    enum class Code : int {
        Parse = -32700,
        InvalidRequest = -32600,
        NoSuchMethod = -32601,
        InvalidParams = -32602,
        Internal = -32603,
        NotInitialised = -32002,
    };

    RpcError(Code kind, const std::string& message)
        : std::runtime_error(message)
        , code(kind)
    {
    }

    Code code;
};

// It gives the result, which is dropped for a notification, or throws.
using RpcHandler = std::function<Json(const std::string& method, const ClientJson& params)>;

// Null for a notification, and for a client's response.
Json answerMessage(const std::string& text, const RpcHandler& handle);
Json errorAnswer(const RpcError& error, const Json& id = {});
RpcError messageTooLong();

// Nothing at the end of the input. A longer line is read to its end, and cut to one byte more than the most.
std::optional<std::string> readLine(std::istream& in, std::size_t mostBytes);

} // namespace jitlens
