#pragma once

#include "model/instrument/filter.h"
#include "parsers/source/file_places.h"

#include <span>

// The questions that a coding agent can ask.
namespace jitlens {

struct ToolQuestion
{
    const Run& run;
    FilePlaces& places;
    Filter filter;
    std::string method;
    std::string caller;
    // Only for the tool that compares.
    SharedRun baseline;
};

// Its items are worded only when their page is asked for, since that reads source files.
struct ToolAnswer
{
    std::vector<std::string> head;
    std::size_t itemCount = 0;
    std::function<std::string(std::size_t)> item;
};

struct ToolArgument
{
    std::string_view name;
    std::string_view type;
    std::string_view description;
    bool isRequired = false;
};

struct McpTool
{
    std::string_view name;
    std::string_view description;
    // Beside those that all have.
    std::vector<ToolArgument> arguments;
    // Throws InputError.
    ToolAnswer (*answer)(const ToolQuestion&);
};

const std::vector<McpTool>& mcpTools();

} // namespace jitlens
