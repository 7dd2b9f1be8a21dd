// What clang's own setters store while they are observed, and what their observers are told.
#import <Foundation/Foundation.h>

typedef float Float4 __attribute__((vector_size(16)));
typedef struct __attribute__((packed)) {
    char kind;
    int size;
} Header;
typedef struct {
    NSObject* owner;
    int rank;
} Holding;
enum Wide { Vast = 1L << 40 };

static NSString* const literal = @"header";
static int tokensFreed;

@interface Token : NSObject
@end
@implementation Token
- (void)dealloc {
    tokensFreed++;
}
@end

@interface Model : NSObject
@property (nonatomic) Header header;
@property (nonatomic) Float4 vector;
@property (nonatomic) long double fine;
@property (nonatomic) enum Wide wide;
@property (nonatomic) Holding holding;
@property (nonatomic, strong) Token* newToken;
@property (nonatomic, readonly) NSMutableSet* tags;
- (Token*)newToken __attribute__((objc_method_family(none)));
@end

@implementation Model {
    int _level;
}
- (instancetype)init {
    self = [super init];
    _tags = [NSMutableSet set];
    return self;
}
- (int)level {
    return _level;
}
- (NSRect)setLevel:(int)level {
    if (level < 0) {
        [NSException raise:@"Negative" format:@"%d", level];
    }
    _level = level;
    return (NSRect){{1, 2}, {3, level}};
}
- (void)addTagsObject:(id)tag {
    [_tags addObject:tag];
}
- (void)removeTags:(NSSet*)tags {
    [_tags minusSet:tags];
}
@end

@interface Watcher : NSObject
@property (nonatomic) NSString* lastPath;
@end
@implementation Watcher
- (void)observeValueForKeyPath:(NSString*)keyPath
                      ofObject:(id)object
                        change:(NSDictionary*)change
                       context:(void*)context {
    self.lastPath = keyPath;
    id value = change[NSKeyValueChangeNewKey] ?: change[NSKeyValueChangeOldKey];
    value = [value isKindOfClass:NSSet.class] ? [value anyObject] : value ?: @"no value";
    printf("told of %s, kind %d: %s\n", keyPath.UTF8String,
           [change[NSKeyValueChangeKindKey] intValue],
           [value isKindOfClass:Token.class] ? "a token" : [value description].UTF8String);
}
@end

int main(void) {
    const NSKeyValueObservingOptions both =
        NSKeyValueObservingOptionNew | NSKeyValueObservingOptionOld;
    Model* model = [Model new];
    Watcher* watcher = [Watcher new];
    @autoreleasepool {
        for (NSString* key in @[ literal, @"vector", @"fine", @"newToken", @"level", @"tags" ]) {
            [model addObserver:watcher forKeyPath:key options:both context:NULL];
        }
        NSMutableString* changing = [NSMutableString stringWithString:@"wide"];
        [model addObserver:watcher forKeyPath:changing options:0 context:NULL];
        [changing setString:@"holding"];
        [model addObserver:watcher forKeyPath:changing options:0 context:NULL];

        model.header = (Header){1, 1234};
        printf("%d, under the very literal: %d\n", model.header.size, watcher.lastPath == literal);
        model.vector = (Float4){1, 2, 3, 4};
        model.fine = 0.25L;
        model.wide = Vast;
        printf("%g %Lg %d\n", model.vector[3], model.fine, model.wide == Vast);

        printf("returned %g\n", [model setLevel:7].size.height);
        @try {
            [model setLevel:-1];
        } @catch (NSException* exception) {
            printf("caught %s\n", exception.name.UTF8String);
        }

        [model addTagsObject:@"red"];
        [model removeTags:model.tags];
        [[model mutableSetValueForKey:@"tags"] addObject:@"blue"];

        model.holding = (Holding){[Token new], 2};
        model.newToken = [Token new];
        model.newToken = [Token new];
    }
    printf("tokens freed: %d\n", tokensFreed);

    @autoreleasepool {
        NSArray<Model*>* models = @[ [Model new], [Model new] ];
        NSIndexSet* second = [NSIndexSet indexSetWithIndex:1];
        [models addObserver:watcher
            toObjectsAtIndexes:second
                    forKeyPath:@"level"
                       options:both
                       context:NULL];
        [models[0] setLevel:1];
        [models[1] setLevel:2];
        [models removeObserver:watcher
            fromObjectsAtIndexes:second
                      forKeyPath:@"level"
                         context:NULL];
        [models[1] setLevel:3];
        printf("still observed: %d\n", models[1].observationInfo != NULL);

        NSMutableDictionary* table = [NSMutableDictionary new];
        [table addObserver:watcher
                forKeyPath:@"pet"
                   options:NSKeyValueObservingOptionNew
                   context:NULL];
        table[@"pet"] = @"cat";
        table[@"other"] = table[@1] = @"unheard";
        [table setValue:@"dog" forKey:@"pet"];
        [table removeAllObjects];
        [table removeObserver:watcher forKeyPath:@"pet"];
        table[@"pet"] = @"unheard";
    }
}
