#pragma once

#include <Foundation/Foundation.h>

typedef NS_ENUM(NSInteger, UIUserInterfaceIdiom) {
    UIUserInterfaceIdiomPhone,
    UIUserInterfaceIdiomPad
};

/// An iPhone with iOS 13.0, as the macros say.
@interface UIDevice : NSObject
@property (class, readonly) UIDevice* currentDevice;
@property (nonatomic, readonly) NSString *name, *model, *systemName, *systemVersion;
@property (nonatomic, readonly) UIUserInterfaceIdiom userInterfaceIdiom;
@end
