// The verdict, as the command has worked it out, with a link to each step that it speaks of.

/** @param {Trace} trace @param {(position: number) => void} goTo */
function drawVerdict(trace, goTo) {
    const [first] = trace.findings;
    if (!first) {
        return;
    }
    /** @param {Remark} remark */
    const drawRemark = (remark) => {
        const position = trace.positions.get(remark.step ?? -1);
        const parts = remark.path ? remark.text.split(" -> ").flatMap((part, index) => [index > 0 ? " → " : "", html("code", "", part)]) : [remark.text];
        return html("li", remark.path ? "path" : position === undefined ? "advice" : "", ...parts, " ",
            position === undefined ? "" : button("link", placeName(trace, remark) || "that step", () => goTo(position)));
    };
    const others = trace.findings.length - 1;
    const panel = byId("verdict");
    panel.className = first.severity;
    panel.replaceChildren(html("summary", "", html("b", "", first.title), others > 0 ? html("small", "", ` and ${others} more`) : ""),
        html("div", "findings", ...trace.findings.map((finding) => html("div", `finding ${finding.severity}`,
            finding === first ? "" : html("b", "", finding.title), html("ul", "", ...finding.remarks.map(drawRemark))))));
}

/** The things that a verdict is about are marked at the steps that it speaks of. @param {Trace} trace @param {number} position */
function thingsOfVerdictAt(trace, position) {
    /** @param {{step?: number}} mention */
    const isHere = ({ step }) => trace.positions.get(step ?? -1) === position;
    return trace.findings.filter((finding) => isHere(finding) || finding.remarks.some(isHere) || position === trace.steps.length - 1).flatMap(({ things }) => things);
}
