#include "trace/steps.hpp"

#include <cctype>

namespace miniobjc::command {

std::string_view Recording::textOf(Line line) const {
    const auto source = sources.find(line.file);
    return source != sources.end() && line.number - 1 < source->second.size()
               ? source->second[line.number - 1]
               : std::string_view();
}

bool Recording::mentions(Line line, std::string_view name) const {
    const std::string_view text = textOf(line);
    const auto isLetter = [&](std::size_t at) {
        return at < text.size() && std::isalnum(text[at] & 0xff) != 0;
    };
    std::size_t at = name.empty() ? text.npos : text.find(name);
    while (at != text.npos && (isLetter(at - 1) || isLetter(at + name.size()))) {
        at = text.find(name, at + 1);
    }
    return at != text.npos;
}

}  // namespace miniobjc::command
