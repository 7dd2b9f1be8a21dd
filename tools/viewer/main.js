// The controls. The present step lives in the address, as #step=12, so that it can be linked to.

const trace = readTrace(JSON.parse(byId("trace").textContent ?? ""), JSON.parse(byId("isa-layouts").textContent ?? ""));
const state = new State(trace.steps);
const eventList = new EventList(trace.steps, goTo);
const outputs = trace.steps.filter(({ event }) => event.kind === "output");
let addressTimer = 0;

function draw() {
    const { position } = state;
    const { event } = trace.steps[position];
    const showsInternal = byId("internal").checked;
    byId("sentence").textContent = sentenceFor(event);
    byId("slider").max = String(eventList.rows.length - 1);
    byId("slider").value = String(eventList.rowAt(position));
    byId("position").textContent = `${eventList.rowAt(position)} of ${eventList.rows.length - 1}`;
    eventList.show(position);
    drawSource(trace, position);
    drawOutput(outputs, position);
    drawDiagram(trace, state, showsInternal);
    drawIsa(trace, state);
    drawTeardown(trace, position);
    drawTables(state, event, showsInternal);
}

/** @param {number | undefined} position */
function goTo(position) {
    if (position === undefined) {
        return;
    }
    state.goTo(Math.max(0, Math.min(position, trace.steps.length - 1)));
    draw();
    // Browsers limit how often an address may change, and a key that is held down is faster.
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => history.replaceState(null, "", `#step=${state.position}`), 100);
}

/** @param {number} from */
function rowFrom(from) {
    return eventList.rows.find(({ index }) => index >= from)?.index;
}

/** @param {number} depth */
function rowBefore(depth) {
    return eventList.rows.findLast(({ index, event }) => index < state.position && event.depth <= depth)?.index;
}

/** @type {Record<string, () => void>} */
const actions = {
    ArrowRight: () => goTo(rowFrom(state.position + 1)),
    ArrowLeft: () => goTo(rowBefore(Infinity)),
    ArrowDown: () => goTo(rowFrom(trace.steps[state.position].end)),
    ArrowUp: () => goTo(rowBefore(trace.steps[state.position].event.depth)),
    Home: () => goTo(0),
    End: () => goTo(trace.steps.length - 1),
    f: () => {
        eventList.toggleFold(trace.steps[state.position]);
        draw();
    },
    "/": () => byId("search").focus(),
};

function followAddress() {
    goTo(Number(/step=(\d+)/.exec(location.hash)?.[1] ?? 0));
}

document.title = `${trace.program}: miniobjc trace`;
byId("program").textContent = trace.program;
byId("group").append(new Option("all events", ""), ...Object.keys(sentenceGroups).map((group) => new Option(group)));
byId("back").addEventListener("click", actions.ArrowLeft);
byId("forward").addEventListener("click", actions.ArrowRight);
byId("over").addEventListener("click", actions.ArrowDown);
byId("slider").addEventListener("input", () => goTo(eventList.rows[Number(byId("slider").value)].index));
byId("theme").addEventListener("click", () => {
    const { style } = document.documentElement;
    const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
});
for (const id of ["search", "group", "internal"]) {
    byId(id).addEventListener("input", () => {
        eventList.refilter();
        draw();
    });
}
addEventListener("keydown", (press) => {
    const isTyping = press.target === byId("search") || press.target === byId("group");
    if (isTyping && (press.key === "Enter" || press.key === "Escape")) {
        /** @type {HTMLElement} */ (press.target).blur();
    } else if (!isTyping && !press.ctrlKey && !press.metaKey && !press.altKey && Object.hasOwn(actions, press.key)) {
        press.preventDefault();
        actions[press.key]();
    }
});
addEventListener("hashchange", followAddress);
addEventListener("resize", draw);
followAddress();
