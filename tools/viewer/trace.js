// From the records of a trace (docs/tracing.md) to a list of steps that knows its own tree.

/**
 * @typedef {{name: string, category?: string}} MethodEntry
 * @typedef {object} TraceRecord
 * @property {string} [type]
 * @property {string} [program]
 * @property {string} [arch]
 * @property {string} kind
 * @property {string} text
 * @property {number} thread
 * @property {number} depth
 * @property {boolean} [internal]
 * @property {number} [file]
 * @property {number} [line]
 * @property {string} path
 * @property {string} name
 * @property {string} object
 * @property {string} class
 * @property {string} newClass
 * @property {string} [superclass]
 * @property {string} selector
 * @property {string} other
 * @property {string} isa
 * @property {string} [tagged]
 * @property {string} [category]
 * @property {string} [code]
 * @property {boolean} [meta]
 * @property {boolean} [builtin]
 * @property {boolean} [miss]
 * @property {MethodEntry[]} [methods]
 * @property {string[]} [cache]
 * @property {number} buckets
 * @property {number} count
 * @property {number} limit
 * @property {string} key
 * @property {string} policy
 * @property {string} slot
 * @property {string} pool
 * @property {string} keyPath
 *
 * @typedef {object} Step
 * @property {number} index
 * @property {TraceRecord} event
 * @property {TraceRecord[]} introductions The classes and objects that first appear here.
 * @property {Step | null} parent
 * @property {number} end The index after its last descendant.
 * @property {boolean} isMinor Internal, or in the middle of a long run of retains.
 *
 * @typedef {[name: string, shift: number, width: number]} IsaField
 *
 * @typedef {object} Trace
 * @property {string} program
 * @property {IsaField[]} isaFields From the highest bit down.
 * @property {Step[]} steps
 * @property {Map<number, TraceRecord>} sources
 */

/** @param {string} kind @param {string} text @param {number} [depth] */
function madeUpEvent(kind, text, depth = 0) {
    return /** @type {TraceRecord} */ ({ kind, text, depth, thread: 1 });
}

/** What a record that is no event shows as a step, if anything. @param {TraceRecord} record */
function noteFor(record) {
    switch (record.type) {
        case "cut":
            return `Recording stopped here, at its limit of ${record.limit} events.`;
        case "truncated":
            return "The trace file is cut off here, in the middle of a line.";
        case "exit":
            return record.text;
        case "end":
            return "The program has ended.";
        default:
            return "";
    }
}

/** @param {Step[]} steps */
function markLongRuns(steps) {
    /** @param {number} index @param {number} offset */
    const repeats = (index, offset) => {
        const [one, other] = [steps[index].event, steps[index + offset]?.event];
        return one.kind === other?.kind && one.object === other.object && one.line === other.line;
    };
    for (const { index, event } of steps) {
        const isCount = event.kind === "retained" || event.kind === "released";
        if (isCount && [-2, -1, 1, 2].every((offset) => repeats(index, offset))) {
            steps[index].isMinor = true;
        }
    }
}

/** @param {TraceRecord[]} records @param {Record<string, IsaField[]>} isaLayouts By CPU. @returns {Trace} */
function readTrace(records, isaLayouts) {
    /** @type {Step[]} */
    const steps = [];
    const sources = new Map();
    /** @type {Map<number, Step | null>} */
    const latest = new Map();
    /** @type {TraceRecord[]} */
    let introductions = [];

    /** @param {TraceRecord} event @param {boolean} isInTree */
    function add(event, isInTree) {
        let parent = latest.get(event.thread) ?? null;
        while (parent && parent.event.depth >= event.depth) {
            parent = parent.parent;
        }
        const index = steps.length;
        steps.push({ index, event, introductions, parent, end: index + 1, isMinor: !!event.internal });
        introductions = [];
        for (let above = parent; above; above = above.parent) {
            above.end = index + 1;
        }
        if (isInTree) {
            latest.set(event.thread, steps[index]);
        }
    }

    add(madeUpEvent("start", "start"), false);
    records.forEach((record, position) => {
        if (record.type === "source") {
            sources.set(record.file, record);
        } else if (record.type === "class" || record.type === "object") {
            introductions.push(record);
        } else if (record.type === "event") {
            add(record, true);
        } else if (record.type === "output") {
            // It was printed at some time before the next event, so it stands beside that.
            const next = records.slice(position, position + 20).find((each) => each.type === "event");
            add(madeUpEvent("output", record.text, next?.depth), false);
        } else if (noteFor(record)) {
            add(madeUpEvent("note", noteFor(record)), false);
        }
    });
    if (steps[steps.length - 1].event.kind !== "note") {
        add(madeUpEvent("note", "The trace stops here: the program crashed or was killed."), false);
    }
    markLongRuns(steps);
    const isaFields = records[0].arch === "aarch64" ? isaLayouts.aarch64 : isaLayouts.x86_64;
    return { program: records[0].program ?? "", isaFields, steps, sources };
}

/** The value of each field of an isa word, by name. @param {Trace} trace @param {bigint} word */
function unpackIsa(trace, word) {
    return Object.fromEntries(trace.isaFields.map(([name, shift, width]) => [name, Number(BigInt.asUintN(width, word >> BigInt(shift)))]));
}

/** The step itself, or else its nearest ancestor, of one of the kinds. @param {Step} step @param {string[]} kinds */
function enclosing(step, kinds) {
    /** @type {Step | null} */
    let each = step;
    while (each && !kinds.includes(each.event.kind)) {
        each = each.parent;
    }
    return each;
}
