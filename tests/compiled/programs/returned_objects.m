// Under ARC a returned object dies with its last owner, whatever getter returned it. [POOL-7]
#import <objc/NSObject.h>
#import <objc/objc-internal.h>
#import <objc/runtime.h>
#import <stdio.h>

// A sanitizer would keep a return from being a tail call, which skipping the pool depends on.
#define PLAIN __attribute__((disable_sanitizer_instrumentation))
#define UNUSED __attribute__((unused))

@interface Leaf : NSObject
@end
@implementation Leaf
@end

@interface OwnCounting : Leaf
@end
@implementation OwnCounting
@end

@interface Tree : NSObject
@property (strong) id leaf;
@property (weak) id weakLeaf;
@end

@implementation Tree
- (id)associatedLeaf PLAIN {
    return objc_getAssociatedObject(self, "leaf");
}
- (id)same:(id)object PLAIN {
    return object;
}
- (id)passedOn:(id)object PLAIN {
    return [self same:object];
}
@end

static void check(const char* getter, id (^make)(void), void (^use)(Tree* tree, id object)) {
    @autoreleasepool {
        __weak id watched = nil;
        {
            Tree* tree = [Tree new];
            id object = nil;
            @autoreleasepool {
                watched = object = make();
            }
            use(tree, object);
        }
        printf("%s: %s\n", getter, watched == nil ? "gone" : "lingers");
    }
}

static void checkAll(const char* kind, id (^make)(void)) {
    puts(kind);
    check("method", make, ^(Tree* tree, id object) {
      UNUSED id result = [tree same:object];
    });
    check("method of a method", make, ^(Tree* tree, id object) {
      UNUSED id result = [tree passedOn:object];
    });
    check("performSelector:", make, ^(Tree* tree, id object) {
      UNUSED id result = [tree performSelector:@selector(same:) withObject:object];
    });
    check("atomic association", make, ^(Tree* tree, id object) {
      objc_setAssociatedObject(tree, "leaf", object, OBJC_ASSOCIATION_RETAIN);
      UNUSED id result = [tree associatedLeaf];
    });
    check("weak ivar", make, ^(Tree* tree, id object) {
      tree.weakLeaf = object;
      UNUSED id result = object_getIvar(tree, class_getInstanceVariable([Tree class], "_weakLeaf"));
    });
    check("objc_getProperty", make, ^(Tree* tree, id object) {
      tree.leaf = object;
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
      @autoreleasepool  // A synthesised getter cannot be marked PLAIN.
#endif
      {
          UNUSED id result = tree.leaf;
      }
    });
}

int main(void) {
    class_addMethod([OwnCounting class], sel_registerName("retain"), (IMP)_objc_rootRetain, "@@:");
    checkAll("-- an object", ^{ return [Leaf new]; });
    checkAll("-- one with its own retain", ^{ return [OwnCounting new]; });
    int captured = 1;
    checkAll("-- a block", ^{ return [^{ return captured; } copy]; });
}
