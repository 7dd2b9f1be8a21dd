// The low-level calls, for those who write a root class or a tagged class of their own.
// Names that end in _np are not Apple's.
#pragma once

#include <objc/runtime.h>

// ---- What NSObject's methods do. None of these looks for an override

OBJC_EXPORT id _objc_rootAlloc(Class cls);
OBJC_EXPORT id _objc_rootAllocWithZone(Class cls, void* zone);
OBJC_EXPORT id _objc_rootInit(id object);
OBJC_EXPORT id _objc_rootRetain(id object);
/// Retains unless the object is deallocating.
OBJC_EXPORT bool _objc_rootTryRetain(id object);
OBJC_EXPORT void _objc_rootRelease(id object);
/// Releases, and where _objc_rootRelease would send dealloc, returns true instead.
OBJC_EXPORT bool _objc_rootReleaseWasZero(id object);
OBJC_EXPORT id _objc_rootAutorelease(id object);
OBJC_EXPORT uintptr_t _objc_rootRetainCount(id object);
OBJC_EXPORT bool _objc_rootIsDeallocating(id object);
OBJC_EXPORT void _objc_rootDealloc(id object);
OBJC_EXPORT uintptr_t _objc_rootHash(id object);

/// `handler` supplies the result of a +alloc that failed. With NULL, the default, that is fatal.
OBJC_EXPORT void _objc_setBadAllocHandler(id (*handler)(Class cls));

// ---- Classes

/// Empties the caches of `cls`, its metaclass and their descendants; with Nil, of every class.
OBJC_EXPORT void _objc_flush_caches(Class cls);
/// New instances of `cls` and its subclasses get a plain class pointer as their isa.
OBJC_EXPORT void class_requireRawIsa_np(Class cls);
/// Setting an association on an instance of `cls` or a subclass becomes fatal.
OBJC_EXPORT void class_forbidAssociatedObjects_np(Class cls);

/// A compiled protocol's method's encoding, with class names and block signatures; else NULL.
OBJC_EXPORT const char* _protocol_getMethodTypeEncoding(Protocol* protocol, SEL name,
                                                        BOOL isRequired, BOOL isInstanceMethod);

/// Add this to a policy, and the entry survives objc_removeAssociatedObjects and is released
/// after all the others at teardown.
#define _OBJC_ASSOCIATION_SYSTEM_OBJECT (1 << 16)

// ---- Instruments. Link miniobjc-clang for these

/// Lists this thread's pools and their objects on stderr.
OBJC_EXPORT void _objc_autoreleasePoolPrint(void);
/// While it is on, each message that finds its method is logged to /tmp/msgSends-PID.
OBJC_EXPORT void instrumentObjcMessageSends(BOOL isOn);

// ---- Tagged pointers

/// Tags 0 to 6 carry 60 bits of payload, and tags 8 to 263 carry 52.
typedef uint16_t objc_tag_index_t;
enum { OBJC_TAG_NSString = 2, OBJC_TAG_NSNumber = 3 };

/// False if OBJC_DISABLE_TAGGED_POINTERS=YES.
OBJC_EXPORT bool _objc_taggedPointersEnabled(void);
/// Fatal if the tag is invalid or belongs to another class. Nil frees the tag.
OBJC_EXPORT void _objc_registerTaggedPointerClass(objc_tag_index_t tag, Class cls);
OBJC_EXPORT Class _objc_getClassForTag(objc_tag_index_t tag);
/// Payload bits that do not fit are dropped.
OBJC_EXPORT void* _objc_makeTaggedPointer(objc_tag_index_t tag, uintptr_t payload);
OBJC_EXPORT bool _objc_isTaggedPointer(const void* pointer);
OBJC_EXPORT objc_tag_index_t _objc_getTaggedPointerTag(const void* pointer);
OBJC_EXPORT uintptr_t _objc_getTaggedPointerValue(const void* pointer);
OBJC_EXPORT intptr_t _objc_getTaggedPointerSignedValue(const void* pointer);
/// The random word that every tagged pointer is XORed with. Read it, never write it.
OBJC_EXPORT uintptr_t objc_debug_taggedpointer_obfuscator;
