#import <objc/runtime.h>

#include <cstdio>
#include <span>
#include <string>

#include "frameworks/UIKit/interface_table.hpp"
#include "frameworks/UIKit/private.hpp"

using namespace miniobjc::uikit;

/// In the program, if it was built from a project. It ends with a step of nulls.
extern "C" [[gnu::weak, gnu::visibility("default")]] const Step miniobjc_interfaceTable[];

@interface UIStoryboardSegue ()
@property (nonatomic) NSString* identifier;
@property (nonatomic) __kindof UIViewController* sourceViewController;
@property (nonatomic) __kindof UIViewController* destinationViewController;
@end

@interface UIStoryboardSegueTemplate ()
@property (nonatomic) const Step* step;
@property (nonatomic, weak) UIViewController* source;
@end

namespace {

bool is(std::string_view text, std::string_view wanted) {
    return text == wanted;
}

std::span<const Step> allSteps() {
    std::size_t count = 0;
    while (miniobjc_interfaceTable != nullptr && miniobjc_interfaceTable[count].file != nullptr) {
        ++count;
    }
    return {miniobjc_interfaceTable, count};
}

/// A null word matches any.
const Step* findStep(NSString* file, const char* part, const char* verb, const char* name) {
    for (const Step& step : allSteps()) {
        if (file != nil && is(step.file, file.UTF8String) &&
            (part == nullptr || is(step.part, part)) && is(step.verb, verb) &&
            (name == nullptr || is(step.name, name))) {
            return &step;
        }
    }
    return nullptr;
}

UIViewController* makeController(NSString* file, const char* identifier);

/// Carries out the steps of one part.
class PartLoader {
public:
    PartLoader(NSString* file, UIViewController* owner, NSString* ownerName)
        : file_(file), owner_(owner) {
        if (owner != nil) {
            objects_[ownerName] = owner;
        }
    }

    /// Returns what was made, in order.
    NSArray* load(std::string_view part) {
        for (const bool isConnecting : {false, true}) {
            for (const Step& step : allSteps()) {
                if (is(step.file, file_.UTF8String) && is(step.part, part)) {
                    id object = objects_[@(step.object)];
                    isConnecting ? connect(step, object, objects_[@(step.target)])
                                 : build(step, object);
                }
            }
        }
        for (id object in made_) {
            [object awakeFromNib];
        }
        return made_;
    }

private:
    void make(const Step& step) {
        Class cls = objc_getClass(step.name);
        if (cls == Nil && *step.name != '\0') {
            note(@"unknown class %s in the interface file %@", step.name, file_);
        }
        cls = cls ?: objc_getClass(step.target);
        const bool isStandIn = cls == Nil;
        id object = [isStandIn ? objc_getClass(step.detail) : cls alloc];
        NSCoder* coder = nil;  // Which has no value for any key.
        object = [object respondsToSelector:@selector(initWithCoder:)]
                     ? [object initWithCoder:coder]
                     : [object init];
        if (object == nil) {
            return;
        }
        if ([object isKindOfClass:UIViewController.class]) {
            ((UIViewController*)object).storyboard = [UIStoryboard storyboardWithName:file_
                                                                               bundle:nil];
            ((UIViewController*)object)._sceneIdentifier = @(step.object);
        }
        objects_[@(step.object)] = object;
        [made_ addObject:object];
        if (isStandIn) {
            [standIns_ addObject:@(step.object)];
        }
    }

    static bool hasSetter(id object, std::string key) {
        key[0] = static_cast<char>(std::toupper(key[0]));
        return [object respondsToSelector:sel_registerName(("set" + key + ":").c_str())];
    }

    void build(const Step& step, id object) {
        const bool isView = [object isKindOfClass:UIView.class];
        NSString* key = @(step.name);
        if (is(step.verb, "make")) {
            make(step);
        } else if (is(step.verb, "set") && hasSetter(object, step.name)) {
            const bool isText =
                is(step.name, "title") || is(step.name, "text") || is(step.name, "placeholder");
            const long number = is(step.target, "YES") ? 1 : std::atol(step.target);
            [object setValue:isText ? (id) @(step.target) : @(number) forKey:key];
        } else if (is(step.verb, "frame") && isView) {
            NSArray<NSString*>* numbers = [key componentsSeparatedByString:@" "];
            [object setFrame:CGRectMake(numbers[0].doubleValue, numbers[1].doubleValue,
                                        numbers[2].doubleValue, numbers[3].doubleValue)];
        } else if (is(step.verb, "title") && [object isKindOfClass:UIButton.class] &&
                   key.length > 0) {
            [object setTitle:key forState:UIControlStateNormal];
        } else if (is(step.verb, "put")) {
            id holder = objects_[@(step.target)];
            if (is(step.name, "navigationItem") ||
                (key.length > 0 && hasSetter(holder, step.name))) {
                [holder setValue:object forKey:key];
            } else if (isView && [holder isKindOfClass:UIView.class]) {
                [holder addSubview:object];
            }
        }
    }

    static void addAction(id object, id target, SEL action, std::string_view event) {
        if ([object isKindOfClass:UIControl.class]) {
            const UIControlEvents events = event == "touchUpInside"  ? UIControlEventTouchUpInside
                                           : event == "touchDown"    ? UIControlEventTouchDown
                                           : event == "valueChanged" ? UIControlEventValueChanged
                                           : event == "primaryActionTriggered"
                                               ? UIControlEventPrimaryActionTriggered
                                               : 0;
            [object addTarget:target action:action forControlEvents:events];
        } else if ([object isKindOfClass:UIGestureRecognizer.class]) {
            [object addTarget:target action:action];
        } else if ([object isKindOfClass:UIBarButtonItem.class]) {
            ((UIBarButtonItem*)object).target = target;
            ((UIBarButtonItem*)object).action = action;
        }
    }

    void addSegue(const Step& step, id object) {
        if (is(step.detail, "embed")) {
            if (UIViewController* child = makeController(file_, step.target)) {
                [owner_ addChildViewController:child];
                [object addSubview:child.view];
            }
            return;
        }
        UIStoryboardSegueTemplate* segue = [UIStoryboardSegueTemplate new];
        segue.step = &step;
        segue.source = owner_;
        [made_ addObject:segue];
        if ([object isKindOfClass:UITableViewCell.class]) {
            ((UITableViewCell*)object)._selectionSegue = segue;
        }
        addAction(object, segue, @selector(perform:), "touchUpInside");
    }

    void connect(const Step& step, id object, id target) {
        NSString* key = @(step.name);
        if (is(step.verb, "outletCollection") && is(step.name, "gestureRecognizers")) {
            if ([target isKindOfClass:UIGestureRecognizer.class]) {
                [object addGestureRecognizer:target];
            }
        } else if (is(step.verb, "child")) {
            if (UIViewController* child = makeController(file_, step.target)) {
                [object addChildViewController:child];
            }
        } else if (is(step.verb, "segue")) {
            addSegue(step, object);
        } else if ([standIns_ containsObject:@(step.object)]) {
            return;
        } else if (is(step.verb, "outlet") && target != nil) {
            [object setValue:target forKey:key];
        } else if (is(step.verb, "outletCollection") && target != nil) {
            [object setValue:[[object valueForKey:key] ?: @[] arrayByAddingObject:target]
                      forKey:key];
        } else if (is(step.verb, "action")) {
            addAction(object, target, sel_registerName(step.name), step.detail);
        } else if (is(step.verb, "prototype") && [object isKindOfClass:UITableView.class]) {
            __weak UIViewController* owner = owner_;
            NSString* file = file_;
            const char* cell = step.target;
            [object
                _registerMaker:^{
                    return (UITableViewCell*)PartLoader(file, owner, owner._sceneIdentifier)
                        .load(cell)
                        .firstObject;
                }
                 forIdentifier:key];
        }
    }

    NSString* file_;
    UIViewController* owner_;
    NSMutableDictionary* objects_ = [NSMutableDictionary new];
    NSMutableArray* made_ = [NSMutableArray new];
    NSMutableSet* standIns_ = [NSMutableSet new];
};

UIViewController* makeController(NSString* file, const char* identifier) {
    return *identifier != '\0' ? PartLoader(file, nil, nil).load(identifier).firstObject : nil;
}

}  // namespace

NSString* miniobjc::uikit::setting(const char* name, NSString* file) {
    const Step* step = findStep(file, "", "setting", name);
    return step != nullptr && *step->target != '\0' ? @(step->target) : nil;
}

bool miniobjc::uikit::hasInterfaceFile(NSString* name) {
    return findStep(name, nullptr, "make", nullptr) != nullptr;
}

void miniobjc::uikit::loadInterface(UIViewController* controller, NSString* xib) {
    if (NSString* scene = controller._sceneIdentifier) {
        controller._topLevelObjects = PartLoader(controller.storyboard.name, controller, scene)
                                          .load(std::string(scene.UTF8String) + ".view");
    } else {
        controller._topLevelObjects =
            PartLoader(xib, controller, @"-1").load("xib");  // File's Owner.
    }
}

void miniobjc::uikit::performSegue(UIViewController* source, NSString* identifier, id sender) {
    NSString* part = [source._sceneIdentifier stringByAppendingString:@".view"];
    UIStoryboardSegueTemplate* segue = [UIStoryboardSegueTemplate new];
    segue.source = source;
    segue.step = findStep(source.storyboard.name, part.UTF8String, "segue", identifier.UTF8String);
    if (segue.step == nullptr) {
        [NSException raise:NSInvalidArgumentException
                    format:@"Receiver (%@) has no segue with identifier '%@'", source, identifier];
    }
    [segue perform:sender];
}

@implementation UIStoryboard

+ (UIStoryboard*)storyboardWithName:(NSString*)name bundle:(NSBundle*)bundle {
    if (!hasInterfaceFile(name)) {
        [NSException raise:NSInvalidArgumentException
                    format:@"Could not find a storyboard named '%@'. Give miniobjc the folder or "
                           @"the project that has it",
                           name];
    }
    UIStoryboard* storyboard = [self new];
    storyboard.name = name;
    return storyboard;
}

- (UIViewController*)instantiateInitialViewController {
    return makeController(_name, setting("initial", _name).UTF8String ?: "");
}

- (UIViewController*)instantiateViewControllerWithIdentifier:(NSString*)identifier {
    const Step* step =
        identifier.length > 0 ? findStep(_name, "", "identifier", identifier.UTF8String) : nullptr;
    if (step == nullptr) {
        [NSException
             raise:NSInvalidArgumentException
            format:@"Storyboard (%@) doesn't contain a view controller with identifier '%@'", _name,
                   identifier];
        return nil;
    }
    return makeController(_name, step->target);
}

@end

@implementation UIStoryboardSegue
@end

@implementation UIStoryboardSegueTemplate

- (void)perform:(id)sender {
    UIStoryboardSegue* segue = [UIStoryboardSegue new];
    segue.identifier = *_step->name != '\0' ? @(_step->name) : nil;
    segue.sourceViewController = _source;
    UIViewController* destination = makeController(@(_step->file), _step->target);
    if (destination == nil) {
        note(@"a segue that unwinds, or leads to another storyboard, is outside miniobjc");
        return;
    }
    segue.destinationViewController = destination;
    [_source prepareForSegue:segue sender:sender];
    if (is(_step->detail, "show") || is(_step->detail, "push")) {
        [_source showViewController:destination sender:sender];
    } else {
        [_source presentViewController:destination animated:YES completion:nil];
    }
}

@end

@implementation NSBundle (UIKit)
+ (NSString*)_projectFolder {
    return setting("resources");
}
@end
