#import <objc/runtime.h>

#include <atomic>
#include <charconv>
#include <chrono>
#include <cstring>
#include <thread>

#include "frameworks/CoreFoundation/run_loop.hpp"
#include "frameworks/UIKit/interface_table.hpp"
#include "frameworks/UIKit/private.hpp"

using namespace miniobjc::uikit;

NSRunLoopMode const UITrackingRunLoopMode = @"UITrackingRunLoopMode";
NSNotificationName const UIApplicationDidFinishLaunchingNotification =
    @"UIApplicationDidFinishLaunchingNotification";
NSNotificationName const UIApplicationDidBecomeActiveNotification =
    @"UIApplicationDidBecomeActiveNotification";
NSNotificationName const UIApplicationDidEnterBackgroundNotification =
    @"UIApplicationDidEnterBackgroundNotification";
NSNotificationName const UIApplicationDidReceiveMemoryWarningNotification =
    @"UIApplicationDidReceiveMemoryWarningNotification";

static UIApplication* application;
static id<UIApplicationDelegate> delegate;  // The application itself does not own it.

@implementation UIApplication

+ (UIApplication*)sharedApplication {
    static UIApplication* const shared = application ?: [UIApplication new];
    return shared;
}

- (UIResponder*)nextResponder {
    return [_delegate isKindOfClass:UIResponder.class] ? (UIResponder*)_delegate : nil;
}

- (BOOL)sendAction:(SEL)action to:(id)target from:(id)sender forEvent:(UIEvent*)event {
    UIResponder* responder = [sender isKindOfClass:UIResponder.class] ? sender : __firstResponder;
    for (; target == nil && responder != nil; responder = responder.nextResponder) {
        target = [responder respondsToSelector:action] ? responder : nil;
    }
    sendAction(action, target, sender, event);
    return target != nil;
}

- (void)sendEvent:(UIEvent*)event {
    UIView* view = event.allTouches.anyObject.view;
    event._hasEnded ? [view touchesEnded:event.allTouches withEvent:event]
                    : [view touchesBegan:event.allTouches withEvent:event];
}

@end

void miniobjc::uikit::note(NSString* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    NSString* text = [[NSString alloc] initWithFormat:format arguments:arguments];
    va_end(arguments);
    std::fprintf(stderr, "miniobjc: %s\n", text.UTF8String);
}

namespace {

template <class Number>
Number fromEnvironment(const char* name, Number usual, Number least) {
    const std::string_view text = std::getenv(name) ?: "";
    Number number = usual;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (!text.empty() &&
        (error != std::errc() || end != text.end() || !(number >= least && number <= 1e6))) {
        note(@"%s is '%s', and must be a number from %g to a million", name, text.data(),
             double(least));
        std::exit(2);
    }
    return number;
}

/// Two threads may get here, and only one may run the exit handlers.
[[noreturn]] void end(const char* reason, double seconds = 0) {
    static constinit std::atomic<bool> isEnding{false};
    while (isEnding.exchange(true)) {
        pause();
    }
    std::fflush(stdout);
    if (seconds > 0) {
        std::fprintf(stderr, "miniobjc: %s after %g s. --seconds gives it longer\n", reason,
                     seconds);
    } else {
        std::fprintf(stderr, "miniobjc: %s\n", reason);
    }
    std::exit(0);
}

/// For a main thread that sleeps, spins or runs a run loop of its own.
void startWatchdog(double seconds) {
    std::thread([seconds] {
        std::this_thread::sleep_for(std::chrono::duration<double>(seconds + 1));
        end("ended with the main thread still busy", seconds + 1);
    }).detach();
}

id makeInstance(NSString* name) {
    Class cls = NSClassFromString(name);
    if (name != nil && cls == Nil) {
        [NSException raise:NSInternalInconsistencyException
                    format:@"Unable to instantiate %@: there is no such class", name];
    }
    return [cls new];
}

bool has(id object, SEL selector) {
    return [object respondsToSelector:selector];
}

UIWindow* windowWith(UIViewController* root, id owner) {
    UIWindow* window = has(owner, @selector(window)) ? [owner window] : nil;
    if (window == nil && root != nil) {
        window = [[UIWindow alloc] initWithWindowScene:UIApplication.sharedApplication._scene];
        if (has(owner, @selector(setWindow:))) {
            [owner setWindow:window];
        }
    }
    if (root != nil) {
        window.rootViewController = root;
    }
    return window;
}

UIWindow* storyboardWindow(id owner) {
    NSString* name = setting("storyboard");
    return hasInterfaceFile(name) ? windowWith([[UIStoryboard storyboardWithName:name bundle:nil]
                                                   instantiateInitialViewController],
                                               owner)
                                  : nil;
}

/// Shows the first controller: the storyboard's, or the window's, or else a ViewController.
void showWindow(UIWindow* fromStoryboard, id owner) {
    UIWindow* window = application.keyWindow ?: windowWith(nil, owner) ?: fromStoryboard;
    if (window.rootViewController == nil) {
        Class usual = objc_getClass("ViewController");
        window =
            windowWith([usual isSubclassOfClass:UIViewController.class] ? [usual new] : nil, owner)
                ?: window;
    }
    if (window != application.keyWindow) {
        [window makeKeyAndVisible];
    }
}

void connectScene(Class delegateClass) {
    UIWindowScene* scene = application._scene = [UIWindowScene new];
    UISceneSession* session = [UISceneSession new];
    UISceneConnectionOptions* options = [UISceneConnectionOptions new];
    if (has(delegate, @selector(application:configurationForConnectingSceneSession:options:))) {
        delegateClass = [delegate application:application
                            configurationForConnectingSceneSession:session
                                                           options:options]
                                .delegateClass
                            ?: delegateClass;
    }
    id<UISceneDelegate> owner = scene.delegate = [delegateClass new];
    UIWindow* window = storyboardWindow(owner);
    if (has(owner, @selector(scene:willConnectToSession:options:))) {
        [owner scene:scene willConnectToSession:session options:options];
    }
    showWindow(window, owner);
    if (has(owner, @selector(sceneWillEnterForeground:))) {
        [owner sceneWillEnterForeground:scene];
    }
}

void launch() {
    // With no Info.plist to name it, it has the name that Xcode gives it.
    Class sceneDelegate =
        NSClassFromString(setting("hasInfo") != nil ? setting("sceneDelegate") : @"SceneDelegate");
    UIWindow* window = sceneDelegate == Nil ? storyboardWindow(delegate) : nil;
    if (has(delegate, @selector(application:willFinishLaunchingWithOptions:))) {
        [delegate application:application willFinishLaunchingWithOptions:nil];
    }
    if (has(delegate, @selector(application:didFinishLaunchingWithOptions:))) {
        [delegate application:application didFinishLaunchingWithOptions:nil];
    }
    NSNotificationCenter* center = NSNotificationCenter.defaultCenter;
    [center postNotificationName:UIApplicationDidFinishLaunchingNotification object:application];
    sceneDelegate != Nil ? connectScene(sceneDelegate) : showWindow(window, delegate);
    update();

    if (has(application._scene.delegate, @selector(sceneDidBecomeActive:))) {
        [application._scene.delegate sceneDidBecomeActive:application._scene];
    } else if (sceneDelegate == Nil && has(delegate, @selector(applicationDidBecomeActive:))) {
        [delegate applicationDidBecomeActive:application];
    }
    [center postNotificationName:UIApplicationDidBecomeActiveNotification object:application];
}

/// A finger is slow enough for threads to start, and for a transition to end.
void scheduleTap(int number, int count) {
    const int64_t delay = (number == 0 ? 100 : 10) * NSEC_PER_MSEC;
    dispatch_after(dispatch_time(DISPATCH_TIME_NOW, delay), dispatch_get_main_queue(), ^{
        inNextTurn(^{
            const bool isReady = isScreenSettled();
            if (isReady) {
                tap(number > 0);
            }
            if (number + isReady < count) {
                scheduleTap(number + isReady, count);
            }
        });
    });
}

}  // namespace

int UIApplicationMain(int argc, char* argv[], NSString* applicationClass, NSString* delegateClass) {
    const int taps = fromEnvironment("MINIOBJC_TAPS", 1, 0);
    const double seconds = fromEnvironment("MINIOBJC_SECONDS", 5.0, 0.001);
    startWatchdog(seconds);

    application = makeInstance(applicationClass);
    application = UIApplication.sharedApplication;
    application.delegate = delegate = makeInstance(delegateClass);
    CFRunLoopAddCommonMode(CFRunLoopGetMain(), (__bridge CFStringRef)UITrackingRunLoopMode);
    inNextTurn(^{
        launch();
        if (application.keyWindow.rootViewController == nil) {
            note(@"there is no controller to show: no storyboard, no root of a window and no class "
                 @"ViewController");
        } else if (taps > 0) {
            scheduleTap(0, taps);
        }
    });
    // All in one run, so that a program's observers see the loop as they would on a phone.
    if (miniobjc::frameworks::runUntilIdle(seconds)) {
        end("nothing is left to do");
    }
    end("ended with work still to do", seconds);
}
