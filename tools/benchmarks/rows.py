"""What is measured, against what, and the limit that each row is held to."""

from dataclasses import dataclass

Command = tuple[str, ...]


@dataclass(frozen=True)
class Row:
    """Two times: those of the benchmarks NAME/miniobjc and NAME/peer, in `programs`."""

    name: str
    title: str
    against: str
    limit: float | None
    programs: tuple[Command, ...] = (("operations",),)


ALONE = (("operations", "--no-thread"),)
OBJC = (("objc-miniobjc",), ("objc-gnustep",))

PEERS = [
    Row("send", "Typed send, warm", "virtual call", 1.3),
    Row("send-classes", "Typed send, over 8 classes", "virtual call", 1.3),
    Row("send-selectors", "Typed send, over 200 selectors", "virtual call", 1.3),
    Row("objc-send", "objc_msgSend from Objective-C", "GCC's runtime", 0.4, OBJC),
    Row("retain", "Retain + release", "shared_ptr copy", 0.9),
    Row("retain-alone", "Retain + release, before any thread", "shared_ptr copy", 0.6, ALONE),
    Row("make", "make + release", "make_shared", 1.4),
    Row("association-get", "Association get, nonatomic", "GObject", 0.7),
    Row("association-set", "Association set, nonatomic", "GObject", 0.8),
    Row("teardown", "Create, associate, destroy", "GObject", 0.25),
    Row("weak", "Weak load + release", "weak_ptr::lock", 1.4),
    Row("observe-closure", "Observed setter, typed closure", "Qt signal", 1.0),
    Row("observe-dictionary", "Observed setter, change dictionary", "GNUstep", 0.1, OBJC),
    Row("value-for-key", "valueForKey:", "GNUstep", 0.1, OBJC),
    Row("call-by-name", "Call by name, boxed arguments", "RTTR invoke", 1.5),
]

THREADS = [
    Row("threads-send", "Typed send", "one thread", 1.15),
    Row("threads-retain", "Retain + release", "one thread", 1.15),
    Row("threads-association", "Association set", "one thread", 1.15),
    Row("threads-weak", "Weak load + release", "one thread", 1.15),
    Row("threads-teardown", "Create, associate, destroy", "one thread", 1.15),
    Row("threads-control", "Virtual call (the machine's own cost)", "one thread", None),
]

GROWTH = [
    Row(f"growth-{name}", title, f"{smaller:,}", 2.0, (("growth",),))
    for name, title, smaller in [
        ("classes", "10,000 classes defined, sent to, disposed of", 1_000),
        ("methods", "1,000 methods added to a class and sent", 100),
        ("associated", "1,000,000 objects given an association", 100_000),
        ("weakly-held", "1,000,000 objects weakly held", 100_000),
        ("keys", "10,000 keys on one object", 1_000),
        ("weak", "10,000 weak references to one object", 1_000),
        ("observers", "10,000 observers of one object", 1_000),
        ("swizzle", "One swizzle among 10,000 warm classes", 1_000),
    ]
]

TIMES = {"Against peers": PEERS, "On two threads": THREADS, "Growth": GROWTH}


@dataclass(frozen=True)
class Amount:
    """One number, with no peer."""

    name: str
    title: str
    unit: str = "bytes"
    limit: int | None = None


SIZES = [
    Amount("size-object", "Empty object", limit=16),
    Amount("size-object-heap", "Empty object, with malloc's overhead"),
    Amount("size-class", "Class and metaclass, with one method, warm"),
    Amount("size-association", "An object's first association"),
    Amount("size-association-more", "Each further association"),
    Amount("size-weak", "An object's first weak reference"),
    Amount("size-weak-more", "Each further weak reference"),
    Amount("size-observation", "An object's first observation"),
    Amount("size-observation-more", "Each further observation"),
    Amount("size-spike-peak", "1,000,000 objects, associated and weakly held"),
    Amount("size-spike-after", "Still in use once they have gone"),
]

START_UP = [
    Amount("startup-core", "Loading miniobjc", "µs", 1000),
    Amount("startup-clang", "Loading miniobjc and miniobjc-clang", "µs"),
]

AMOUNTS = {"Size": SIZES, "Start-up": START_UP}
