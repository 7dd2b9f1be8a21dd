// Waiting for a serial queue that one is on, even by way of another, is explained.
// aborts

#import <dispatch/dispatch.h>

int main(void) {
    dispatch_queue_t outer = dispatch_queue_create("outer", DISPATCH_QUEUE_SERIAL);
    dispatch_queue_t inner = dispatch_queue_create("inner", DISPATCH_QUEUE_SERIAL);
    dispatch_async(outer, ^{
        dispatch_sync(inner, ^{
            dispatch_sync(outer, ^{
                          });
        });
    });
    dispatch_main();
}
