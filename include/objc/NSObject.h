// The root class and its protocol, for Objective-C.
#pragma once

#include <Foundation/NSRange.h>
#include <objc/objc.h>

#ifdef __OBJC__

@class NSString, NSMethodSignature, NSInvocation, Protocol;

typedef struct _NSZone NSZone;

@protocol NSObject

@property (readonly) NSUInteger hash;
@property (readonly) Class superclass;
@property (readonly, copy) NSString* description;

- (BOOL)isEqual:(id)object;
- (Class)class;
- (instancetype)self;
- (BOOL)isProxy;
- (BOOL)isKindOfClass:(Class)cls;
- (BOOL)isMemberOfClass:(Class)cls;
- (BOOL)conformsToProtocol:(Protocol*)protocol;
- (BOOL)respondsToSelector:(SEL)selector;

- (id)performSelector:(SEL)selector;
- (id)performSelector:(SEL)selector withObject:(id)object;
- (id)performSelector:(SEL)selector withObject:(id)first withObject:(id)second;

- (instancetype)retain OBJC_ARC_UNAVAILABLE;
- (oneway void)release OBJC_ARC_UNAVAILABLE;
- (instancetype)autorelease OBJC_ARC_UNAVAILABLE;
- (NSUInteger)retainCount OBJC_ARC_UNAVAILABLE;

@optional
@property (readonly, copy) NSString* debugDescription;

@end

__attribute__((objc_root_class, visibility("default")))
@interface NSObject<NSObject> {
    Class isa;
}

+ (void)load;
+ (void)initialize;

+ (instancetype)alloc;
+ (instancetype)allocWithZone:(NSZone*)zone;
+ (instancetype)new;
- (instancetype)init __attribute__((objc_designated_initializer));
- (void)dealloc;

- (id)copy;
- (id)mutableCopy;

+ (Class)class;
+ (Class)superclass;
+ (NSUInteger)hash;
+ (NSString*)description;
+ (NSString*)debugDescription;
+ (BOOL)isSubclassOfClass:(Class)cls;
+ (BOOL)conformsToProtocol:(Protocol*)protocol;
+ (BOOL)instancesRespondToSelector:(SEL)selector;
+ (IMP)instanceMethodForSelector:(SEL)selector;
- (IMP)methodForSelector:(SEL)selector;

// A message that no method answers goes through these, in this order.
+ (BOOL)resolveInstanceMethod:(SEL)selector;
+ (BOOL)resolveClassMethod:(SEL)selector;
- (id)forwardingTargetForSelector:(SEL)selector;
- (NSMethodSignature*)methodSignatureForSelector:(SEL)selector;
- (void)forwardInvocation:(NSInvocation*)invocation;
- (void)doesNotRecognizeSelector:(SEL)selector;

+ (NSMethodSignature*)instanceMethodSignatureForSelector:(SEL)selector;

@end

/// Put this after the @interface of a class that C++ defines with defineClass. Objective-C can then
/// message it, subclass it and add categories to it, from the moment that defineClass has run.
#define MINIOBJC_CXX_CLASS(Name)                                         \
    __asm__(".pushsection .data\n"                                       \
            ".weak OBJC_CLASS_$_" #Name ", OBJC_METACLASS_$_" #Name "\n" \
            ".balign 8\n"                                                \
            "OBJC_CLASS_$_" #Name ":\n"                                  \
            ".quad 0, 0, 0, 0, 1f\n"                                     \
            "OBJC_METACLASS_$_" #Name ":\n"                              \
            ".quad 0, OBJC_CLASS_$_" #Name ", 0, 0, 1f\n"                \
            "1: .asciz \"" #Name "\"\n"                                  \
            ".popsection")

#endif
