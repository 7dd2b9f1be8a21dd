// Three small classes that only Objective-C programs need: NSError, NSAutoreleasePool and NSThread.
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cmath>
#include <ctime>

#include "compiled/startup.hpp"
#include "core/lifetime/memory_source.hpp"
#include "frameworks/Foundation/format.hpp"
#include "gcd/workers.hpp"
#include "values/collection.hpp"

MINIOBJC_BUILTIN_CLASS(NSError);
MINIOBJC_BUILTIN_CLASS(NSAutoreleasePool);
MINIOBJC_BUILTIN_CLASS(NSThread);

MINIOBJC_STRING_CONSTANT(NSCocoaErrorDomain, "NSCocoaErrorDomain");
MINIOBJC_STRING_CONSTANT(NSLocalizedDescriptionKey, "NSLocalizedDescription");
MINIOBJC_STRING_CONSTANT(NSUnderlyingErrorKey, "NSUnderlyingError");

// What clang makes of @[] and @{}.
extern "C" {
MINIOBJC_EXPORT id emptyArray asm("__NSArray0__");
MINIOBJC_EXPORT id emptyDictionary asm("__NSDictionary0__");
}

namespace miniobjc::runtime {
namespace {

struct ErrorObject : Object {
    id detail(void* key) const {
        return sendMessage<id>(toId(userInfo), "objectForKey:"_sel, static_cast<id>(key));
    }

    Ref<Object> domain;
    NSInteger code = 0;
    Ref<Object> userInfo;
};

id initError(ErrorObject* self, SEL cmd, id domain, NSInteger code, id userInfo) {
    const MethodCall call{toId(self), cmd};
    return orRelease(call.self, [&] {
        call.requireInstance(domain, NSStringClass);
        const Elements keys = elementsOf(call, userInfo, NSDictionaryClass);
        self->domain = copyOf(domain);
        self->code = code;
        self->userInfo = makeDictionary(NSDictionaryClass, keys, valuesOf(userInfo, keys));
        return call.self;
    });
}

std::string describeError(const ErrorObject& error) {
    std::string details;
    for (const Ref<Object>& key : elementsOf(toId(error.userInfo))) {
        details += fmt::format("{}{}={}", details.empty() ? "" : ", ", describeObject(toId(key)),
                               describeObject(error.detail(toId(key))));
    }
    return fmt::format("Error Domain={} Code={} \"{}\"{}", describeObject(toId(error.domain)),
                       error.code, describeObject(error.detail(NSLocalizedDescriptionKey)),
                       details.empty() ? "" : " UserInfo={" + details + "}");
}

void installError() {
    using Self = ErrorObject*;
    BuiltinClass(NSErrorClass, NSErrorMetaclass, "NSError", &NSObjectClass)
        .instancesAre(detail::describeClass<ErrorObject, Object>())
        .classMethod("errorWithDomain:code:userInfo:",
                     factory<"initWithDomain:code:userInfo:", id, NSInteger, id>)
        .method("initWithDomain:code:userInfo:",
                [](Self self, SEL cmd, id domain, NSInteger code, id userInfo) {
                    return initError(self, cmd, domain, code, userInfo);
                })
        .method("domain", [](Self self, SEL) { return toId(self->domain); })
        .method("code", [](Self self, SEL) { return self->code; })
        .method("userInfo", [](Self self, SEL) { return toId(self->userInfo); })
        .method("copyWithZone:", copyByRetaining)
        .method("hash", [](Self self, SEL) -> NSUInteger { return self->code; })
        .method("isEqual:",
                [](Self self, SEL, id other) {
                    if (!isInstance(other, NSErrorClass)) {
                        return false;
                    }
                    const auto& error = detail::selfAs<ErrorObject>(other);
                    return self->code == error.code &&
                           areEqual(toId(self->domain), toId(error.domain)) &&
                           areEqual(toId(self->userInfo), toId(error.userInfo));
                })
        .method("description",
                [](Self self, SEL) { return autoreleased(makeString(describeError(*self))); })
        .method("localizedDescription", [](Self self, SEL) {
            id given = self->detail(NSLocalizedDescriptionKey);
            return given != nil ? given
                                : autoreleased(makeString(fmt::format(
                                      "The operation couldn’t be completed. ({} error {}.)",
                                      describeObject(toId(self->domain)), self->code)));
        });
}

struct Pool : Object {
    void* token = nullptr;
};

/// The first object in a pool, so the last to go. It frees the Pool, even one that was never
/// drained and ends because an outer pool does.
struct PoolOwner : Object {
    explicit PoolOwner(id pool) : pool(pool) {}
    ~PoolOwner() { _objc_rootRelease(pool); }

    id pool;
};

constinit objc_class ownerClass{};
constinit objc_class ownerMetaclass{};

void drain(Pool* self, SEL /*cmd*/) {
    self->token != nullptr ? objc_autoreleasePoolPop(self->token) : _objc_rootRelease(toId(self));
}

void installPool() {
    BuiltinClass(ownerClass, ownerMetaclass, "__NSAutoreleasePoolOwner", &NSObjectClass)
        .instancesAre(detail::describeClass<PoolOwner, Object>());
    BuiltinClass(NSAutoreleasePoolClass, NSAutoreleasePoolMetaclass, "NSAutoreleasePool",
                 &NSObjectClass)
        .instancesAre(detail::describeClass<Pool, Object>())
        .method("init",
                [](Pool* self, SEL) {
                    self->token = objc_autoreleasePoolPush();
                    autoreleased(make<PoolOwner>(toId(self)));
                    return toId(self);
                })
        .method("drain", drain)
        .method("release", drain)
        .method("retain",
                [](id self, SEL cmd) -> id {
                    MethodCall{self, cmd}.fail(ErrorKind::InvalidArgument,
                                               "Cannot retain an autorelease pool");
                })
        .method("autorelease", [](id self, SEL cmd) -> id {
            MethodCall{self, cmd}.fail(ErrorKind::InvalidArgument,
                                       "Cannot autorelease an autorelease pool");
        });
}

/// Threads are numbered as they first ask who they are. The main one is 1.
struct Thread : Object {
    explicit Thread(int number) : number(number) {}

    int number;
};

id mainThread() {
    static id thread = handedOver(make<Thread>(1));
    return thread;
}

id currentThread() {
    if (isMainThread()) {
        return mainThread();
    }
    static const pthread_key_t key =
        makeThreadExitKey([](void* thread) { objc_release(static_cast<id>(thread)); });
    static constinit std::atomic<int> lastNumber{1};
    if (pthread_getspecific(key) == nullptr) {
        pthread_setspecific(key, handedOver(make<Thread>(++lastNumber)));
    }
    return static_cast<id>(pthread_getspecific(key));
}

void sleepFor(Class /*self*/, SEL /*cmd*/, double seconds) {
    double whole = 0;
    const double fraction = std::modf(seconds > 0 ? std::min<double>(seconds, INT_MAX) : 0, &whole);
    std::timespec left{static_cast<std::time_t>(whole), static_cast<long>(fraction * 1e9)};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}

void installThread() {
    BuiltinClass(NSThreadClass, NSThreadMetaclass, "NSThread", &NSObjectClass)
        .instancesAre(detail::describeClass<Thread, Object>())
        .classMethod("currentThread", [](Class, SEL) { return currentThread(); })
        .classMethod("mainThread", [](Class, SEL) { return mainThread(); })
        .classMethod("isMainThread", [](Class, SEL) { return isMainThread(); })
        .classMethod("sleepForTimeInterval:", sleepFor)
        .method("isMainThread", [](Thread* self, SEL) { return self->number == 1; })
        .method("description", [](Thread* self, SEL) {
            return autoreleased(makeString(fmt::format("{}{{number = {}, name = {}}}",
                                                       describeByAddress(toId(self)), self->number,
                                                       self->number == 1 ? "main" : "(null)")));
        });
}

}  // namespace

void installFoundationClasses() {
    installError();
    installPool();
    installThread();
    class_addProtocol(&NSErrorClass, objc_getProtocol("NSCopying"));
    // Not by +alloc: no +initialize may run before the program's categories are loaded.
    emptyArray = createPermanentInstance(objc_getRequiredClass("__NSArrayI"));
    emptyDictionary = createPermanentInstance(objc_getRequiredClass("__NSDictionaryI"));
}

}  // namespace miniobjc::runtime
