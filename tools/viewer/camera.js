// Panning and zooming the ownership view, by mouse, touch or key.

/** @typedef {{x: number, y: number, width: number, height: number}} Area */

class Camera {
    x = 0;
    y = 0;
    scale = 1;
    #onMove;
    #window = byId("ownership");
    /** @type {Map<number, PointerEvent>} */ #pointers = new Map();
    #travelled = 0;

    /** @param {() => void} onMove */
    constructor(onMove) {
        this.#onMove = onMove;
        this.#window.addEventListener("wheel", (turn) => {
            turn.preventDefault();
            this.zoom(turn.deltaY < 0 ? 1.1 : 1 / 1.1, turn);
        }, { passive: false });
        this.#window.addEventListener("pointerdown", (press) => {
            this.#pointers.set(press.pointerId, press);
            this.#travelled = 0;
        });
        addEventListener("pointermove", (move) => this.#drag(move));
        for (const end of /** @type {const} */ (["pointerup", "pointercancel"])) {
            addEventListener(end, ({ pointerId }) => this.#pointers.delete(pointerId));
        }
        // The end of a drag is no click.
        this.#window.addEventListener("click", (click) => this.#travelled > 4 && click.stopPropagation(), true);
    }

    /** What is in view, in the picture's own units. @returns {Area} */
    get area() {
        const { scale } = this;
        return { x: -this.x / scale, y: -this.y / scale, width: this.#window.clientWidth / scale, height: this.#window.clientHeight / scale };
    }

    /** @param {number} factor @param {{clientX: number, clientY: number}} [centre] */
    zoom(factor, centre) {
        const { left, top, width, height } = this.#window.getBoundingClientRect();
        const [x, y] = centre ? [centre.clientX - left, centre.clientY - top] : [width / 2, height / 2];
        const change = Math.max(0.1, Math.min(this.scale * factor, 2.5)) / this.scale;
        this.#place(x - (x - this.x) * change, y - (y - this.y) * change, this.scale * change);
        this.#onMove();
    }

    /** @param {number} width @param {number} height @param {number} smallest */
    fit(width, height, smallest) {
        const margin = 14;
        const room = Math.min((this.#window.clientWidth - 2 * margin) / width, (this.#window.clientHeight - 3 * margin) / height);
        this.#place(margin, margin, Math.max(smallest, Math.min(room, 1.3)));
    }

    /** Moves only if it has to. @param {Area} wanted */
    bringIntoView(wanted) {
        const seen = this.area;
        /** @param {number} start @param {number} size @param {number} seenStart @param {number} seenSize */
        const shift = (start, size, seenStart, seenSize) => (start < seenStart ? seenStart - start + 20
            : start + size > seenStart + seenSize ? seenStart + seenSize - start - size - 20 : 0);
        this.#place(this.x + this.scale * shift(wanted.x, wanted.width, seen.x, seen.width),
            this.y + this.scale * shift(wanted.y, Math.min(wanted.height, seen.height / 2), seen.y, seen.height), this.scale);
    }

    /** @param {number} x @param {number} y @param {number} scale */
    #place(x, y, scale) {
        Object.assign(this, { x, y, scale });
        byId("world").style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    }

    /** @param {PointerEvent} move */
    #drag(move) {
        const last = this.#pointers.get(move.pointerId);
        if (!last) {
            return;
        }
        const other = [...this.#pointers.values()].find((each) => each !== last);
        /** @param {PointerEvent} one @param {PointerEvent} two */
        const distance = (one, two) => Math.hypot(one.clientX - two.clientX, one.clientY - two.clientY);
        this.#pointers.set(move.pointerId, move);
        this.#travelled += distance(move, last);
        if (other) {
            this.zoom(distance(move, other) / (distance(last, other) || 1), other);
        } else if (this.#travelled > 4) {
            this.#place(this.x + move.clientX - last.clientX, this.y + move.clientY - last.clientY, this.scale);
            this.#onMove();
        }
    }
}
