// MINIOBJC_TRACE=FILE: the events as JSON Lines, in the format of docs/tracing.md. Each line goes
// straight to the kernel, so a trace survives the crash that it leads up to.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <map>
#include <set>

#include <objc/objc-internal.h>

#include "core/base/errors.hpp"
#include "core/classes/registry.hpp"
#include "core/classes/selector.hpp"
#include "core/lifetime/associations.hpp"
#include "core/lifetime/autorelease_pool.hpp"
#include "core/lifetime/side_table.hpp"
#include "core/messaging/cache.hpp"
#include "inspect/event_text.hpp"
#include "inspect/trace_sink.hpp"

namespace miniobjc::runtime {
namespace {

using Json = nlohmann::ordered_json;

constexpr int formatVersion = 1;
constexpr std::string_view firstBytes = R"({"format":"miniobjc-trace")";
constexpr std::size_t maxSourceSize = 1 << 20;

std::string hex(std::uintptr_t word) {
    return fmt::format("{:#018x}", word);
}

std::string startOfFile(const std::string& path, std::size_t size) {
    std::string text(size, '\0');
    text.resize(std::ifstream(path, std::ios::binary)
                    .read(text.data(), static_cast<std::streamsize>(size))
                    .gcount());
    return text;
}

Json namesOf(const std::vector<SEL>& selectors) {
    Json names = Json::array();
    for (SEL selector : selectors) {
        names.push_back(nameOf(selector));
    }
    return names;
}

class Recorder : public TraceSink {
public:
    Recorder(int file, const InternalEvents& internal) : file_(file), internal_(internal) {
        put({{"format", "miniobjc-trace"},
             {"version", formatVersion},
             {"program", program_invocation_short_name},
             {"arch", MINIOBJC_ISA_CLASS_BITS == 44 ? "x86_64" : "aarch64"}});
    }

    bool wantsLines() const noexcept override { return true; }

    void write(const TraceEvent& event, const EventContext& context, ObjectNames& names) override {
        introduceClass(event.cls, names, event.kind == Trace::MethodAdded);
        introduceObject(event.object, names, event.kind == Trace::Allocated);
        const bool mayBeDead = event.kind == Trace::AssociationRemoved ||
                               (event.kind == Trace::AssociationSet && (event.number & 1) == 0);
        introduceObject(mayBeDead ? nil : event.other, names, false);

        Json record{{"type", "event"},
                    {"kind", kindName(event.kind)},
                    {"thread", context.thread},
                    {"depth", context.depth}};
        if (context.line != nullptr) {
            record["file"] = introduceSource(context.line->path);
            record["line"] = context.line->line;
        }
        record["text"] = describe(event, names);
        const auto set = [&](const char* field, bool isPresent, const auto& value) {
            if (isPresent) {
                record[field] = value;
            }
        };
        set("internal", context.isInternal, true);
        set("object", event.object != nil, names.of(event.object));
        set("class", event.cls != Nil, names.of(event.cls));
        set("selector", event.selector != nullptr, sel_getName(event.selector));
        set("other", event.other != nil, names.ofPossiblyDead(event.other));
        set("code", !context.code.empty(), context.code);
        addDetails(event, names, record);
        // How much the program has printed, if that goes to a file, as `miniobjc trace` arranges.
        const off_t printed = lseek(STDOUT_FILENO, 0, SEEK_CUR);
        set("printed", printed > std::exchange(printed_, printed), printed);
        put(record);

        if (event.kind == Trace::Allocated && event.address == nullptr) {
            live_[disguise(event.object)] = names.of(event.object);
        } else if (event.kind == Trace::ClassDisposed) {
            known_.erase(event.cls);
            if (event.cls->metaclass()->data()->nonMetaClass ==
                event.cls) {  // A duplicate shares it.
                known_.erase(event.cls->metaclass());
            }
        } else if (event.kind == Trace::Freed || event.kind == Trace::ClearDeallocating) {
            live_.erase(disguise(event.object));
        }
    }

    void cut(std::size_t limit) override { put({{"type", "cut"}, {"limit", limit}}); }

    /// What the runtime's tables really hold, against which a viewer can check its own reckoning.
    void end(ObjectNames& names, bool hasSeenAll) override {
        if (!hasSeenAll) {  // Then what we know of may be long gone.
            return put({{"type", "end"}});
        }
        const auto associations = findAssociations([](const AssociationEntry&) { return true; });
        std::map<std::uintptr_t, std::string> live;
        {
            const std::lock_guard guard(runtimeLock);
            live = live_;
        }
        Json objects = Json::object();
        for (const auto& [disguised, name] : live) {
            id object = reinterpret_cast<id>(~disguised);
            const LockedSideTable table(object);
            const std::lock_guard guard(runtimeLock);
            if (live_.contains(disguised) && isKnownClass(object->getIsa())) {
                objects[name] = stateOf(object, *table.operator->(), associations, names);
            }
        }
        const std::lock_guard guard(runtimeLock);
        Json classes = Json::object();
        for (Class cls : known_) {
            Json& state = classes[names.of(cls)] = describeClass(cls, names, false);
            for (Json& method : state["methods"]) {
                method = Json(method["name"]);
            }
        }
        Json pools = Json::array();
        for (const PendingRelease& entry : pendingReleases()) {
            pools.push_back(entry.token != nullptr ? names.of("pool", entry.token)
                                                   : names.of(entry.object));
        }
        put({{"type", "end"},
             {"state", {{"objects", objects}, {"classes", classes}, {"pools", pools}}}});
    }

private:
    void put(const Json& record) {
        const std::string line = record.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
        for (std::string_view rest = line; !rest.empty() && !hasFailed_;) {
            const ssize_t written = ::write(file_, rest.data(), rest.size());
            if (written < 0 && errno != EINTR) {
                hasFailed_ = true;
                log("The trace stops here, since it cannot be written: {}.", std::strerror(errno));
            }
            rest.remove_prefix(std::max<ssize_t>(written, 0));
        }
    }

    static Json describeClass(Class cls, ObjectNames& names, bool withoutNewestMethod) {
        Json methods = Json::array();
        for (const objc_method& method : cls->data()->methods) {
            // A list is attached whole. Those of it that have no owner yet have events to come.
            if (method.owner != Nil && !std::exchange(withoutNewestMethod, false)) {
                methods.push_back({{"name", nameOf(method.name())}});
                if (!method.category.empty()) {
                    methods.back()["category"] = method.category;
                }
            }
        }
        Json record{{"methods", methods},
                    {"cache", namesOf(cachedSelectors(cls))},
                    {"buckets", cacheCapacity(cls)}};
        if (Class superclass = cls->superclass) {
            record["superclass"] = names.of(superclass);
        }
        return record;
    }

    void introduceClass(Class cls, ObjectNames& names, bool withoutNewestMethod = false) {
        if (cls == Nil || !known_.insert(cls).second) {
            return;
        }
        introduceClass(cls->superclass, names);
        Json record{{"type", "class"},
                    {"name", names.of(cls)},
                    {"isa", names.of(cls->getIsa())},
                    {"meta", cls->isMeta()},
                    {"builtin", internal_.isBuiltin(cls)},
                    {"ivars", Json::array()}};
        for (const objc_ivar& ivar : cls->data()->ivars) {
            record["ivars"].push_back(ivar.name);
        }
        record.update(describeClass(cls, names, withoutNewestMethod));
        put(record);
        introduceClass(cls->getIsa(), names);
    }

    void introduceObject(id object, ObjectNames& names, bool isBeingAllocated) {
        if (object == nil) {
            return;
        }
        if (object_isClass(object)) {
            return introduceClass(static_cast<Class>(object), names);
        }
        introduceClass(realClass(object), names);
        const bool isNew =
            isTaggedPointer(object) ? tagged_.insert(object).second : !names.knows(object);
        if (!isNew) {
            return;
        }
        Json record{
            {"type", "object"}, {"name", names.of(object)}, {"class", names.of(realClass(object))}};
        if (isTaggedPointer(object)) {
            record["tagged"] = fmt::format("{:#x}", _objc_getTaggedPointerValue(object));
        } else {
            record["isa"] = hex(object->isa.load().bits());
        }
        if (!isBeingAllocated) {
            put(record);
        }
    }

    std::size_t introduceSource(const std::string& path) {
        const auto [known, isNew] = sources_.try_emplace(path, sources_.size());
        if (isNew) {
            put({{"type", "source"},
                 {"file", known->second},
                 {"path", path},
                 {"text", startOfFile(path, maxSourceSize)}});
        }
        return known->second;
    }

    void addDetails(const TraceEvent& event, ObjectNames& names, Json& record) {
        const Trace kind = event.kind;
        if ((kind >= Trace::Allocated && kind <= Trace::ClassChanged) ||
            kind == Trace::RootDealloc) {
            record["isa"] = hex(event.number);
        }
        switch (kind) {
            case Trace::Allocated:
                record["class"] = names.of(event.object->getIsa());
                break;
            case Trace::ClassChanged:
                record["newClass"] = names.of(std::bit_cast<isa_t>(event.number).cls());
                break;
            case Trace::SuperclassChanged:
                introduceClass(event.cls->superclass, names);
                record["newClass"] = names.of(event.cls->superclass.load());
                break;
            case Trace::MethodAdded:
            case Trace::MethodFound:
                if (!event.text.empty()) {
                    record["category"] = event.text;
                }
                break;
            case Trace::CacheFilled:
                record["miss"] = event.number != 0;
                break;
            case Trace::CacheGrown:
                record["buckets"] = event.number;
                break;
            case Trace::SideCountChanged:
                record["count"] = event.number;
                break;
            case Trace::AssociationSet:
                record["policy"] = policyName(event.number);
                [[fallthrough]];
            case Trace::AssociationRemoved:
                record["key"] = names.of("key", event.address);
                break;
            case Trace::WeakRegistered:
            case Trace::WeakUnregistered:
            case Trace::WeakZeroed:
                record["slot"] = names.of("weak", event.address);
                break;
            case Trace::PoolPushed:
            case Trace::PoolPopped:
                record["pool"] = names.of("pool", event.address);
                break;
            case Trace::RootDealloc:
                record["path"] = deallocPath(event);
                break;
            case Trace::Notify:
                record["keyPath"] = event.text;
                break;
            default:
                break;
        }
    }

    static Json stateOf(id object, SideTable& table,
                        const std::vector<AssociationEntry>& associations, ObjectNames& names) {
        const SideCount* side = table.refcnts.find(disguise(object));
        Json state{{"class", names.of(object->getIsa())},
                   {"isa", hex(object->isa.load().bits())},
                   {"sideCount", side != nullptr ? side->extra : 0},
                   {"associations", Json::array()},
                   {"weak", Json::array()}};
        for (const AssociationEntry& entry : associations) {
            if (entry.object == object) {
                state["associations"].push_back({{"key", names.of("key", entry.key)},
                                                 {"value", names.ofPossiblyDead(entry.value)}});
            }
        }
        if (WeakReferrers* referrers = table.weakTable.find(disguise(object))) {
            referrers->forEach([&](id* each) { state["weak"].push_back(names.of("weak", each)); });
        }
        return state;
    }

    int file_;
    const InternalEvents& internal_;
    bool hasFailed_ = false;
    off_t printed_ = 0;
    std::set<Class> known_;
    std::set<id> tagged_;
    /// By disguised address. Only what the runtime allocated: the rest can vanish without an event.
    std::map<std::uintptr_t, std::string> live_;
    std::map<std::string, std::size_t> sources_;
};

}  // namespace

std::unique_ptr<TraceSink> makeRecorder(const std::string& path, const InternalEvents& internal) {
    struct stat status {};
    if (stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 &&
        startOfFile(path, firstBytes.size()) != firstBytes) {
        log("MINIOBJC_TRACE names '{}', which exists and is not a trace. Not tracing.", path);
        return nullptr;
    }
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0) {
        log("MINIOBJC_TRACE names '{}', which cannot be written: {}. Not tracing.", path,
            std::strerror(errno));
        return nullptr;
    }
    return std::make_unique<Recorder>(file, internal);
}

}  // namespace miniobjc::runtime
