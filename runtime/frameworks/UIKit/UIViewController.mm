#include "frameworks/UIKit/interface_table.hpp"
#include "frameworks/UIKit/private.hpp"

using namespace miniobjc::uikit;

@implementation UIViewController {
    UIView* _view;
    NSString* _nibName;
    NSArray<UIViewController*>* _childViewControllers;
    UINavigationItem* _navigationItem;
    UITabBarItem* _tabBarItem;
    UIViewController* _presented;
    __weak UIViewController* _presenting;
}

static void setDefaults(UIViewController* controller) {
    controller->_modalPresentationStyle = UIModalPresentationAutomatic;
    controller->_edgesForExtendedLayout = UIRectEdgeAll;
    controller->_automaticallyAdjustsScrollViewInsets = YES;
}

- (instancetype)init {
    return [self initWithNibName:nil bundle:nil];
}

- (instancetype)initWithNibName:(NSString*)name bundle:(NSBundle*)bundle {
    if ((self = [super init])) {
        _nibName = [name copy];
        setDefaults(self);
    }
    return self;
}

- (instancetype)initWithCoder:(NSCoder*)coder {
    if ((self = [super init])) {
        setDefaults(self);
    }
    return self;
}

- (UIResponder*)nextResponder {
    return _view.superview;
}

// ---- The view

- (BOOL)isViewLoaded {
    return _view != nil;
}

- (UIView*)view {
    [self loadViewIfNeeded];
    return _view;
}

- (void)setView:(UIView*)view {
    _view._viewDelegate = nil;
    _view = view;
    _view._viewDelegate = self;
}

- (void)loadViewIfNeeded {
    if (_view == nil) {
        [self loadView];
        [self viewDidLoad];
    }
}

- (void)loadView {
    loadInterface(self, _nibName ?: NSStringFromClass(self.class));
    if (_view == nil) {
        self.view = [self _makeView];
    }
}

- (UIView*)_makeView {
    return [[UIView alloc] initWithFrame:UIScreen.mainScreen.bounds];
}

- (void)viewDidLoad {
}
- (void)viewWillAppear:(BOOL)animated {
}
- (void)viewWillLayoutSubviews {
}
- (void)viewDidLayoutSubviews {
}
- (void)viewDidAppear:(BOOL)animated {
}
- (void)viewWillDisappear:(BOOL)animated {
}
- (void)viewDidDisappear:(BOOL)animated {
}
- (void)didReceiveMemoryWarning {
}

// ---- Parents and children

- (NSArray*)childViewControllers {
    return _childViewControllers ?: @[];
}
- (UIViewController*)_shownChild {
    return nil;
}
- (void)willMoveToParentViewController:(UIViewController*)parent {
}
- (void)didMoveToParentViewController:(UIViewController*)parent {
}

- (void)addChildViewController:(UIViewController*)child {
    for (UIViewController* each = self; each != nil; each = each->_parentViewController) {
        if (each == child) {
            [NSException raise:NSInvalidArgumentException
                        format:@"%@ cannot be a child of itself", child];
        }
    }
    [child removeFromParentViewController];
    [child willMoveToParentViewController:self];
    _childViewControllers = [self.childViewControllers arrayByAddingObject:child];
    child->_parentViewController = self;
    setNeedsUpdate();
}

- (void)removeFromParentViewController {
    NS_VALID_UNTIL_END_OF_SCOPE UIViewController* child =
        self;  // Its parent may be its only owner.
    if (UIViewController* parent = _parentViewController) {
        NSMutableArray* others = [parent->_childViewControllers mutableCopy];
        [others removeObjectIdenticalTo:child];
        parent->_childViewControllers = [others copy];
        _parentViewController = nil;
        [child didMoveToParentViewController:nil];
        setNeedsUpdate();
    }
}

/// For the containers, which send the two messages that a custom one must send itself.
- (void)_setChildren:(NSArray<UIViewController*>*)children {
    for (UIViewController* child in self.childViewControllers.reverseObjectEnumerator) {
        if (![children containsObject:child]) {
            [child willMoveToParentViewController:nil];
            [child removeFromParentViewController];
        }
    }
    for (UIViewController* child in children) {
        if (child.parentViewController != self) {
            [self addChildViewController:child];
            [child didMoveToParentViewController:self];
        }
    }
    _childViewControllers = [children copy];
    setNeedsUpdate();
}

- (id)_ancestorOfClass:(Class)cls {
    UIViewController* parent = _parentViewController;
    return [parent isKindOfClass:cls] ? parent : [parent _ancestorOfClass:cls];
}

- (UINavigationController*)navigationController {
    return [self _ancestorOfClass:UINavigationController.class];
}
- (UITabBarController*)tabBarController {
    return [self _ancestorOfClass:UITabBarController.class];
}
- (UITabBarItem*)tabBarItem {
    return _tabBarItem = _tabBarItem ?: [UITabBarItem new];
}

- (UINavigationItem*)navigationItem {
    return _navigationItem = _navigationItem ?: [UINavigationItem new];
}

// ---- Presenting, which the outermost parent does for its children

- (UIViewController*)_outermost {
    return [_parentViewController _outermost] ?: self;
}
- (UIViewController*)presentedViewController {
    return [self _outermost]->_presented;
}
- (UIViewController*)presentingViewController {
    return [self _outermost]->_presenting;
}

- (void)presentViewController:(UIViewController*)controller
                     animated:(BOOL)animated
                   completion:(void (^)(void))completion {
    UIViewController* presenter = [self _outermost];
    if (controller == nil || controller == presenter ||
        controller.presentingViewController != nil || controller.presentedViewController != nil) {
        [NSException raise:NSInvalidArgumentException
                    format:@"Application tried to present modally a nil or active controller: %@",
                           controller];
    } else if (presenter->_presented != nil) {
        note(@"attempt to present %@ on %@, which is already presenting %@", controller, presenter,
             presenter->_presented);
    } else {
        presenter->_presented = controller;
        controller->_presenting = presenter;
        setNeedsUpdate(completion);
    }
}

- (void)dismissViewControllerAnimated:(BOOL)animated completion:(void (^)(void))completion {
    UIViewController* presenter =
        self.presentedViewController != nil ? [self _outermost] : self.presentingViewController;
    if (presenter != nil) {
        presenter->_presented->_presenting = nil;
        presenter->_presented = nil;
        setNeedsUpdate(completion);
    }
}

- (void)showViewController:(UIViewController*)controller sender:(id)sender {
    if (UINavigationController* navigation = self.navigationController) {
        [navigation pushViewController:controller animated:YES];
    } else {
        [self presentViewController:controller animated:YES completion:nil];
    }
}

- (void)performSegueWithIdentifier:(NSString*)identifier sender:(id)sender {
    performSegue(self, identifier, sender);
}
- (void)prepareForSegue:(UIStoryboardSegue*)segue sender:(id)sender {
}

@end
