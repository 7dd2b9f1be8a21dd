// A class counts without atomics while one thread uses it. No count may be lost when that ends.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>

#include <array>
#include <csignal>

#include <miniobjc/miniobjc.hpp>

#include "core/lifetime/probe.hpp"
#include "reliability/child.hpp"
#include "reliability/soak.hpp"
#include "support/catch.hpp"

using namespace test;
using miniobjc::detail::release, miniobjc::detail::retain;

namespace {

const miniobjc::detail::IsaWriter& writerOf(Class cls) {
    return miniobjc::detail::isaWriterIn(reinterpret_cast<miniobjc::detail::ClassHead*>(cls)->bits);
}

/// The one instance of a new class, which nobody has counted yet.
struct Fresh {
    Fresh() = default;
    Fresh(const Fresh&) = delete;
    ~Fresh() {
        objc_release(object);
        objc_disposeClassPair(cls);
    }

    Class cls = newClass("Fresh");
    id object = objc_alloc(cls);
};

/// Counts `object` on a new thread, which so gets its class, and does `meanwhile` on this one.
void whileCountedElsewhere(id object, const std::function<void()>& meanwhile) {
    std::atomic<bool> hasBegun{false};
    std::atomic<bool> isOver{false};
    std::thread counter([&] {
        while (!isOver) {
            retain(object);
            release(object);
            hasBegun.store(true, std::memory_order_release);
        }
    });
    while (!hasBegun) {
        std::this_thread::yield();
    }
    meanwhile();
    isOver = true;
    counter.join();
}

bool keepsCountsWhenHandedOver(id object) {
    constexpr int times = 50;
    retainTimes(object, times);  // So that a lost retain does not free it.
    whileCountedElsewhere(object, [&] { retainTimes(object, times); });
    const bool isRight = countOf(object) == 1 + 2 * times;
    releaseTimes(object, static_cast<int>(countOf(object)) - 1);
    return isRight;
}

bool hasMembarrier() {
    const Fresh fresh;
    objc_release(objc_retain(fresh.object));
    return writerOf(fresh.cls) != miniobjc::detail::anyThread;
}

}  // namespace

TEST_CASE("a class is shared once a second thread counts, but not after the first has ended",
          "[race][RC-2]") {
    const Fresh fresh;
    const auto count = [&] { objc_release(objc_retain(fresh.object)); };
    const bool isOn = hasMembarrier();
    std::thread(count).join();
    std::thread(count).join();
    CHECK((writerOf(fresh.cls) != miniobjc::detail::anyThread) == isOn);
    count();
    CHECK(writerOf(fresh.cls) == miniobjc::detail::anyThread);
}

TEST_CASE("no write to an isa is lost in a hand-over", "[race][RC-2]") {
    static constexpr char key = 0;
    Class other = newClass("Other");
    int wrong = 0;
    for (int round = 0; round < rounds(300); ++round) {
        const Fresh fresh;
        id weak = nil;
        int retains = 0;
        const std::array<std::function<void()>, 5> writes{
            [&] { retainTimes(fresh.object, retains = 20); },
            [&] {
                const auto half = [&] { retainTimes(fresh.object, 9); };
                race(half, half);
                retains = 18;
            },
            [&] { objc_initWeak(&weak, fresh.object); },
            [&] {
                objc_setAssociatedObject(fresh.object, &key, asId(other), OBJC_ASSOCIATION_ASSIGN);
            },
            [&] { object_setClass(fresh.object, other); }};
        const std::size_t kind = round % writes.size();
        whileCountedElsewhere(fresh.object, writes.at(kind));

        const std::uintptr_t isa = miniobjc::detail::isaWord(fresh.object);
        wrong += countOf(fresh.object) != 1U + retains ||
                 ((isa & miniobjc::detail::isaMask("weakly_referenced")) != 0) != (kind == 2) ||
                 ((isa & miniobjc::detail::isaMask("has_assoc")) != 0) != (kind == 3) ||
                 (object_getClass(fresh.object) == other) != (kind == 4);
        releaseTimes(fresh.object, static_cast<int>(countOf(fresh.object)) - 1);
        objc_destroyWeak(&weak);
    }
    CHECK(wrong == 0);
}

TEST_CASE("a writer that is stopped in the middle of a count holds the hand-over up", "[race]") {
    const Fresh fresh;
    objc_release(objc_retain(fresh.object));
    std::atomic<bool> hasRetained{false};
    std::thread second;
    const auto retainMeanwhile = [&] {
        second = std::thread([&] { hasRetained = objc_retain(fresh.object) != nil; });
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
        return !hasRetained;
    };
    if (!hasMembarrier()) {
        retainMeanwhile();
    } else {
        CHECK(miniobjc::detail::asSoleWriter(writerOf(fresh.cls), retainMeanwhile));
    }
    second.join();
    CHECK(countOf(fresh.object) == 2);
    objc_release(fresh.object);
}

TEST_CASE("a signal handler's counts are not lost", "[race]") {
    std::thread([] {}).join();
    const Fresh fresh;
    static id object;
    static std::atomic<int> retains;
    object = fresh.object;
    retains = 0;
    constexpr int wanted = 100;
    const auto former = std::signal(SIGALRM, [](int) {
        if (retains < wanted) {
            objc_retain(object);
            ++retains;
        }
    });
    objc_release(objc_retain(object));
    const itimerval often{{0, 100}, {0, 100}};
    const itimerval never{};
    setitimer(ITIMER_REAL, &often, nullptr);
    while (retains < wanted) {
        retain(object);
        release(object);
    }
    setitimer(ITIMER_REAL, &never, nullptr);
    std::signal(SIGALRM, former);

    CHECK(countOf(object) == 1 + wanted);
    releaseTimes(object, wanted);
}

TEST_CASE("the child of a fork can count what a lost thread was counting", "[race]") {
    for (int round = 0; round < rounds(5); ++round) {
        const Fresh fresh;
        whileCountedElsewhere(fresh.object, [&] {
            CHECK(succeedsInChild([&] {
                const std::uintptr_t before = countOf(fresh.object);
                return countOf(objc_retain(fresh.object)) == before + 1;
            }));
        });
    }
}

TEST_CASE("counts stay right if a sandbox takes membarrier away", "[race]") {
    CHECK(succeedsInChild([] {
        const Fresh before;
        objc_release(objc_retain(before.object));
        std::array<sock_filter, 4> rules{{
            BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
            BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_membarrier, 0, 1),
            BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
            BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        }};
        const sock_fprog filter{rules.size(), rules.data()};
        const bool isClosed = prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&  // qemu refuses.
                              prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
        return keepsCountsWhenHandedOver(before.object) && !(isClosed && hasMembarrier());
    }));
}
