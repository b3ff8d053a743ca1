"""A stopwatch inside the browser, which stops on painted frames."""

from pathlib import Path

from tools.live import Tab

# The first line of a cell that imports from `benchmarks`.
FIND_BENCHMARKS = f"import sys; sys.path.insert(0, {str(Path(__file__).parents[1])!r})"

_STOPWATCH = """() => {
    const context = jupyterapp.shell.currentWidget.sessionContext;
    const unanswered = new Set();
    let changed = false, sent = 0;
    context.session.kernel.anyMessage.connect((kernel, {msg, direction}) => {
        if (direction === "send" && msg.header.msg_type === "comm_msg") {
            unanswered.add(msg.header.msg_id);
            sent++;
        }
    });
    context.iopubMessage.connect((context, msg) => {
        if (msg.content.execution_state === "idle") unanswered.delete(msg.parent_header.msg_id);
    });
    const notebook = jupyterapp.shell.currentWidget.content.node;
    new MutationObserver(records => {
        changed ||= records.some(({target}) => target.parentElement?.closest(".jp-OutputArea"));
    }).observe(notebook, {subtree: true, childList: true, attributes: true});

    // A resize observer runs after every animation callback, and the message after the painting.
    const frame = look => new Promise(done => requestAnimationFrame(() => {
        const observer = new ResizeObserver(() => {
            observer.disconnect();
            const seen = look(), channel = new MessageChannel();
            channel.port1.onmessage = () => done([seen, performance.now()]);
            channel.port2.postMessage(0);
        });
        observer.observe(document.body);
    }));
    const news = () => {
        const seen = changed;
        changed = [...notebook.querySelectorAll("img")].some(image => !image.complete);
        return seen;
    };
    const watch = async (began, before) => {
        let painted = began;
        for (let still = 0; still < 2 && performance.now() - began < 60000; ) {
            const [seen, now] = await frame(news);
            if (seen) painted = now;
            const waiting = unanswered.size || (sent === before && now - began < 300);
            still = seen || waiting ? 0 : still + 1;
        }
        stopwatch.input = began;
        return painted - began;
    };
    window.stopwatch = {
        arm(type) {
            this.painted = new Promise(done => addEventListener(
                type, event => done(watch(event.timeStamp, sent)), {capture: true, once: true}));
        },
        async lastChange(quiet) {
            let last = 0;
            for (let since = performance.now(); performance.now() - since < quiet; ) {
                const [seen, now] = await frame(news);
                if (seen) last = since = now;
                if (notebook.querySelector(".fda-progress:not(.fda-hidden)")) since = now;
            }
            return last - this.input;
        },
        async firstPicture() {
            const began = performance.now();
            jupyterapp.commands.execute("notebook:run-all-cells");
            const drawn = () => notebook.querySelector(".bqplot path.line[d^=M]");
            while (performance.now() - began < 60000) {
                const [seen, now] = await frame(drawn);
                if (seen) return now - began;
            }
            throw new Error("No picture was drawn.");
        },
    };
}"""
# bqplot lays a figure out again 300 ms after its margins change.
_QUIET_MILLISECONDS = 350


class Stopwatch:
    """Times in milliseconds, on the browser's own clock."""

    def __init__(self, tab: Tab) -> None:
        self._page = tab.page
        self._page.evaluate(_STOPWATCH)

    def key(self, key: str) -> float:
        """Press a key, and return the time until all that the kernel answered is painted."""
        self._page.evaluate("stopwatch.arm('keydown')")
        self._page.keyboard.press(key)
        return self._page.evaluate("stopwatch.painted")

    def move(self, x: float, y: float) -> float:
        """Do the same for a move of the mouse."""
        self._page.evaluate("stopwatch.arm('pointermove')")
        self._page.mouse.move(x, y)
        return self._page.evaluate("stopwatch.painted")

    def caught_up(self) -> float:
        """Wait for slow work, and return the time from the last input to the last change since, if any."""
        return max(0, self._page.evaluate(f"stopwatch.lastChange({_QUIET_MILLISECONDS})"))

    def first_picture(self) -> float:
        """Run the notebook, and return the time until a line of a figure is painted."""
        return self._page.evaluate("stopwatch.firstPicture()")
