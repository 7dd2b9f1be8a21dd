// The events as a tree to fold, filter and search. Only the rows in view exist in the page.

class EventList {
    /** The steps that stepping visits, in order. @type {Step[]} */ rows = [];
    /** @type {Set<number>} */ folded = new Set();
    /** How far each step is indented. @type {Uint16Array} */ #levels;
    #steps;
    #position = 0;
    #subject = "";
    #showsFuture = true;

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
    }

    /** @param {Step} step */
    toggleFold(step) {
        if (!this.folded.delete(step.index)) {
            this.folded.add(step.index);
        }
        this.refilter(this.#subject);
    }

    /** @param {string} subject Whose events alone are wanted, if not empty. */
    refilter(subject) {
        this.#subject = subject;
        const search = byId("search").value.toLowerCase();
        const group = byId("group").value;
        const showsInternal = byId("internal").checked;
        const showsLookups = byId("lookups").checked || group === "lookups";
        /** @param {Step} step */
        const isWanted = ({ event, isMinor }) => (showsInternal || !isMinor) && (showsLookups || groupOf(event.kind) !== "lookups") &&
            (!group || groupOf(event.kind) === group) && (!subject || isAbout(event, subject)) &&
            (!search || `${event.text} ${event.owner ?? event.variable ?? ""}`.toLowerCase().includes(search));
        const isShown = new Uint8Array(this.#steps.length);
        const isFoldedAway = new Uint8Array(this.#steps.length);
        this.rows = this.#steps.filter((step) => {
            const { index, parent } = step;
            this.#levels[index] = parent ? this.#levels[parent.index] + isShown[parent.index] : 0;
            isFoldedAway[index] = Number(!search && !subject && parent !== null && (isFoldedAway[parent.index] === 1 || this.folded.has(parent.index)));
            isShown[index] = Number(index === 0 || (!isFoldedAway[index] && isWanted(step)));
            return isShown[index];
        });
        byId("no-match").hidden = this.rows.length > 1;
        byId("no-match").textContent = search ? `No event matches “${byId("search").value}”.` : "No event here: the runtime had nothing to do, or the filters hide it.";
    }

    /** The last row that is not after the step. @param {number} position */
    rowAt(position) {
        return Math.max(0, this.rows.findLastIndex(({ index }) => index <= position));
    }

    /** @param {number} position @param {boolean} showsFuture Or else output would give away an answer. */
    show(position, showsFuture) {
        this.#showsFuture = showsFuture;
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

    /** The owner comes before the isa's flags, which may not fit. @param {Step} step */
    #words({ index, event }) {
        if (event.kind === "output") {
            return [`> ${this.#showsFuture || index <= this.#position ? event.text.trim().replaceAll("\n", " ↵ ") : "…"}`];
        }
        const text = event.variable ? event.text.replace(event.slot ?? event.key, () => event.variable ?? "") : event.text;
        const flags = / \[[^[]*\]$/.exec(text)?.[0] ?? "";
        const preposition = /^(allocated|retained|blockCopied|blockRetained)$/.test(event.kind) ? "for" : "by";
        return event.owner ? [text.slice(0, text.length - flags.length), html("span", "owner", ` ${preposition} ${event.owner}`), flags] : [text];
    }

    #draw() {
        const height = this.#rowHeight();
        const first = Math.floor(byId("events").scrollTop / height);
        const count = Math.ceil(byId("events").clientHeight / height) + 1;
        byId("rows").replaceChildren(...this.rows.slice(first, first + count).map((step, offset) => {
            const { index, event } = step;
            const style = ["send", "output", "note", "usedAfterFree"].includes(event.kind) ? event.kind : "";
            const row = html("div", `row ${style} ${event.type === "end" ? "end" : ""} ${event.internal ? "internal" : ""} ${index === this.#position ? "current" : ""}`,
                "  ".repeat(Math.min(this.#levels[index], 30)),
                html("span", "fold", this.folded.has(index) ? "▸" : this.rows[first + offset + 1]?.index < step.end ? "▾" : ""),
                event.thread === 1 ? "" : `[thread ${event.thread}] `,
                ...this.#words(step));
            row.style.top = `${(first + offset) * height}px`;
            row.dataset.step = String(index);
            return row;
        }));
    }
}
