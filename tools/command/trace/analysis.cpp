#include "trace/analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "inspect/kind_names.hpp"
#include "trace/verdict.hpp"

namespace miniobjc::command {
namespace {

constexpr std::array holdNames{"", "strong", "weak", "unsafe"};

Line lineOf(const Record& record) {
    return {record.value("file", std::size_t{0}), record.value("line", std::size_t{0})};
}

void addLine(Line line, Record& record) {
    if (line.number != 0) {
        record["file"] = line.file;
        record["line"] = line.number;
    }
}

Change readChange(const Record& record) {
    Change change{.thing = record["thing"], .line = lineOf(record)};
    if (record.contains("function")) {
        change.call = {record.value("thread", std::size_t{1}),
                       record.value("level", std::size_t{0}), record["function"]};
        if (record.contains("arc")) {
            change.call->usesArc = record["arc"].get<bool>();
        }
    }
    if (record.contains("text")) {
        change.text = record["text"].get<std::string>();
    }
    if (const auto set = record.find("set"); set != record.end()) {
        for (const Record& field : *set) {
            const auto* hold = std::ranges::find(holdNames, field.value("hold", ""));
            change.set.push_back(
                {field["name"], field.value("value", ""), field.value("to", ""),
                 static_cast<Hold>((hold - holdNames.begin()) % holdNames.size())});
        }
    }
    change.unset = record.value("unset", std::vector<std::string>());
    change.isGone = record.value("gone", false);
    return change;
}

Record writeChange(const Change& change) {
    Record record{{"thing", change.thing}};
    if (change.call) {
        record["thread"] = change.call->thread;
        record["level"] = change.call->level;
        record["function"] = change.call->function;
    }
    addLine(change.line, record);
    if (change.text) {
        record["text"] = *change.text;
    }
    if (change.count) {
        record["count"] = *change.count;
    }
    for (const Field& field : change.set) {
        Record& entry = record["set"].emplace_back();
        entry["name"] = field.name;
        entry[field.to.empty() ? "value" : "to"] = field.to.empty() ? field.value : field.to;
        if (!field.to.empty() || field.hold == Hold::Weak) {
            entry["hold"] = holdNames[static_cast<std::size_t>(field.hold)];
        }
    }
    if (!change.unset.empty()) {
        record["unset"] = change.unset;
    }
    if (change.isGone) {
        record["gone"] = true;
    }
    return record;
}

Step readStep(const Record& record) {
    static const std::map<std::string, std::string Step::*> texts{
        {"type", &Step::type}, {"object", &Step::object},     {"other", &Step::other},
        {"class", &Step::cls}, {"selector", &Step::selector}, {"via", &Step::via},
        {"key", &Step::key},   {"variable", &Step::variable}, {"policy", &Step::policy},
        {"pool", &Step::pool}, {"exception", &Step::text},    {"value", &Step::text}};
    Step step;
    for (auto field = record.begin(); field != record.end(); ++field) {
        if (const auto text = texts.find(field.key()); text != texts.end()) {
            step.*text->second = *field;
        }
    }
    const std::vector<std::string>& kinds = runtime::kindNames();
    if (const auto kind = std::ranges::find(kinds, record.value("kind", "")); kind != kinds.end()) {
        step.kind = static_cast<Trace>(kind - kinds.begin());
    }
    step.text = step.type == "output" ? record.value("text", "") : step.text;
    step.thread = record.value("thread", std::size_t{1});
    step.depth = record.value("depth", std::size_t{0});
    step.line = lineOf(record);
    step.isInternal = record.value("internal", false);
    step.hasRawIsa = std::stoull(record.value("isa", "1"), nullptr, 16) % 2 == 0;
    step.signal = record.value("signal", 0);
    step.isTooDeep = record.value("overflow", false) || (step.type == "cut" && step.depth != 0);
    return step;
}

/// Output that no line is known for stands just before the next event, and so behind that event's
/// changes. It must not be given those of an object that is not born yet.
void takeBackFirstFields(Step& before, Step& birth) {
    const auto isOfNewborn = [&](const Change& change) { return change.thing == birth.object; };
    std::ranges::copy_if(before.memory, std::back_inserter(birth.memory), isOfNewborn);
    std::erase_if(before.memory, isOfNewborn);
}

Recording readRecording(const Records& records) {
    static const std::set<std::string> stepTypes{"event", "output", "cut",      "crash",
                                                 "end",   "exit",   "truncated"};
    Recording recording;
    recording.hasMemory = records.front().value("memory", false);
    recording.steps.reserve(records.size());
    std::vector<Change> memory;
    for (std::size_t index = 1; index < records.size(); ++index) {
        const Record& record = records[index];
        const std::string type = record["type"];
        if (type == "memory") {
            memory.push_back(readChange(record));
        } else if (type == "class" && record.value("builtin", false)) {
            recording.builtinClasses.insert(record["name"].get<std::string>());
        } else if (type == "source") {
            std::istringstream text(record["text"].get<std::string>());
            for (std::string line; std::getline(text, line);) {
                recording.sources[record["file"]].push_back(line);
            }
        } else if (stepTypes.contains(type)) {
            Step& step = recording.steps.emplace_back(readStep(record));
            step.record = index;
            step.memory = std::exchange(memory, {});
            if (recording.steps.size() > 1 && step.isBirth()) {
                takeBackFirstFields(recording.steps.end()[-2], step);
            }
            recording.isUnfinished |= record.value("unfinished", false);
            if (type == "end" && record.contains("words")) {
                recording.hasWords = true;
                record["words"].get_to(recording.words);
                recording.unread = record.value("unread", std::vector<std::string>());
            }
        }
    }
    return recording;
}

/// A step that is referred to gets an `id`.
Record writeVerdict(const Verdict& verdict, const Recording& recording, Records& records) {
    constexpr std::array severities{"bug", "warning", "fine", "note"};
    constexpr std::array roles{"fact", "mistake", "candidate"};
    const auto refer = [&](std::optional<std::size_t> step, Record& from) {
        if (step) {
            from["step"] = records[recording.steps[*step].record]["id"] = *step;
            records[recording.steps[*step].record].erase("internal");
            addLine(recording.steps[*step].blame, from);
        }
    };
    Record findings = Record::array();
    for (const Finding& finding : verdict.findings) {
        Record& entry = findings.emplace_back(Record{{"severity", severities[finding.severity]},
                                                     {"title", finding.title},
                                                     {"things", finding.things},
                                                     {"holds", Record::array()},
                                                     {"lines", Record::array()},
                                                     {"remarks", Record::array()}});
        refer(finding.step, entry);
        for (const auto& [holder, field, object] : finding.holds) {
            entry["holds"].push_back({{"from", holder}, {"field", field}, {"to", object}});
        }
        for (const Remark& remark : finding.remarks) {
            Record& written = entry["remarks"].emplace_back(
                Record{{"text", remark.text}, {"path", remark.isPath}});
            refer(remark.step, written);
            if (const Line line = lineOf(recording, remark); line.number != 0) {
                addLine(line, written);
                addLine(line, entry["lines"].emplace_back(Record{{"role", roles[remark.role]}}));
            }
        }
    }
    return {{"type", "verdict"}, {"findings", findings}};
}

void annotate(const Step& step, Record& record) {
    if (!step.owner.empty()) {
        record["owner"] = step.owner;
    }
    if (step.line.number != 0) {
        addLine(step.blame, record);
    }
    if (!step.isInternal) {
        record.erase("internal");
    }
    for (const Change& change : step.picture) {
        record["picture"].push_back(writeChange(change));
    }
}

/// Drops the steps from the fold's on, but for those that say how the program ended.
void applyFold(const Verdict::Fold& fold, const Recording& recording, Records& records) {
    bool isNoted = false;
    for (std::size_t index = fold.step; index < recording.steps.size(); ++index) {
        const Step& step = recording.steps[index];
        Record& record = records[step.record];
        if (step.type == "event" || step.type == "output" || step.type == "cut") {
            record = std::exchange(isNoted, true)
                         ? Record()
                         : Record{{"type", "fold"},
                                  {"text",
                                   fmt::format("... and so on, for over {} calls.", fold.depth)}};
        } else if (isNoted) {
            record.erase("picture");
        }
    }
}

}  // namespace

Records analysed(Records records) {
    // What only we add is trusted further on, so it must not come from the file.
    std::erase_if(records, [](const Record& record) {
        return record.value("type", "") == "verdict" || record.value("type", "") == "fold";
    });
    for (Record& record : records) {
        for (const char* field : {"owner", "picture", "id"}) {
            record.erase(field);
        }
    }
    Recording recording = readRecording(records);
    const Ledger ledger(recording);
    const Verdict verdict = judge(recording, ledger);
    for (const Step& step : recording.steps) {
        if (recording.hasMemory) {
            annotate(step, records[step.record]);
        }
    }
    Record written = writeVerdict(verdict, recording, records);
    if (verdict.fold) {
        applyFold(*verdict.fold, recording, records);
    }
    std::erase_if(records, [](const Record& record) {
        return record.is_null() || record.value("type", "") == "memory";
    });
    if (!verdict.findings.empty()) {
        records.insert(records.end() - (records.back()["type"] == "exit" ? 1 : 0),
                       std::move(written));
    }
    return records;
}

}  // namespace miniobjc::command
