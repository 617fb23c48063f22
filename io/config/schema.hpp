#pragma once

#include <string>

namespace undula {

/// The JSON Schema of a config. It cannot know units, nor what one key asks of another.
std::string json_schema();

/// The reference page of every key, in Markdown.
std::string reference_page();

}  // namespace undula
