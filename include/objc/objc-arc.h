// The calls that a compiler emits for counting, weak references, pools and property accessors.
// C programs make them by hand. All accept nil and tagged pointers.
#pragma once

#include <objc/objc.h>
#include <objc/runtime.h>

// ---- Allocation: the same as sending the messages, but faster when nobody overrides them

OBJC_EXPORT id objc_alloc(Class cls);
OBJC_EXPORT id objc_allocWithZone(Class cls);
OBJC_EXPORT id objc_alloc_init(Class cls);

// ---- Counting

OBJC_EXPORT id objc_retain(id object);
OBJC_EXPORT void objc_release(id object);
OBJC_EXPORT id objc_autorelease(id object);
OBJC_EXPORT id objc_retainAutorelease(id object);
/// _Block_copy by another name. It is in the library miniobjc-clang.
OBJC_EXPORT id objc_retainBlock(id block);
/// Retains `object`, stores it and releases the old value. Not atomic.
OBJC_EXPORT void objc_storeStrong(id* location, id object);

// The two halves of returning an object. The first autoreleases it; if the second
// follows at once, it takes the object back out of the pool.
OBJC_EXPORT id objc_autoreleaseReturnValue(id object);
OBJC_EXPORT id objc_retainAutoreleaseReturnValue(id object);
OBJC_EXPORT id objc_retainAutoreleasedReturnValue(id object);
OBJC_EXPORT id objc_unsafeClaimAutoreleasedReturnValue(id object);

// ---- Autorelease pools

OBJC_EXPORT void* objc_autoreleasePoolPush(void);
/// Releases, newest first, all that this thread has autoreleased since `token` was pushed. Inner
/// pools end too. Fatal if the pool has ended already or belongs to another thread.
OBJC_EXPORT void objc_autoreleasePoolPop(void* token);

// ---- Weak references. The runtime keeps the variable's address, so never copy or free one by hand

/// Ignores what `*location` held. Fatal if `object` is deallocating.
OBJC_EXPORT id objc_initWeak(id* location, id object);
/// These two store nil in place of a deallocating object.
OBJC_EXPORT id objc_initWeakOrNil(id* location, id object);
OBJC_EXPORT id objc_storeWeakOrNil(id* location, id object);
OBJC_EXPORT id objc_loadWeakRetained(id* location);
OBJC_EXPORT void objc_destroyWeak(id* location);
/// These two ignore what `*destination` held.
OBJC_EXPORT void objc_copyWeak(id* destination, id* source);
OBJC_EXPORT void objc_moveWeak(id* destination, id* source);

// ---- Property accessors

OBJC_EXPORT id objc_getProperty(id self, SEL selector, ptrdiff_t offset, BOOL atomic);
/// `shouldCopy`: 0 retains, 1 sends copyWithZone:, 2 sends mutableCopyWithZone:.
OBJC_EXPORT void objc_setProperty(id self, SEL selector, ptrdiff_t offset, id value, BOOL atomic,
                                  signed char shouldCopy);
OBJC_EXPORT void objc_setProperty_atomic(id self, SEL selector, id value, ptrdiff_t offset);
OBJC_EXPORT void objc_setProperty_nonatomic(id self, SEL selector, id value, ptrdiff_t offset);
OBJC_EXPORT void objc_setProperty_atomic_copy(id self, SEL selector, id value, ptrdiff_t offset);
OBJC_EXPORT void objc_setProperty_nonatomic_copy(id self, SEL selector, id value, ptrdiff_t offset);
OBJC_EXPORT void objc_copyStruct(void* destination, const void* source, ptrdiff_t size, BOOL atomic,
                                 BOOL hasStrong);
/// Calls `copy` with the locks of both addresses held.
OBJC_EXPORT void objc_copyCppObjectAtomic(void* destination, const void* source,
                                          void (*copy)(void* destination, const void* source));
