"""What the verdict says, for what the generated programs of verdict_test.py do not show.

Usage: findings_test.py COMMAND [PART OF A TEST'S NAME]
"""

import json
import re
from pathlib import Path

from desk import Desk, run_tests

HERE = Path(__file__).resolve().parent
CLASSES = """#import <Foundation/Foundation.h>
@interface Dog : NSObject
@property(retain) id toy;
@property(retain) id friend;
@end
@implementation Dog
- (void)bark {}
@end
"""


class Scenes:
    """One executable with a function for each scene, which is chosen by its name."""

    def __init__(self, desk: Desk, name: str, text: str, *options: str) -> None:
        self.desk = desk
        self.lines = text.splitlines()
        text += "\nint main(int argc, char** argv) {\n"
        for scene in re.findall(r"void (\w+)Scene\(", text):
            text += f'if (!strcmp(argv[1], "{scene}")) {scene}Scene();\n'
        desk.write(name, "#include <string.h>\n" + text + "}\n")
        desk.tell_sanitizers("detect_leaks=0")  # The programs leak on purpose.
        # ASan would move the locals to where the debug information does not lead.
        flag = "--compiler-flag=-fno-sanitize=address"
        desk.call("build", "-g", "-w", flag, *options, name, "-o", "scenes")

    def verdict(self, scene: str, *options: str) -> str:
        """Each place in it is replaced by the comment that ends that line, in brackets."""
        story, _ = self.desk.call("trace", *options, "scenes", "--", scene)
        return re.sub(
            r"(?m)   \S+:(\d+)$",
            lambda place: f" [{self.lines[int(place[1]) - 2].partition('// ')[2]}]",
            story.partition("\nVerdict: ")[2],
        )

    def says(self, scene: str, *parts: str) -> str:
        """The first part begins the verdict, and the others follow in their order."""
        verdict = self.verdict(scene)
        assert re.match("(?s)" + ".*".join(map(re.escape, parts)), verdict), verdict
        return verdict


def test_findings_under_arc(desk: Desk) -> None:
    scenes = Scenes(
        desk,
        "arc.m",
        CLASSES
        + """void twoCausesScene(void) { @autoreleasepool {
            Dog* dog = [Dog new];
            [NSTimer scheduledTimerWithTimeInterval:600 target:dog selector:@selector(bark) userInfo:nil repeats:YES];  // timer
            [NSNotificationCenter.defaultCenter addObserverForName:@"Walk" object:nil queue:nil
                usingBlock:^(id note) { [dog bark]; }];  // observer
            dog.toy = ^{ [dog bark]; };  // toy
        } }
        void twoCyclesScene(void) {
            Dog *dog = [Dog new], *puppy = [Dog new];
            dog.toy = ^{ [dog bark]; };  // toy
            dog.friend = puppy;
            puppy.friend = dog;  // back
        }
        void fetch(void) {
            Dog* dog = [Dog new];
            [NSException raise:@"Lost" format:@"no ball"];  // throw
        }
        void exceptionScene(void) { @autoreleasepool {
            CFRunLoopRef loop = CFRunLoopGetMain();
            @try { fetch(); } @catch (id any) {}
        } }
        void harmlessExceptionScene(void) { @autoreleasepool {
            CFRunLoopRef loop = CFRunLoopGetMain();
            Dog* dog = [Dog new];
            id task = ^{ [dog bark]; };
            dispatch_async(dispatch_get_main_queue(), task);
            @try { [NSException raise:@"Lost" format:@"no ball"]; } @catch (id any) {}
        } }
        void endingTaskScene(void) {
            Dog* dog = [Dog new];
            dog.toy = ^{ [dog bark]; };  // toy
            dispatch_semaphore_t done = dispatch_semaphore_create(0);
            dispatch_async(dispatch_get_global_queue(0, 0), ^{
                [dog bark];
                dispatch_semaphore_signal(done);
                for (int count = 0; count < 50; count++) [dog bark];
            });
            dispatch_semaphore_wait(done, DISPATCH_TIME_FOREVER);
        }
        void secondExitScene(void) {
            dispatch_semaphore_t done = dispatch_semaphore_create(0);
            dispatch_async(dispatch_get_global_queue(0, 0), ^{
                dispatch_semaphore_signal(done);
                for (int count = 0; count < 20; count++) [[Dog new] bark];
                exit(0);
            });
            dispatch_semaphore_wait(done, DISPATCH_TIME_FOREVER);
        }
        void newThreadScene(void) { @autoreleasepool {
            Dog* dog = [Dog new];
            dog.toy = ^{ [dog bark]; };  // toy
            [NSThread detachNewThreadWithBlock:^{
                for (volatile int count = 0; count < 10000000; count++) {}
                [dog bark];
            }];
        } }
        void nilScene(void) {
            __weak Dog* nobody;
            [nobody bark];  // nil
        }
        void countDown(Dog* dog) {
            __block int left = 60;
            dispatch_source_t source =
                dispatch_source_create(DISPATCH_SOURCE_TYPE_TIMER, 0, 0, dispatch_get_main_queue());
            dispatch_source_set_event_handler(source, ^{  // handler
                if (--left == 0) { [dog bark]; dispatch_source_cancel(source); }
            });
            dispatch_source_set_timer(source, DISPATCH_TIME_NOW, NSEC_PER_SEC, 0);
            dispatch_resume(source);
        }
        void countDownScene(void) { countDown(nil); }
        void sourceScene(void) { countDown([Dog new]); }
        void cancelledScene(void) {
            Dog* dog = [Dog new];
            dispatch_source_t source =
                dispatch_source_create(DISPATCH_SOURCE_TYPE_TIMER, 0, 0, dispatch_get_main_queue());
            dispatch_source_set_event_handler(source, ^{ [dog bark]; });
            dispatch_source_set_timer(source, DISPATCH_TIME_NOW, NSEC_PER_SEC, 0);
            dispatch_resume(source);
            [NSThread sleepForTimeInterval:0.05];  // Until it is due.
            dispatch_source_cancel(source);
        }
        void tokenScene(void) { @autoreleasepool {
            NSNotificationCenter* center = NSNotificationCenter.defaultCenter;
            __block id token = [center addObserverForName:@"Walk" object:nil queue:nil
                usingBlock:^(id note) { [center removeObserver:token]; }];
        } }
        @interface StandIn : NSObject
        @property(weak) id target;
        @end
        @implementation StandIn
        @end
        void tick(Dog* dog) { @autoreleasepool {
            StandIn* standIn = [StandIn new];
            standIn.target = dog;
            [NSTimer scheduledTimerWithTimeInterval:600 target:standIn selector:@selector(hash) userInfo:nil repeats:YES];
        } }
        void standInScene(void) { static Dog* dog; tick(dog = [Dog new]); }
        void orphanScene(void) { tick([Dog new]); }
        @interface Screen : NSObject
        @property Screen* controller;
        @end
        @implementation Screen
        - (void)viewDidDisappear:(BOOL)animated {}
        - (void)open { self.controller = [Screen new]; }
        @end
        Screen* home;
        void cachedScreenScene(void) {
            [home = [Screen new] open];
            [home.controller viewDidDisappear:NO];
        }
        void lingeringScreenScene(void) {
            home = [Screen new];
            home.controller = [Screen new];  // held
            [home.controller viewDidDisappear:NO];
        }
        void threadScene(void) {
            NSThread* brief = [[NSThread alloc] initWithBlock:^{}];
            [brief start];
            [[Dog new] performSelector:@selector(bark) onThread:brief withObject:nil waitUntilDone:YES];  // wait
        }""",
    )
    scenes.says(
        "twoCauses",
        *["Dog#1 is still held by its repeating timer", "[timer]", "Invalidate it earlier"],
        *["Also: Dog#1 is still held by its notification's block", "[observer]", "__weak"],
        *["Also: Dog#1 is in a retain cycle too", "[toy]"],
    )
    scenes.says("twoCycles", "Dog#1 is never freed", "[back]", "Also: Dog#1 is never", "[toy]")
    for scene in ("endingTask", "newThread"):
        scenes.says(scene, "Dog#1 is never freed", "[toy]")
    verdict = scenes.says("exception", "Dog#1 is left alive by an exception", "[throw]")
    assert "more like it" not in verdict and "Also" not in verdict, verdict
    for scene in ("harmlessException", "countDown", "token", "standIn"):
        scenes.says(scene, "No leaks")
    for scene in ("cancelled", "secondExit"):
        scenes.says(scene, "No leaks")
    verdict = scenes.says("source", "Dog#1 is still held by its dispatch source", "[handler]")
    assert "never freed" not in verdict, verdict
    scenes.says("orphan", "StandIn#1 is still held by its repeating timer")
    scenes.says("nil", "No leaks", "Also: bark is sent to nil", "[nil]")
    scenes.says("cachedScreen", "No leaks", "Also: Screen#2 is still alive", "to show it again")
    scenes.says("lingeringScreen", "Screen#2 is still alive after it left", "[held]", "weak")
    scenes.says("thread", "Uncaught exception 'NSDestinationInvalidException'", "[wait]")
    assert scenes.verdict("twoCycles", "--limit=30").startswith("None, since the trace was cut")

    desk.start("trace", "scenes", "-o", "page.html", "--", "twoCycles").communicate()
    page = (desk.folder / "page.html").read_text(encoding="utf-8")
    finding = json.JSONDecoder().raw_decode(page, page.index('{"findings":'))[0]["findings"][0]
    holds = [(each["from"], each["field"], each["to"]) for each in finding["holds"]]
    assert holds == [("Dog#1", "friend", "Dog#2"), ("Dog#2", "friend", "Dog#1")], finding
    assert [each["role"] for each in finding["lines"]] == ["candidate"], finding


def test_a_line_is_the_mistake_only_if_that_is_certain(desk: Desk) -> None:
    scenes = Scenes(
        desk,
        "manual.m",
        CLASSES
        + """void pat(Dog* dog) {
            [dog release];  // borrowed
        }
        void borrowedScene(void) {
            Dog *owner = [Dog new], *dog = [Dog new];
            owner.friend = dog;
            pat(dog);
            [dog release];  // own
            [owner.friend bark];
        }
        void twiceScene(void) {
            Dog* dog = [Dog new];
            [dog release];  // first
            [dog release];  // second
        }
        @interface Cat : NSObject
        @end
        @implementation Cat
        - (void)dealloc { [self hash]; }  // dealloc
        @end
        @interface Mouse : NSObject
        @end
        @implementation Mouse
        - (void)dealloc {}
        @end
        void quietScene(void) { [[Mouse new] release]; }  // quiet
        void quietExitScene(void) {
            [[Mouse new] release];  // exit
            [[Dog new] release];
            exit(0);
        }
        Mouse* spare;
        @interface Spare : Mouse
        @end
        @implementation Spare
        - (void)dealloc { spare = self; }
        @end
        void spareScene(void) { [[Spare new] release]; }
        void mainQueueScene(void) { dispatch_async(dispatch_get_main_queue(), ^{ [Dog new]; }); }
        void queueScene(void) { dispatch_queue_create("lost", NULL); }  // queue
        void finish(void* dog) { [(id)dog release]; }
        void contextScene(void) {
            dispatch_async_f(dispatch_get_main_queue(),
                             [Dog new], finish);
        }
        void later(void* dog) { dispatch_async_f(dispatch_get_main_queue(), dog, finish); }
        void muchLater(void* dog) { later(dog); }
        void helperScene(void) { muchLater([Dog new]); }
        Dog* newDog(void) { return [Dog new]; }
        void factoryScene(void) { later(newDog()); }
        struct Job { Dog* dog; };
        struct Job* jobWithDog(void) {
            struct Job* job = malloc(sizeof *job);
            job->dog = [Dog new];
            return job;
        }
        void finishJob(void* job) { finish(((struct Job*)job)->dog), free(job); }
        void jobScene(void) { dispatch_async_f(dispatch_get_main_queue(), jobWithDog(), finishJob); }
        float half_f(float number) { return number / 2; }
        void noContextScene(void) {
            Dog* dog = [Dog new];  // made
            printf("{ later(%f)", half_f(1));
        }
        void showCopy(void) {
            [Dog new];  // shown
        }
        void noResultScene(void) { showCopy(); }
        void noSuperScene(void) { [[Cat new] release]; }
        void noDeallocScene(void) {
            Dog *owner = [Dog new], *dog = [Dog new];
            owner.friend = dog;  // set
            [dog release];
            [owner release];  // freed
        }""",
        "--no-arc",
    )
    verdict = scenes.says("borrowed", "Dog#2 is used", "too many: pat has no", "[borrowed]")
    assert re.findall(r"(?m)^.*\[own\]", verdict) == ["  It died here, of its last release. [own]"]
    verdict = scenes.says("twice", "Dog#1 is released after", "candidates", "[second]", "[first]")
    assert "too many" not in verdict, verdict
    for scene in ("context", "helper", "factory", "job", "spare", "mainQueue"):
        scenes.says(scene, "No leaks")
    scenes.says("noContext", "Dog#1 is never freed", "never released. [made]")
    scenes.says("noResult", "Dog#1 is never freed", "never released. [shown]")
    scenes.says("noSuper", "Cat#1 is never freed", "[dealloc]", "[super dealloc]")
    scenes.says("quiet", "Mouse#1 is never freed", "[quiet]", "[super dealloc]")
    scenes.says("quietExit", "Mouse#1 is never freed", "[exit]", "[super dealloc]")
    scenes.says("queue", "OS_dispatch_queue#1 is never freed", "[queue]")
    cure = "Release friend in -[Dog dealloc]."
    scenes.says("noDealloc", "Dog#2 is never freed", "never released. [set]", "[freed]", cure)


def test_a_plain_pointer_keeps_what_it_points_into(desk: Desk) -> None:
    scenes = Scenes(
        desk,
        "inside.mm",
        """#import <Foundation/Foundation.h>
        #include <objc/runtime.h>
        #include <pthread.h>
        #include <future>
        #include <thread>
        using std::thread;
        @interface Dog : NSObject
        @end
        @implementation Dog
        @end
        id* kept;
        char* cursor;
        id* fill(size_t size, size_t index) {
            id* block = (id*)calloc(size, sizeof(id));
            block[index] = [Dog new];  // made
            return block;
        }
        void headerScene(void) { kept = fill(8, 4) + 3; }
        void endScene(void) { kept = fill(3, 0) + 3; }
        void cursorScene(void) { cursor = (char*)fill(100, 0) + 701; }
        void mappedScene(void) { kept = fill(1 << 20, 0) + 40; }
        void threadScene(void) {
            pthread_t thread;
            pthread_create(&thread, 0, [](void*) -> void* { return headerScene(), nullptr; }, 0);
            pthread_join(thread, 0);
        }
        struct Pen { id dog = [Dog new]; ~Pen() { [dog release]; } }* pens;
        void arrayScene(void) { pens = new Pen[3]; }
        void sleeperScene(void) {
            thread([pens = new Pen[2]] { sleep(60), delete[] pens; }).detach();
        }
        void spinnerScene(void) {
            std::promise<id> promise;
            thread([future = promise.get_future()]() mutable {
                for (volatile id dog = future.get(); dog;);
            }).detach();
            promise.set_value([Dog new]);
        }
        void busyScene(void) {
            fill(1, 0);
            [NSThread detachNewThreadWithBlock:^{ for (volatile bool goes = true; goes;); }];
        }
        void awaitedScene(void) {
            id dog = std::async([] { return [Dog new]; }).get();
            thread([] { exit(0); }).join();
        }
        void workerScene(void) {
            thread([pens = new Pen[2]] { [Dog class], sleep(60), delete[] pens; }).detach();
        }
        void walk(id dog) { sleep(60), [dog release]; }
        void promiseScene(void) {
            std::promise<id> promise;
            thread([dog = promise.get_future()]() mutable { [Dog class], walk(dog.get()); }).detach();
            promise.set_value([Dog new]);
        }
        thread_local id mine[10000];
        void ownScene(void) { thread([] { mine[0] = [Dog new], sleep(60); }).detach(); }
        void reusedScene(void) {
            thread([] { char line[8192] = ""; fill(1, 0); }).join();
            thread([] { sleep(60); }).detach();
        }
        void joinedScene(void) { thread([] { fill(1, 0); }).join(); }
        void besideScene(void) { thread([] { sleep(60); }).detach(), fill(1, 0); }
        void referenceScene(void) { static Pen& pen = *new Pen; }
        struct Link { Link* next; }* links;
        struct Node { id dog; Link link; };
        void listScene(void) {
            for (int count = 0; count < 3; count++) {
                links = &(new Node{[Dog new], {links}})->link;
            }
        }
        @interface Member : NSObject { @public Link link; }
        @end
        @implementation Member
        @end
        void memberScene(void) { links = &[Member new]->link; }
        void writtenScene(void) {
            Class cls = [Member class];
            write(1, "Before its birth\\n", 17);
            class_createInstance(cls, 0);  // made
        }
        void ringScene(void) {
            Member* member = [Member new];  // made
            member->link.next = &member->link;
        }
        @interface Late : NSObject
        @end
        @implementation Late
        - (void)finish { [super dealloc]; }
        - (void)dealloc {
            dispatch_async_f(dispatch_get_main_queue(), self, [](void* late) { [(id)late finish]; });
        }
        @end
        void lateScene(void) { dispatch_get_main_queue(), [[Late new] release]; }
        void neighbourScene(void) {
            size_t* numbers = (size_t*)calloc(800, 1);
            for (int index = 0; index < 100; index++) numbers[index] = 4097;  // Like headers.
            kept = (id*)numbers + 50;
            fill(100, 9);
        }
        void localScene(void) {
            id* local = fill(8, 4) + 3;
            exit(0);
        }
        void variableLengthScene(void) {
            int count = 2;
            id* rows[count];
            for (int index = 0; index < count; index++) rows[index] = fill(8, 4) + 3;
            exit(0);
        }
        void litter(void) {
            id* litter[64];
            litter[0] = fill(8, 4) + 3;
            for (id*& each : litter) each = litter[0];
        }
        void leave(void) {
            exit(0);
            id* later[64];
        }
        void leavingsScene(void) { litter(), leave(); }
        void freedScene(void) {
            kept = fill(117, 9) + 3;
            free(kept - 3);
        }""",
        "--no-arc",
    )
    for scene in ("header", "end", "cursor", "mapped", "thread", "array", "list", "member"):
        scenes.says(scene, "No leaks")
    for scene in ("late", "local", "reference", "variableLength"):
        scenes.says(scene, "No leaks")
    for scene in ("sleeper", "spinner", "awaited", "worker", "promise", "own"):
        scenes.says(scene, "No leaks")
    for scene in ("ring", "written"):
        scenes.says(scene, "Member#1 is never freed", "[made]")
    for scene in ("neighbour", "freed", "leavings", "joined", "beside", "reused", "busy"):
        scenes.says(scene, "Dog#1 is never freed", "[made]")


def test_a_stale_word_of_the_librarys_hides_nothing(desk: Desk) -> None:
    Scenes(
        desk,
        "stale.m",
        CLASSES
        + """void staleScene(void) { @autoreleasepool {
            Dog* dog = [Dog new];
            [NSTimer scheduledTimerWithTimeInterval:600 target:dog selector:@selector(bark) userInfo:nil repeats:YES];
            [NSNotificationCenter.defaultCenter addObserverForName:@"Walk" object:nil queue:nil
                usingBlock:^(id note) { [dog bark]; }];
            __block Dog* puppy = [Dog new];
            puppy.toy = ^{ [puppy bark]; };
        } }""",
    )
    desk.start("trace", "scenes", "-o", "run.jsonl", "--", "stale").communicate()
    story, _ = desk.call("trace", "run.jsonl")
    assert "its notification's block" in story and "Dog#2 is never freed" in story, story
    records = [json.loads(line) for line in (desk.folder / "run.jsonl").read_bytes().splitlines()]
    end = next(record for record in records if record.get("type") == "end")
    end["words"]["NSTimer#1"] = end["words"].pop("NSNotificationCenter#1")
    end["words"]["NSRunLoop#1"] = ["Dog#2"]
    desk.write("stale.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    assert desk.call("trace", "stale.jsonl")[0] == story


def test_a_store_that_is_seen_late_keeps_its_line(desk: Desk) -> None:
    scenes = Scenes(
        desk,
        "views.m",
        """#import <UIKit/UIKit.h>
        @interface Badge : UIView
        @property UIView* card;
        @end
        @implementation Badge
        @end
        NSObject* crowd[400];
        void badgeScene(void) { @autoreleasepool {
            for (int index = 0; index < 400; index++) crowd[index] = [NSObject new];
            UIView* card = [UIView new];
            Badge* badge = [Badge new];
            badge.card = card;
            [card addSubview:badge];  // added
        } }""",
    )
    verdict = scenes.says("badge", "Badge#1 is never freed: it is in a retain cycle")
    assert re.search(r"closed here.*\[added\]", verdict), verdict


def test_a_ref_in_a_lambda_is_an_owner(desk: Desk) -> None:
    scenes = Scenes(
        desk,
        "lambdas.cpp",
        """#include <cstdlib>
        #include <functional>
        #include <miniobjc/miniobjc.hpp>
        using namespace miniobjc;
        struct Dog : Object { std::function<void()> trick; };
        std::function<void()> trickOf(const Ref<Dog>& dog) { return [dog] {}; }
        void globalScene() {
            static auto& kept = *new std::function<void()>(trickOf(make<Dog>()));
        }
        void exitScene() {
            const auto trick = trickOf(make<Dog>());
            std::exit(0);
        }
        void cycleScene() {
            const Ref<Dog> dog = make<Dog>();
            dog->trick = trickOf(dog);
        }
        const auto dogClass = defineClass<Dog>("Dog");""",
    )
    scenes.says("global", "No leaks: 1 object is still alive")
    scenes.says("exit", "No leaks")
    scenes.says("cycle", "Dog#1 is never freed: it is in a retain cycle", "as in a lambda")


def test_an_older_trace_claims_no_more_than_it_knows(desk: Desk) -> None:
    story, _ = desk.call("trace", str(HERE / "traces/version1_missing_release.jsonl"))
    assert story.count("allocate Engine#") == 3, story
    assert "Verdict: Engine#1 may never be freed" in story and "is never" not in story, story


if __name__ == "__main__":
    run_tests(globals())
