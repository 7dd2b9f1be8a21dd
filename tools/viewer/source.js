// The program's source, and the runtime's own, each with the line of the present step marked.

/** @typedef {{path: string, name: string, first: number, text: string, marks: [kind: string, line: number][]}} Quotation */

/** @type {Quotation[]} */
const quotations = jsonIn("quotations");

const tokenPattern = /(\/\/.*|\/\*.*?\*\/)|(@?"(?:\\.|[^"\\])*")|([@#][a-z]+\b|\b(?:__\w+|auto|bool|BOOL|break|case|char|class|const|double|else|float|for|id|if|inline|int|long|nil|noexcept|nullptr|return|self|static|struct|super|switch|this|typedef|using|void|while)\b)/g;

/** @param {string} text @param {number} number */
function codeLine(text, number) {
    const line = html("div", "");
    let done = 0;
    for (const token of text.matchAll(tokenPattern)) {
        line.append(text.slice(done, token.index), html("span", token[1] ? "comment" : token[2] ? "string" : "keyword", token[0]));
        done = token.index + token[0].length;
    }
    line.append(text.slice(done));
    line.dataset.line = String(number);
    return line;
}

/** @param {HTMLElement} box @param {number} index */
function markLine(box, index) {
    box.querySelector(".current")?.classList.remove("current");
    const line = box.children[index];
    if (line instanceof HTMLElement) {
        line.classList.add("current");
        reveal(box, line.offsetTop, line.offsetHeight);
    }
}

/** @param {Trace} trace @param {Place | undefined} place @param {string} subject */
function drawSource(trace, place, subject) {
    const box = byId("source");
    const file = place?.file ?? Number(box.dataset.file ?? 0);
    const source = trace.sources.get(file);
    if (box.dataset.file !== String(file)) {
        box.dataset.file = String(file);
        byId("source-name").textContent = source?.path.split("/").pop() ?? "No source: build with -g";
        box.replaceChildren(...(source?.text.split(/\r?\n/) ?? []).map((text, index) => {
            const line = about(codeLine(text, index + 1), lineSubject(file, index + 1));
            line.classList.toggle("busy", trace.busyLines.has(lineSubject(file, index + 1)));
            return line;
        }));
    }
    box.querySelector(".chosen")?.classList.remove("chosen");
    box.querySelector(`[data-subject="${CSS.escape(subject)}"]`)?.classList.add("chosen");
    markLine(box, (place?.line ?? 0) - 1);
}

/** A kind of event may have several trace points. The likeliest for this step comes first.
 * @param {Trace} trace @param {number} position */
function tracePointsOf(trace, position) {
    const { event } = trace.steps[position];
    const spills = trace.steps[position + 1]?.event.kind === "sideCountChanged";
    const points = quotations.flatMap((quotation) => quotation.marks.filter(([kind]) => kind === event.kind).map(([, line]) => {
        const { name, path, text, first } = quotation;
        const statement = text.split("\n")[line - first];
        const misfits = [/overflow|underflow/i.test(name) !== spills, /typed_send|construction|change_class/.test(path),
            event.kind === "cacheFlushed" && statement.includes(".selector") !== Boolean(event.selector),
            spills && !statement.includes("halfCount")];
        return { quotation, line, misfit: misfits.filter(Boolean).length };
    }));
    return points.sort((one, other) => one.misfit - other.misfit);
}

/** @param {Quotation} quotation @param {number} line @param {Child[]} others */
function drawQuotation(quotation, line, ...others) {
    byId("runtime-places").replaceChildren(html("b", "", quotation.name), ` ${quotation.path}`, ...others);
    byId("runtime-code").replaceChildren(...quotation.text.split("\n").map((text, index) => codeLine(text, quotation.first + index)));
    markLine(byId("runtime-code"), line - quotation.first);
}

/** @param {Trace} trace @param {number} position @param {number} [choice] */
function drawRuntimeSource(trace, position, choice = 0) {
    const points = tracePointsOf(trace, position);
    if (points.length === 0) {
        byId("runtime-places").replaceChildren("The runtime takes no part in this step.");
        return byId("runtime-code").replaceChildren();
    }
    const others = points.flatMap(({ quotation, line }, index) => (index === choice ? []
        : [" ", button("link", `also in ${quotation.name}:${line}`, () => drawRuntimeSource(trace, position, index))]));
    drawQuotation(points[choice].quotation, points[choice].line, ...others);
}
