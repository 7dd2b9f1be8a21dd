#include "trace_file.hpp"

#include <algorithm>

#include "failure.hpp"

namespace miniobjc::command {
namespace {

constexpr int newestVersion = 1;
constexpr int maxNesting = 16;
constexpr int maxDepth = 100'000;

std::string_view takeLine(std::string_view& bytes) {
    const std::string_view line = bytes.substr(0, bytes.find('\n'));
    bytes.remove_prefix(std::min(line.size() + 1, bytes.size()));
    return line;
}

/// Null unless it is a JSON object.
Record parse(std::string_view line) {
    bool isTooDeep = false;
    Record record = Record::parse(
        line,
        [&](int depth, Record::parse_event_t, Record&) {
            return !(isTooDeep |= depth > maxNesting);
        },
        false);
    return record.is_object() && !isTooDeep ? record : Record();
}

bool isText(const Record& value) {
    return value.is_string();
}

bool isCount(const Record& value) {
    return value.is_number_unsigned();
}

bool isDepth(const Record& value) {
    return isCount(value) && value <= maxDepth;
}

bool isFlag(const Record& value) {
    return value.is_boolean();
}

bool isWord(const Record& value) {
    const std::string text = isText(value) ? value.get<std::string>() : "";
    return text.size() > 2 && text.size() <= 18 && text.starts_with("0x") &&
           text.find_first_not_of("0123456789abcdef", 2) == std::string::npos;
}

bool isListOfText(const Record& value) {
    return value.is_array() && std::all_of(value.begin(), value.end(), isText);
}

bool isListOfMethods(const Record& value) {
    return value.is_array() && std::all_of(value.begin(), value.end(), [](const Record& method) {
               return method.contains("name") && isText(method["name"]);
           });
}

/// The name of a field that is missing or of the wrong type, or null.
const char* badField(const Record& record) {
    if (!record.contains("type") || !isText(record["type"])) {
        return "type";
    }
    const std::string type = record["type"];
    const bool isEvent = type == "event";
    struct Field {
        const char* name;
        bool (*isRight)(const Record&);
        bool isRequired = false;
    };
    const Field fields[] = {
        {"text", isText, isEvent || type == "output" || type == "source" || type == "exit"},
        {"kind", isText, isEvent},
        {"depth", isDepth, isEvent},
        {"thread", isCount, isEvent},
        {"name", isText, type == "class" || type == "object"},
        {"isa", type == "class" ? isText : isWord, type == "class"},
        {"class", isText, type == "object"},
        {"path", isText, type == "source"},
        {"file", isCount, type == "source"},
        {"limit", isCount, type == "cut"},
        {"superclass", isText},
        {"object", isText},
        {"newClass", isText},
        {"selector", isText},
        {"other", isText},
        {"key", isText},
        {"policy", isText},
        {"slot", isText},
        {"pool", isText},
        {"tagged", isText},
        {"code", isText},
        {"line", isCount},
        {"printed", isCount},
        {"count", isCount},
        {"internal", isFlag},
        {"builtin", isFlag},
        {"meta", isFlag},
        {"cache", isListOfText},
        {"methods", isListOfMethods},
    };
    for (const auto& [name, isRight, isRequired] : fields) {
        if (record.contains(name) ? !isRight(record[name]) : isRequired) {
            return name;
        }
    }
    return nullptr;
}

Record readHeader(std::string_view line) {
    const Record given = parse(line);
    if (!given.contains("format") || given["format"] != "miniobjc-trace") {
        fail("this is not a trace: it does not begin with a miniobjc-trace header");
    }
    const Record version = given.value("version", Record());
    if (!isCount(version) || version < 1 || version > newestVersion) {
        fail("this trace is of version {}, and this miniobjc reads versions up to {}",
             version.dump(), newestVersion);
    }
    Record header{{"format", given["format"]}, {"version", version}};
    for (const char* field : {"program", "arch"}) {
        if (!given.contains(field) || !isText(given[field])) {
            fail("line 1 of the trace has a missing or wrong \"{}\"", field);
        }
        header[field] = given[field];
    }
    return header;
}

}  // namespace

Records readTrace(std::string_view bytes) {
    Records records;
    records.push_back(readHeader(takeLine(bytes)));
    for (std::size_t number = 2; !bytes.empty(); ++number) {
        const std::string_view line = takeLine(bytes);
        if (line.find_first_not_of(" \t\r") == std::string_view::npos) {
            continue;
        }
        Record record = parse(line);
        if (record.is_null() && bytes.find_first_not_of(" \t\r\n") == std::string_view::npos) {
            records.push_back({{"type", "truncated"}});
            break;
        }
        if (record.is_null()) {
            fail("line {} of the trace is not a JSON object", number);
        }
        if (const char* field = badField(record)) {
            fail("line {} of the trace has a missing or wrong \"{}\"", number, field);
        }
        records.push_back(std::move(record));
    }
    return records;
}

void insertOutput(Records& records, std::string_view printed) {
    Records merged;
    std::size_t done = 0;
    const auto catchUp = [&](std::size_t offset) {
        offset = std::min(offset, printed.size());
        if (offset > done) {
            merged.push_back({{"type", "output"}, {"text", printed.substr(done, offset - done)}});
            done = offset;
        }
    };
    for (Record& record : records) {
        const bool isLast =
            record.contains("type") && (record["type"] == "end" || record["type"] == "truncated");
        catchUp(isLast ? printed.size() : record.value("printed", std::size_t{0}));
        record.erase("printed");
        merged.push_back(std::move(record));
    }
    catchUp(printed.size());
    records = std::move(merged);
}

}  // namespace miniobjc::command
