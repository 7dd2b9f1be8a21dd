// The events as a tree to fold, filter and search. Only the rows in view exist in the page.

class EventList {
    /** The steps that stepping visits, in order. @type {Step[]} */ rows = [];
    /** @type {Set<Step>} */ #folded = new Set();
    /** How far each step is indented. @type {Uint16Array} */ #levels;
    #steps;
    #position = 0;

    /** @param {Step[]} steps @param {(position: number) => void} goTo */
    constructor(steps, goTo) {
        this.#steps = steps;
        this.#levels = new Uint16Array(steps.length);
        byId("events").addEventListener("scroll", () => this.#draw());
        byId("rows").addEventListener("click", ({ target }) => {
            const row = /** @type {HTMLElement} */ (target).closest(".row");
            if (row instanceof HTMLElement) {
                const step = steps[Number(row.dataset.step)];
                if (/** @type {HTMLElement} */ (target).className === "fold") {
                    this.toggleFold(step);
                }
                goTo(step.index);
            }
        });
        this.refilter();
    }

    /** @param {Step} step */
    toggleFold(step) {
        if (!this.#folded.delete(step)) {
            this.#folded.add(step);
        }
        this.refilter();
    }

    refilter() {
        const search = byId("search").value.toLowerCase();
        const group = byId("group").value;
        const showsInternal = byId("internal").checked;
        const isShown = new Uint8Array(this.#steps.length);
        const isFoldedAway = new Uint8Array(this.#steps.length);
        this.rows = this.#steps.filter((step) => {
            const { index, event, parent } = step;
            this.#levels[index] = parent ? this.#levels[parent.index] + isShown[parent.index] : 0;
            isFoldedAway[index] = Number(!search && parent !== null && (isFoldedAway[parent.index] === 1 || this.#folded.has(parent)));
            isShown[index] = Number(index === 0 || (!isFoldedAway[index] && (showsInternal || !step.isMinor) &&
                (!group || groupOf(event.kind) === group) && event.text.toLowerCase().includes(search)));
            return isShown[index];
        });
    }

    /** The last row that is not after the step. @param {number} position */
    rowAt(position) {
        return Math.max(0, this.rows.findLastIndex(({ index }) => index <= position));
    }

    /** @param {number} position */
    show(position) {
        this.#position = position;
        const height = this.#rowHeight();
        byId("rows").style.height = `${this.rows.length * height}px`;
        reveal(byId("events"), this.rowAt(position) * height, height);
        this.#draw();
        // Deep in a teardown, the indentation alone would fill the panel.
        byId("events").scrollLeft = Math.max(0, this.#levels[position] - 6) * height * 0.86;
    }

    #rowHeight() {
        return parseFloat(getComputedStyle(byId("events")).lineHeight);
    }

    #draw() {
        const height = this.#rowHeight();
        const first = Math.floor(byId("events").scrollTop / height);
        const count = Math.ceil(byId("events").clientHeight / height) + 1;
        byId("rows").replaceChildren(...this.rows.slice(first, first + count).map((step, offset) => {
            const { index, event } = step;
            const style = ["send", "output", "note"].includes(event.kind) ? event.kind : "";
            const row = html("div", `row ${style} ${event.internal ? "internal" : ""} ${index === this.#position ? "current" : ""}`,
                "  ".repeat(Math.min(this.#levels[index], 30)),
                html("span", "fold", step.end === index + 1 ? "" : this.#folded.has(step) ? "▸" : "▾"),
                event.thread === 1 ? "" : `[thread ${event.thread}] `,
                event.kind === "output" ? `> ${event.text.trim().replaceAll("\n", " ↵ ")}` : event.text);
            row.style.top = `${(first + offset) * height}px`;
            row.dataset.step = String(index);
            return row;
        }));
    }
}
