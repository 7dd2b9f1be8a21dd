#include "missing_api.hpp"

#include <algorithm>
#include <regex>
#include <sstream>

#include "core/base/spelling.hpp"
#include "text.hpp"

namespace miniobjc::command {
namespace {

struct Rule {
    std::regex error;
    const char* name;  // In terms of the error's groups.
};

std::vector<Rule> makeRules() {
    const std::string apples =
        R"(((?:k?(?:NS|UI|CF|CG|CA|AV|WK|CL|MK|OS|Sec)[A-Z_]|_?(?:dispatch|mach|dyld|os|objc_debug)_)\w+))";
    const std::string type = "'(?:__kindof )?" + apples + "[^']*'";
    return {
        {std::regex(R"('((?:[A-Z]\w+|mach|mach-o|libkern|os)/[^']+)' file not found)"), "<$1>"},
        {std::regex("undefined (?:reference to .|symbol: )(?:OBJC_CLASS_\\$_)?" + apples), "$1"},
        {std::regex("expected a type: " + apples), "$1"},
        {std::regex("(?:undeclared identifier|unknown type name|unknown receiver|declaration for|"
                    "undeclared function|declaration of function|or protocol named|"
                    "no type named) '" +
                    apples + "'"),
         "$1"},
        {std::regex("no visible @interface for " + type + " declares the selector '([^']+)'"),
         "-[$1 $2]"},
        {std::regex("property '(\\w+)' not found on object of type " + type), "$2.$1"},
    };
}

/// NSStrng is a slip, where NSLocale is not, whatever clang suggests for it.
bool isMisspelt(const std::string& line) {
    static const std::regex suggestion(R"('(\w+)'[^;]*; did you mean '(\w+)')");
    std::smatch match;
    if (!std::regex_search(line, match, suggestion)) {
        return false;
    }
    const std::string written = match[1];
    const std::string suggested = match[2];
    runtime::NearestWord nearest(written);
    nearest.consider(suggested);
    // NSDateFormatter is not a slip for NSFormatter.
    return nearest.isClose() && written.size() <= suggested.size() + 2;
}

/// Each error of the compiler or of the linker, with no colour.
Words errorsIn(const std::string& messages) {
    constexpr std::size_t longestLine = 2000;  // std::regex takes stack for each character.
    const std::regex colour("\033\\[[0-9;]*m");
    Words lines;
    std::istringstream stream(messages);
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(std::regex_replace(line.substr(0, longestLine), colour, ""));
    }
    Words errors;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        std::string error = lines[index];
        // Of an unknown type in a method, clang gives only the place: a line, and a ^ under it.
        if (error.ends_with("error: expected a type") && index + 2 < lines.size()) {
            const std::string& code = lines[index + 1];
            error += ": " + code.substr(std::min(lines[index + 2].find('^'), code.size()));
        }
        if (error.find("error: ") != error.npos ||
            error.find("undefined reference") != error.npos) {
            errors.push_back(error);
        }
    }
    return errors;
}

}  // namespace

std::string needsInProse(const std::string& messages) {
    const std::vector<Rule> rules = makeRules();
    Words names;
    for (const std::string& error : errorsIn(messages)) {
        for (const Rule& rule : rules) {
            std::smatch match;
            if (std::regex_search(error, match, rule.error) && !isMisspelt(error) &&
                std::count(names.begin(), names.end(), match.format(rule.name)) == 0) {
                names.push_back(match.format(rule.name));
            }
        }
    }
    if (names.empty()) {
        return {};
    }
    return "It needs " + inProse(names) + (names.size() == 1 ? ", which is" : ", which are") +
           " outside miniobjc";
}

}  // namespace miniobjc::command
