// Key-value coding on sets, NSNull and operators; set proxies and their notifications; validation.
#import <Foundation/Foundation.h>

static NSString* brief(id value) {
    if ([value isKindOfClass:NSSet.class]) {
        NSArray* members = [[value allObjects] sortedArrayUsingSelector:@selector(compare:)];
        return [NSString stringWithFormat:@"{%@}", [members componentsJoinedByString:@" "]];
    }
    if ([value isKindOfClass:NSArray.class]) {
        return [NSString stringWithFormat:@"[%@]", [value componentsJoinedByString:@" "]];
    }
    return value != nil ? [value description] : @"-";
}

static void show(id object, NSString* path) {
    @try {
        printf("%s: %s\n", path.UTF8String, brief([object valueForKeyPath:path]).UTF8String);
    } @catch (NSException* exception) {
        printf("%s: %s\n", path.UTF8String, exception.name.UTF8String);
    }
}

static NSSet* setOf(NSArray* members) {
    return [NSSet setWithArray:members];
}

@interface Watcher : NSObject
@end

@implementation Watcher
- (void)observeValueForKeyPath:(NSString*)path
                      ofObject:(id)object
                        change:(NSDictionary*)change
                       context:(void*)context {
    printf("  kind %s, old %s, new %s\n", brief(change[@"kind"]).UTF8String,
           brief(change[@"old"]).UTF8String, brief(change[@"new"]).UTF8String);
}
@end

@interface ByIvar : NSObject {
@public
    NSMutableSet* _tags;
}
@end

@implementation ByIvar
@end

@interface BySetter : ByIvar
@end

@implementation BySetter
- (void)setTags:(NSSet*)tags {
    _tags = [tags mutableCopy];
}
@end

@interface ByMethods : ByIvar
@end

@implementation ByMethods
- (NSUInteger)countOfTags {
    return _tags.count;
}
- (NSEnumerator*)enumeratorOfTags {
    return [_tags objectEnumerator];
}
- (id)memberOfTags:(id)tag {
    return [_tags member:tag];
}
- (void)addTagsObject:(id)tag {
    [_tags addObject:tag];
}
- (void)removeTags:(NSSet*)tags {
    [_tags minusSet:tags];
}
+ (BOOL)accessInstanceVariablesDirectly {
    return NO;
}
@end

@interface Form : NSObject
@property NSString* name;
@property Form* inner;
@end

@implementation Form
- (BOOL)validateName:(id*)name error:(NSError**)error {
    if ([*name length] == 0 && error != NULL) {
        *error = [NSError errorWithDomain:@"Form" code:7 userInfo:nil];
    }
    *name = [*name uppercaseString];
    return [*name length] != 0;
}
@end

static void collections(void) {
    NSArray* orders = @[
        @{@"price" : @3,
          @"tags" : @[ @"a", @"b" ]},
        @{@"price" : @3,
          @"tags" : @[ @"b" ]},
        @{@"price" : @6}, @{}
    ];
    NSDictionary* root = @{
        @"orders" : orders,
        @"words" : setOf(@[ @"ab", @"cd", @"efg" ]),
        @"some" : setOf(@[ @{@"x" : @1}, @{} ]),
        @"groups" : setOf(@[ setOf(@[ @1, @2 ]), setOf(@[ @2, @3 ]) ]),
        @"large" : @[ @9007199254740993, @2 ],
        @"none" : @[],
        @"user" : NSNull.null
    };
    for (NSString* path in @[
             @"user.name.length", @"words.length", @"some.x", @"words.@count", @"words.@sum.length",
             @"words.@max.self", @"orders.@count.price", @"orders.@avg.price", @"none.@avg.price",
             @"none.@sum.price", @"large.@sum.self", @"orders.@unionOfObjects.price",
             @"orders.@distinctUnionOfObjects.price", @"orders.@unionOfArrays.tags",
             @"orders.@distinctUnionOfArrays.tags", @"groups.@distinctUnionOfSets.self",
             @"orders.@median.price"
         ]) {
        show(root, path);
    }
    NSSet* forms = setOf(@[ [Form new], [Form new] ]);
    [forms setValue:@"both" forKey:@"name"];
    show(forms, @"@unionOfObjects.name");
}

static void edit(ByIvar* owner) {
    printf("%s\n", brief(owner.class).UTF8String);
    owner->_tags = [NSMutableSet setWithObject:@"a"];
    Watcher* watcher = [Watcher new];
    [owner addObserver:watcher
            forKeyPath:@"tags"
               options:NSKeyValueObservingOptionOld | NSKeyValueObservingOptionNew
               context:NULL];
    NSMutableSet* tags = [owner mutableSetValueForKey:@"tags"];
    [tags addObject:@"b"];
    [tags unionSet:setOf(@[ @"b", @"c", @"d" ])];
    [tags minusSet:setOf(@[ @"a", @"z" ])];
    [tags intersectSet:setOf(@[ @"b", @"c", @"z" ])];
    [tags setSet:setOf(@[ @"c", @"e" ])];
    [tags removeObject:@"c"];

    NSSet* added = setOf(@[ @"f" ]);
    [owner willChangeValueForKey:@"tags"
                 withSetMutation:NSKeyValueUnionSetMutation
                    usingObjects:added];
    [owner->_tags unionSet:added];
    [owner didChangeValueForKey:@"tags"
                withSetMutation:NSKeyValueUnionSetMutation
                   usingObjects:added];
    show(owner, @"tags");
    printf("%lu, %d\n", (unsigned long)tags.count, [tags containsObject:@"e"]);
    [owner removeObserver:watcher forKeyPath:@"tags"];
}

static void validation(void) {
    Form* form = [Form new];
    form.inner = [Form new];
    for (NSString* path in @[ @"name", @"inner.name", @"inner" ]) {
        for (NSString* given in @[ @"ann", @"" ]) {
            id value = given;
            NSError* error = nil;
            BOOL isValid = [form validateValue:&value forKeyPath:path error:&error];
            printf("%s: %d '%s' %ld\n", path.UTF8String, isValid, [value UTF8String],
                   (long)error.code);
        }
    }
}

int main(void) {
    @autoreleasepool {
        collections();
        edit([ByIvar new]);
        edit([BySetter new]);
        edit([ByMethods new]);
        validation();
    }
}
