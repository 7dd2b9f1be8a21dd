// Nobody owns the printer, so nothing is printed.
#import <Foundation/Foundation.h>

@interface Printer : NSObject
@end
@implementation Printer
- (void)printPage {
    NSLog(@"a page");
}
@end

@interface Document : NSObject
@property(weak) Printer* printer;
@end
@implementation Document
- (void)setUp {
    Printer* laser = [Printer new];
    self.printer = laser;
}
- (void)print {
    [self.printer printPage];
}
@end

int main(void) {
    Document* essay = [Document new];
    [essay setUp];
    [essay print];
}
