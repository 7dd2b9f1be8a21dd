/* The hand-over of runtime/core/base/sole_writer.cpp, for the spin model checker.
 *
 * Three threads add to one count. A plain store goes into its thread's buffer, and reaches memory
 * at any later time, in order, as on x86-64. The thread's own loads see its buffer. A locked
 * instruction waits for that buffer to empty, and membarrier for all of them.
 *
 * Each WITHOUT_ macro takes one step out of the protocol, and must make the check fail. */
#define THREADS 3
#define STEPS 2

#define NO_THREAD_YET 10
#define ANY_THREAD 11
#define LEAVING 4 /* Added to a thread's number. */

#define COUNT THREADS /* memory[0 .. THREADS - 1] are the threads' flags. */
byte memory[THREADS + 1];
byte writer = NO_THREAD_YET; /* Only locked instructions change it. */
byte finished;

chan buffer[THREADS] = [3] of { byte, byte };
byte pendingCounts[THREADS]; /* How many of the buffered stores are to the count, */
byte newestCount[THREADS];   /* and the last of them. */

inline store(place, value) {
    atomic {
        buffer[self] ! place, value;
        if
        :: place == COUNT -> pendingCounts[self]++; newestCount[self] = value
        :: else
        fi
    }
}

inline countAlone() {
    store(self, 1);
#ifndef WITHOUT_SECOND_LOOK
    if
    :: writer != self -> skip
    :: else ->
#endif
        seen = (pendingCounts[self] > 0 -> newestCount[self] : memory[COUNT]);
        store(COUNT, seen + 1);
        done++;
#ifndef WITHOUT_SECOND_LOOK
    fi;
#endif
    store(self, 0)
}

inline handOver(former) {
#ifndef WITHOUT_MEMBARRIER
    /* It fences one CPU after another, not all at one instant. */
    empty(buffer[0]);
    empty(buffer[1]);
    empty(buffer[2]);
#endif
#ifndef WITHOUT_WAITING
    memory[former] == 0;
#endif
    atomic { empty(buffer[self]) -> writer = ANY_THREAD }
}

inline compareAndSwapWriter(next) {
    atomic {
        empty(buffer[self]);
        isSwapped = writer == seen;
        writer = (isSwapped -> next : writer)
    }
}

proctype thread(byte self) {
    byte done, seen;
    bool isSwapped;
    do
    :: done == STEPS -> break
    :: else ->
        seen = writer;
        if
        :: seen == self -> countAlone()
#ifdef WITHOUT_THIRD_THREAD_HELPING
        :: seen >= LEAVING && seen != NO_THREAD_YET ->
#else
        :: seen == ANY_THREAD || seen == self + LEAVING ->
#endif
            atomic { empty(buffer[self]) -> memory[COUNT]++; done++ }
        :: seen == NO_THREAD_YET -> compareAndSwapWriter(self)
        :: else ->
            compareAndSwapWriter(seen | LEAVING);
            if
            :: isSwapped -> handOver(seen % LEAVING)
            :: else
            fi
        fi
    od;
    atomic {
        empty(buffer[self]);
        finished++;
        assert(finished < THREADS || memory[COUNT] == THREADS * STEPS)
    }
}

proctype drain(byte self) {
    byte place, value;
end:
    do
    :: atomic {
           buffer[self] ? place, value;
           memory[place] = value;
           pendingCounts[self] = pendingCounts[self] - (place == COUNT);
           place = 0;
           value = 0
       }
    od
}

init {
    byte each;
    atomic {
        for (each : 0 .. THREADS - 1) {
            run thread(each);
            run drain(each)
        }
    }
}
