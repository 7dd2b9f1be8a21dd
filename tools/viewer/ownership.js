// The ownership view: the stack, the globals and the pools on the left, the heap on the right, and an
// arrow for each pointer. Only what is near the window exists in the page.

const mostBoxes = 250;
const mostArrows = 400;
const mostFrames = 6;

/** @typedef {{life: Life, x: number, y: number, height: number, thing?: ThingState, rows: Field[], more: Field[]}} Box */

class OwnershipView {
    /** Without its fields, and without what hangs from it. @type {Set<string>} */ #folded = new Set();
    /** With all its fields, however many. @type {Set<string>} */ #opened = new Set();
    /** @type {Map<string, Spot>} */ #spots = new Map();
    /** Frames, pools and the globals. @type {Life[]} */ #roots = [];
    /** @type {Set<string>} */ #marked = new Set();
    #isCompact = false;
    #isAimed = false;
    #subject = "";
    #trace;
    #state;
    #lives;
    camera = new Camera(() => this.#draw());

    /** @param {Trace} trace @param {State} state */
    constructor(trace, state) {
        this.#trace = trace;
        this.#state = state;
        this.#lives = readLives(trace);
        byId("compact").addEventListener("click", () => {
            this.#isCompact = !this.#isCompact;
            byId("compact").textContent = this.#isCompact ? "Unfold all" : "Fold all";
            this.replan();
            this.fit();
        });
        this.replan();
    }

    replan() {
        const all = [...this.#lives.values()];
        const shown = byId("internal").checked ? new Set(all) : livesOfInterest(this.#trace, this.#lives);
        this.#roots = all.filter((life) => life.kind !== "object" && shown.has(life));
        this.#spots = planPlaces(all.filter((life) => life.kind === "object" && shown.has(life)),
            (life) => (this.#isCompact ? 0 : Number(life.hasText) + Math.min(life.mostFields, this.#roomIn(life))));
    }

    /** The next drawing chooses its zoom afresh. */
    forgetAim() {
        this.#isAimed = false;
    }

    fit() {
        this.#aim([...this.#arrange().values()], 0.1);
        this.#draw();
    }

    /** @param {string} subject @param {string[]} marked The things of a verdict. */
    show(subject, marked) {
        this.#subject = subject;
        this.#marked = new Set(marked);
        if (byId("ownership").clientWidth === 0) {
            return;
        }
        if (!this.#isAimed) {
            this.#aim([...this.#spots.values()], byId("ownership").clientWidth < 500 ? 0.8 : 0.72);
        }
        const spot = this.#spots.get(marked[0] ?? this.#trace.steps[this.#state.position].event.object);
        if (spot) {
            this.camera.bringIntoView({ ...spot, width: boxSize.width });
        }
        this.#draw();
    }

    /** @param {{x: number, y: number, height: number}[]} boxes @param {number} smallest */
    #aim(boxes, smallest) {
        this.#isAimed = true;
        this.camera.fit(boxes.reduce((most, { x }) => Math.max(most, x), 250) + boxSize.width + 24,
            boxes.reduce((most, { y, height }) => Math.max(most, y + height), 330), smallest);
    }

    /** @param {Life} life */
    #roomIn(life) {
        return this.#opened.has(life.name) ? 500 : mostFieldRows;
    }

    /** @param {Life} life @param {number} x @param {number} y @returns {Box} */
    #boxOf(life, x, y) {
        const thing = this.#state.things.get(life.name);
        const fields = [...life.order].map((name) => thing?.fields.get(name)).filter((field) => field !== undefined)
            .filter(({ to }) => life.kind !== "pool" || this.#spots.has(to ?? ""));
        const isShut = this.#folded.has(life.name) || (this.#isCompact && life.kind === "object");
        const count = isShut ? 0 : fields.length > this.#roomIn(life) ? this.#roomIn(life) - 1 : fields.length;
        const height = isShut ? heightOfBox(0) : heightOfBox(count + Number(count < fields.length) + Number(thing?.text !== undefined));
        return { life, x, y, height, thing, rows: fields.slice(0, count), more: fields.slice(count) };
    }

    /** @param {Life} life */
    #isOnShow(life) {
        const { position } = this.#state;
        return life.born <= position && position <= life.lastSeen && !this.#isFoldedAway(life);
    }

    /** @param {Life} life */
    #isFoldedAway(life) {
        for (let above = life.parent, left = this.#folded.size > 0 ? 200 : 0; above && left > 0; above = above.parent, --left) {
            if (this.#folded.has(above.name) && this.#state.things.has(above.name)) {
                return true;
            }
        }
        return false;
    }

    /** The boxes of this step that are in or near `area`. @param {Area} [area] */
    #arrange(area) {
        const { position, things } = this.#state;
        /** @type {Map<string, Box>} */
        const boxes = new Map();
        const roots = this.#roots.filter(({ name, born, lastSeen }) => born <= position && position <= lastSeen && things.has(name));
        const callOf = (/** @type {Life} */ life) => things.get(life.name) ?? { thread: 0, level: 0 };
        const frames = roots.filter(({ kind }) => kind === "frame").sort((a, b) => callOf(a).thread - callOf(b).thread || callOf(a).level - callOf(b).level);
        const ends = frames.filter((life, index) => callOf(life).level < 2 || callOf(frames[index + mostFrames - 2] ?? life).thread !== callOf(life).thread || index + mostFrames - 2 >= frames.length);
        let y = 0;
        for (const life of [...roots.filter(({ kind }) => kind === "globals"), ...ends, ...roots.filter(({ kind }) => kind === "pool").sort((a, b) => a.born - b.born).slice(-4)]) {
            const box = this.#boxOf(life, 0, life.kind === "pool" ? Math.max(y + 10, 290) : y);
            if (life.name.startsWith("pool of") && box.rows.length + box.more.length === 0) {
                continue; // The program never asked for it.
            }
            boxes.set(life.name, box);
            y = box.y + (life.kind === "globals" ? Math.max(box.height, heightOfBox(Math.min(life.mostFields, mostFieldRows))) + 10 : box.height) + 6;
        }
        for (const { life, x, y: top, height } of this.#spots.values()) {
            const isNear = !area || (x + 2 * boxSize.width > area.x && x - boxSize.width < area.x + area.width && top + height + 100 > area.y && top - 100 < area.y + area.height);
            if (isNear && this.#isOnShow(life)) {
                boxes.set(life.name, this.#boxOf(life, x, top));
            }
        }
        return boxes;
    }

    /** @param {Field} field @param {Box} box @param {boolean} isChanged */
    #row(field, box, isChanged) {
        const name = box.life.kind === "pool" ? "release" : field.name.replace(/^\^+(.*)/, "^{ $1 }");
        const value = field.to === undefined ? field.value ?? "" : this.#state.things.get(field.to)?.text?.replace(/^\^.*/, "") || shortName(field.to, 15);
        const row = html("div", `slot ${field.hold ?? ""} ${isChanged ? "changed" : ""}`, html("span", "key", name),
            html("span", field.to === undefined ? "value" : "value pointer", value));
        row.title = `${name}: ${field.to ?? value}${field.hold ? ` (${field.hold})` : ""}`;
        return about(row, field.to);
    }

    /** @param {Box} box */
    #title({ life, thing }) {
        if (life.kind === "frame") {
            return [html("b", "", thing?.function ?? ""), html("small", "", `${thing?.thread === 1 ? "" : `T${thing?.thread} `}${(thing?.level ?? 0) > 5 ? `#${thing?.level} ` : ""}:${thing?.line ?? "?"}`)];
        }
        const note = !thing ? "freed" : thing.count === undefined ? "" : thing.count === 0 ? "dying" : `count ${thing.count}`;
        const label = life.name.startsWith("box#") ? `__block ${life.name}` : life.name;
        return [html("b", "", shortName(label, 16)), note ? html("small", "count", note) : ""];
    }

    /** @param {Box} box @param {Set<string>} changed */
    #element(box, changed) {
        const { life, thing, rows, more } = box;
        const { event } = this.#trace.steps[this.#state.position];
        /** @param {Set<string>} set @param {boolean} isMoving */
        const toggle = (set, isMoving) => () => {
            if (!set.delete(life.name)) {
                set.add(life.name);
            }
            if (isMoving) {
                this.replan();
            }
            this.#draw();
        };
        const isShut = box.height === heightOfBox(0);
        const fold = button("fold", isShut ? "▸" : "▾", toggle(this.#folded, false));
        fold.ariaLabel = `Fold or unfold ${life.name}`;
        const species = life.kind !== "object" ? life.kind : /^(block|box)#/.test(life.name) ? "block" : this.#trace.ownClasses.has(life.name.replace(/#\d+$/, "")) ? "own" : "library";
        const styles = { freed: !thing, active: life.name === event.object, marked: this.#marked.has(life.name), chosen: life.name === this.#subject };
        const element = html("div", ["box", species, ...Object.entries(styles).filter(([, isOn]) => isOn).map(([name]) => name)].join(" "),
            html("div", "title", rows.length + more.length > 0 && !this.#isCompact ? fold : "", ...this.#title(box)),
            thing?.text === undefined || isShut ? "" : html("div", "slot text", thing.text),
            ...rows.map((field) => this.#row(field, box, changed.has(`${life.name} ${field.name}`))),
            more.length > 0 && !isShut ? button("slot link", `${more.length} more`, toggle(this.#opened, true)) : "");
        element.title = thing?.function === undefined ? life.name : `${thing.function}, line ${thing.line}, call ${thing.level + 1} on thread ${thing.thread}`;
        element.dataset.name = life.name;
        element.style.cssText = `left: ${box.x}px; top: ${box.y}px; height: ${box.height}px`;
        return about(element, life.kind === "object" || life.kind === "pool" ? life.name : undefined);
    }

    /** @param {Box} from @param {number} top @param {Field} field @param {Spot} to @param {number} earlier Arrows to it. */
    #arrow(from, top, field, to, earlier) {
        const isForward = to.x > from.x;
        const x = to.x < from.x ? from.x : from.x + boxSize.width;
        const y = from.y + top;
        const endX = isForward ? to.x - 1 : to.x + boxSize.width + 1;
        const endY = to.y + [13, 21, 5][earlier % 3];
        const bend = Math.min(90, Math.max(38, Math.abs(endX - x) / 2));
        const isMarked = field.hold === "strong" && this.#marked.has(from.life.name) && this.#marked.has(to.life.name);
        const style = this.#state.things.has(to.life.name) ? (isMarked ? "guilty" : field.hold ?? "") : "dangling";
        return svg("path", {
            class: `pointer ${style}`,
            d: `M${x} ${y} C${to.x < from.x ? x - bend : x + bend} ${y} ${isForward ? endX - bend : endX + bend} ${endY} ${endX} ${endY}`,
            "data-from": from.life.name, "data-field": field.name, "data-to": to.life.name, "data-hold": field.hold ?? "",
        });
    }

    /** @param {Map<string, Box>} boxes @param {Box[]} drawn */
    #arrows(boxes, drawn) {
        /** @type {Map<string, number>} */
        const arrivals = new Map();
        const arrows = [];
        for (const box of drawn) {
            const first = boxSize.title + boxSize.row * (box.thing?.text === undefined ? 0.5 : 1.5) + 2;
            for (const [index, field] of [...box.rows, ...box.more].entries()) {
                const target = index < box.rows.length ? this.#spots.get(field.to ?? "") : boxes.get(field.to ?? "");
                if (target && arrows.length < mostArrows && this.#isOnShow(target.life)) {
                    const side = `${field.to} ${target.x > box.x}`;
                    const top = box.height === heightOfBox(0) ? boxSize.title / 2 : first + boxSize.row * Math.min(index, box.rows.length);
                    arrows.push(this.#arrow(box, top, field, target, arrivals.get(side) ?? 0));
                    arrivals.set(side, (arrivals.get(side) ?? 0) + 1);
                }
            }
        }
        return arrows;
    }

    /** The fields that have changed since the last step that is the program's own. */
    #changedFields() {
        const { steps } = this.#trace;
        const changed = new Set();
        for (let index = this.#state.position, left = 200; left > 0 && index > 0; --left) {
            steps[index].event.picture?.forEach(({ thing, set }) => set?.forEach(({ name }) => changed.add(`${thing} ${name}`)));
            left = steps[--index].isMinor ? left : 0;
        }
        return changed;
    }

    #draw() {
        const boxes = this.#arrange(this.camera.area);
        const drawn = [...boxes.values()].slice(0, mostBoxes);
        const changed = this.#changedFields();
        byId("boxes").replaceChildren(...drawn.map((box) => this.#element(box, changed)));
        const heads = ["strong", "weak", "unsafe", "guilty", "dangling"].map((style) => svg("marker",
            { id: `head-${style}`, class: style, viewBox: "0 0 10 10", refX: 9, refY: 5, markerWidth: 9, markerHeight: 9, markerUnits: "userSpaceOnUse", orient: "auto" },
            svg("path", { d: "M0 0.5 L10 5 L0 9.5 z" })));
        byId("arrows").replaceChildren(...heads, ...this.#arrows(boxes, drawn));
        byId("nothing").textContent = !this.#trace.hasMemory ? "This trace has no variables: it was recorded with a filter, or by an earlier miniobjc."
            : drawn.some(({ life }) => life.kind !== "globals") || [...this.#spots.values()].some(({ life }) => this.#isOnShow(life)) ? ""
            : this.#state.position < this.#trace.steps.length - 1 ? "Variables and objects will appear here. Line → goes to the first line that runs." : "Nothing is left.";
    }
}
