#include "missing_api.hpp"

#include <algorithm>
#include <regex>
#include <sstream>

#include "core/base/spelling.hpp"

namespace miniobjc::command {
namespace {

struct Rule {
    std::regex error;
    const char* name;  // In terms of the error's groups.
};

std::vector<Rule> makeRules() {
    const std::string apples =
        R"(((?:k?(?:NS|UI|CF|CG|CA|AV|WK|CL|MK|OS|Sec)[A-Z_]|_?(?:dispatch|mach|dyld|os)_)\w+))";
    const std::string type = "'(?:__kindof )?" + apples + "[^']*'";
    return {
        {std::regex(R"('((?:(?:[A-Z]\w*Kit|Core\w+|\w*Foundation|Cocoa|Security|CommonCrypto|)"
                    R"(QuartzCore|SystemConfiguration|Photos|Metal|Darwin|mach|mach-o|libkern|os)/)"
                    R"([^']+))' file not found)"),
         "<$1>"},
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

/// NSStrng is a slip, where NSURL is not, whatever clang suggests for it.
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
    return nearest.isClose();
}

}  // namespace

Words missingApiIn(const std::string& messages) {
    constexpr std::size_t longestLine = 2000;  // std::regex takes stack for each character.
    const std::vector<Rule> rules = makeRules();
    Words names;
    std::istringstream lines(messages);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t start = line.find("error: ");
        const std::string error = start == line.npos ? "" : line.substr(start, longestLine);
        for (const Rule& rule : rules) {
            std::smatch match;
            if (std::regex_search(error, match, rule.error) && !isMisspelt(error) &&
                std::count(names.begin(), names.end(), match.format(rule.name)) == 0) {
                names.push_back(match.format(rule.name));
            }
        }
    }
    return names;
}

}  // namespace miniobjc::command
