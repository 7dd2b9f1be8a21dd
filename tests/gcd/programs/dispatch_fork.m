// A very long chain of blocks is released, and dispatch refuses to work in the child of a fork.
#import <Foundation/Foundation.h>

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static void releaseLongChain(void) {
    __weak id weakEnd;
    @autoreleasepool {
        id end = [NSObject new];
        weakEnd = end;
        dispatch_block_t head = ^{
          (void)end;
        };
        for (int link = 0; link < 300000; ++link) {
            head = ^{
              head();
            };
        }
    }
    printf("the end of the chain is %s\n", weakEnd == nil ? "gone" : "alive");
}

int main(void) {
    releaseLongChain();

    dispatch_queue_t queue = dispatch_get_global_queue(0, 0);
    dispatch_semaphore_t done = dispatch_semaphore_create(0);
    dispatch_block_t signalDone = ^{
      dispatch_semaphore_signal(done);
    };
    dispatch_async(queue, signalDone);
    dispatch_semaphore_wait(done, DISPATCH_TIME_FOREVER);

    fflush(stdout);
    if (fork() == 0) {
        dispatch_async(queue, signalDone);
        _exit(0);
    }
    int status = 0;
    wait(&status);
    const BOOL aborted = WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT;
    printf("the child %s\n", aborted ? "aborted" : "went on");
}
