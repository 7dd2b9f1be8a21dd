// An object enters the census when it gets its memory, and leaves when its teardown is over. With
// zombies on, the memory is then not freed. Its isa is pointed at a root class with no methods to
// speak of, so every message, retain and release ends in -doesNotRecognizeSelector:.
#include "inspect/census.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include <miniobjc/reports.hpp>

#include "core/cxx/builtin_class.hpp"
#include "core/hooks.hpp"
#include "core/lifetime/memory_source.hpp"
#include "core/messaging/send_errors.hpp"
#include "modules/backtrace.hpp"

// Null unless the program has AddressSanitizer, with or without which this library may be built.
// NOLINTNEXTLINE(*-reserved-identifier, *-identifier-naming)
extern "C" [[gnu::weak, gnu::visibility("default")]] void __asan_poison_memory_region(
    const volatile void* address, std::size_t size);

namespace miniobjc::runtime {
namespace {

struct Record {
    std::string_view className;
    std::size_t number = 0;
    std::uint64_t birth = 0;
    std::size_t size = 0;
    Backtrace death;

    Citizen of(id object) const { return {object, className, number, birth}; }
};

struct Books {
    HashMap<std::uintptr_t, Record> living;  // Disguised, so that LeakSanitizer still finds leaks,
    HashMap<std::uintptr_t, Record> dead;    // and not disguised, since a zombie is not one.
    std::map<std::string, std::size_t> instancesMade;
    std::uint64_t births = 0;
};

Guarded<Books>& books() {
    static auto& books = *new Guarded<Books>;
    return books;
}

constinit Lock departures{LockRank::Census};
constinit std::atomic<bool> makesZombies{false};
constinit std::atomic<bool> makesZombiesForTrace{false};
constinit objc_class zombieClass{};
constinit objc_class zombieMetaclass{};

std::uintptr_t plainKey(id object) noexcept {
    return reinterpret_cast<std::uintptr_t>(object);
}

void enrol(id object, Class cls) {
    const auto locked = books().lock();
    locked->dead.take(plainKey(object));  // A user may destruct an object and free it unseen.
    auto& [name, made] = *locked->instancesMade.try_emplace(cls->name()).first;
    locked->living[disguise(object)] = {
        name, ++made, ++locked->births, cls->unalignedInstanceSize(), {}};
}

void retire(id object) noexcept {
    Backtrace death = makesZombies ? captureBacktrace() : Backtrace();
    const std::lock_guard guard(departures);
    const auto locked = books().lock();
    auto entry = locked->living.take(disguise(object));
    if (entry != nullptr && (makesZombiesForTrace || !death.empty())) {
        entry->key = plainKey(object);
        entry->value.death = std::move(death);
        locked->dead.insert(std::move(entry));
    }
}

bool keepAsZombie(id object) noexcept {
    const auto locked = books().lock();
    locked->living.take(disguise(object));  // In case it never became an object.
    const Record* record = locked->dead.find(plainKey(object));
    if (record == nullptr) {
        return false;
    }
    object->isa = isa_t::raw(&zombieClass);
    if (__asan_poison_memory_region != nullptr) {  // So that reading a member is still caught.
        __asan_poison_memory_region(object + 1, record->size - sizeof(objc_object));
    }
    return true;
}

std::optional<Record> deathRecordOf(id zombie) {
    const auto locked = books().lock();
    const Record* record = locked->dead.find(plainKey(zombie));
    return record != nullptr ? std::optional(*record) : std::nullopt;
}

/// Begins with Apple's sentence.
std::string describeUse(id zombie, SEL selector) {
    const Record record = deathRecordOf(zombie).value_or(Record{"_NSZombie_", 0, 0, 0, {}});
    std::string text = fmt::format(
        "*** -[{} {}]: message sent to deallocated instance {}. It was {}{}", record.className,
        sel_getName(selector), static_cast<void*>(zombie), record.of(zombie).name(),
        record.death.empty() ? ".\n" : ", which died here:\n" + describe(record.death));
    text.pop_back();
    return text;
}

void installZombieClass() {
    BuiltinClass(zombieClass, zombieMetaclass, "_NSZombie_", Nil)
        .flags(ClassFlag::RawIsa)
        .method("doesNotRecognizeSelector:",
                [](id self, SEL, SEL selector) {
                    const std::string text = describeUse(self, selector);
                    if (!hasErrorHandler()) {
                        fatalLine(text);  // Thrown, it could be caught and go unnoticed.
                    }
                    reportSendError(self, selector, {ErrorKind::FreedObject, text});
                })
        .method("allowsWeakReference", [](id self, SEL cmd) {  // Under a lock, so no handler.
            logLine(describeUse(self, cmd));
            return false;
        });
}

void prepareForZombies() {
    static constinit std::once_flag once;
    std::call_once(once, installZombieClass);
    trackObjects();
}

}  // namespace

void startZombiesForTrace() {
    prepareForZombies();
    makesZombiesForTrace = true;
}

void stopZombiesForTrace() noexcept {
    makesZombiesForTrace = false;
}

bool isZombieClass(Class cls) noexcept {
    return cls == &zombieClass || cls == &zombieMetaclass;
}

std::string Citizen::name() const {
    return fmt::format("{}#{}", className, number);
}

Census::Census() : noneLeaves_(departures) {
    if (!isWatchingMemory()) {
        refuse(ErrorKind::InvalidArgument,
               "objects are not being tracked. Call trackObjects() before making them, or set "
               "MINIOBJC_LEAKS=YES");
    }
    {
        const auto locked = books().lock();
        for (const auto& entry : locked->living) {
            citizens.push_back(entry.value.of(reinterpret_cast<id>(~entry.key)));
        }
    }
    std::sort(citizens.begin(), citizens.end(),
              [](const Citizen& one, const Citizen& other) { return one.birth < other.birth; });
}

}  // namespace miniobjc::runtime

void miniobjc::trackObjects() {
    using namespace runtime;
    hooks.didAllocate = enrol;
    hooks.didTearDown = retire;
    hooks.keepsMemory = keepAsZombie;
    watchMemory();
}

void miniobjc::enableZombies() {
    runtime::prepareForZombies();
    runtime::makesZombies = true;
}
