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

/// The name of a field that is missing or of the wrong type, if there is one.
std::string badField(const Record& record) {
    const auto isBad = [&](const char* field, bool isRequired, auto isRight) {
        return record.contains(field) ? !isRight(record[field]) : isRequired;
    };
    const auto isText = [](const Record& value) { return value.is_string(); };
    if (isBad("type", true, isText)) {
        return "type";
    }
    const std::string type = record["type"];
    const bool hasText = type == "event" || type == "output" || type == "source" || type == "exit";
    for (const auto& [field, isRequired] : {std::pair{"text", hasText},
                                            {"kind", type == "event"},
                                            {"name", type == "class" || type == "object"},
                                            {"path", type == "source"},
                                            {"superclass", false},
                                            {"isa", type == "class"},
                                            {"class", false},
                                            {"object", false},
                                            {"newClass", false}}) {
        if (isBad(field, isRequired, isText)) {
            return field;
        }
    }
    for (const auto& [field, isRequired] : {std::pair{"depth", type == "event"},
                                            {"thread", type == "event"},
                                            {"file", type == "source"},
                                            {"line", false},
                                            {"printed", false},
                                            {"limit", type == "cut"}}) {
        if (isBad(field, isRequired,
                  [](const Record& value) { return value.is_number_unsigned(); })) {
            return field;
        }
    }
    for (const char* field : {"internal", "builtin", "meta"}) {
        if (isBad(field, false, [](const Record& value) { return value.is_boolean(); })) {
            return field;
        }
    }
    return record.value("depth", std::size_t{0}) > maxDepth ? "depth" : "";
}

}  // namespace

bool looksLikeTrace(std::string_view bytes) {
    const Record header = parse(takeLine(bytes));
    return header.contains("format") && header["format"] == "miniobjc-trace";
}

Records readTrace(std::string_view bytes) {
    if (!looksLikeTrace(bytes)) {
        fail("this is not a trace: it does not begin with a miniobjc-trace header");
    }
    Records records{parse(takeLine(bytes))};
    const Record version = records[0].value("version", Record());
    if (!version.is_number_unsigned() || version < 1 || version > newestVersion) {
        fail("this trace is of version {}, and this miniobjc reads versions up to {}",
             version.dump(), newestVersion);
    }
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
        if (const std::string field = badField(record); !field.empty()) {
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
