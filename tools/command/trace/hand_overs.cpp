#include "trace/hand_overs.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>
#include <utility>

namespace miniobjc::command {
namespace {

struct SourceToken {
    std::string_view text;  // A word, or one other character.
    std::size_t line;
};

using SourceTokens = std::span<const SourceToken>;

struct SourceFunction {
    std::size_t file;
    std::size_t first;
    std::size_t last;
    std::string_view name;  // Empty if it has no parameter.
    bool isDealloc;
    bool handsOver = false;
};

bool isOfWord(char character) {
    return std::isalnum(character & 0xff) != 0 || character == '_';
}

/// Without directives, line comments and strings.
std::vector<SourceToken> tokensOf(const std::vector<std::string>& lines) {
    std::vector<SourceToken> tokens;
    for (std::size_t number = 1; number <= lines.size(); ++number) {
        std::string_view rest = lines[number - 1];
        bool isQuoted = false;
        while (!rest.empty() && (isQuoted || !(rest.starts_with("//") || rest.starts_with('#')))) {
            const std::size_t word = std::ranges::find_if_not(rest, isOfWord) - rest.begin();
            const std::string_view text =
                rest.substr(0, rest[0] == '\\' ? 2 : std::max<std::size_t>(word, 1));
            rest.remove_prefix(text.size());
            isQuoted ^= text == "\"";
            if (!isQuoted && std::isspace(text[0] & 0xff) == 0) {
                tokens.push_back({text, number});
            }
        }
    }
    return tokens;
}

bool isAt(SourceTokens tokens, std::size_t index, std::string_view text) {
    return index < tokens.size() && tokens[index].text == text;
}

bool beginsHandOver(SourceTokens tokens) {
    constexpr std::array<std::string_view, 8> takers{"dispatch_set_context",
                                                     "dispatch_queue_set_specific",
                                                     "pthread_create",
                                                     "pthread_setspecific",
                                                     "thrd_create",
                                                     "CFRunLoopObserverContext",
                                                     "CFRunLoopSourceContext",
                                                     "CFRunLoopTimerContext"};
    const std::string_view word = tokens[0].text;
    if (word == "context" || word.ends_with("Pointer")) {
        return isAt(tokens, 1, ":") && !isAt(tokens, 2, "nil") && !isAt(tokens, 2, "NULL");
    }
    return (word.starts_with("dispatch_") && word.ends_with("_f")) ||
           std::ranges::count(takers, word) != 0;
}

bool beginsParameters(SourceTokens tokens) {
    const bool isEmpty = isAt(tokens, 2, ")") || (isAt(tokens, 2, "void") && isAt(tokens, 3, ")"));
    return isOfWord(tokens[0].text[0]) &&
           (isAt(tokens, 1, ":") || (isAt(tokens, 1, "(") && !isEmpty));
}

/// Whatever is in outermost braces is taken for a function, which errs on the side of doubt.
struct SourceFunctions {
    std::vector<SourceFunction> all;
    std::map<std::string_view, std::vector<std::size_t>> byWordUsed;

    void read(std::size_t file, SourceTokens tokens) {
        std::string_view name;
        std::string_view before;
        for (std::size_t depth = 0; !tokens.empty(); tokens = tokens.subspan(1)) {
            const auto [text, line] = tokens[0];
            if (depth == 0 && text == "{") {
                all.push_back({file, line, line, std::exchange(name, {}), before == "dealloc"});
                depth = 1;
            } else if (depth > 0) {
                depth += text == "{" ? 1 : 0;
                depth -= text == "}" ? 1 : 0;
                all.back().last = line;
                all.back().handsOver |= beginsHandOver(tokens);
                byWordUsed[text].push_back(all.size() - 1);
            } else if (text.find_first_of(";@+-") == 0) {
                name = {};
            } else if (name.empty() && beginsParameters(tokens)) {
                name = text;
            }
            before = text;
        }
    }
};

}  // namespace

HandOvers::HandOvers(const Recording& recording) {
    SourceFunctions functions;
    for (const auto& [file, lines] : recording.sources) {
        functions.read(file, tokensOf(lines));
    }
    std::vector<std::size_t> pending;
    for (std::size_t index = 0; index < functions.all.size(); ++index) {
        if (functions.all[index].handsOver) {
            pending.push_back(index);
        }
    }
    while (!pending.empty()) {
        const SourceFunction& function = functions.all[pending.back()];
        pending.pop_back();
        mayHappenInDealloc |= function.isDealloc;
        for (std::size_t line = function.first; line <= function.last; ++line) {
            lines_.emplace(function.file, line);
        }
        for (const std::size_t caller : std::exchange(functions.byWordUsed[function.name], {})) {
            if (!std::exchange(functions.all[caller].handsOver, true)) {
                pending.push_back(caller);
            }
        }
    }
}

}  // namespace miniobjc::command
