// Runs in the page before anything else. It knows no contestant and looks through open shadow roots.
(() => {
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const frame = () => new Promise(requestAnimationFrame);
  const painted = () =>
    frame().then(
      () =>
        new Promise((resolve) => {
          const { port1, port2 } = new MessageChannel();
          port1.onmessage = () => resolve(performance.now());
          port2.postMessage(0);
        }),
    );

  const roots = [document];
  const attachShadow = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (init) {
    const root = attachShadow.call(this, init);
    roots.push(root);
    return root;
  };
  const all = (selector) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);

  // DevTools could list them (`Runtime.queryObjects`), but crashes Chromium once a script holds a wasm function table.
  const memories = new Set();
  for (const name of ["instantiate", "instantiateStreaming"]) {
    const instantiate = WebAssembly[name];
    WebAssembly[name] = async (...args) => {
      const result = await instantiate(...args);
      for (const value of Object.values((result.instance ?? result).exports))
        if (value instanceof WebAssembly.Memory) memories.add(value);
      return result;
    };
  }

  const longTasks = [];
  new PerformanceObserver((list) => longTasks.push(...list.getEntries())).observe({ type: "longtask", buffered: true });

  /** Calls `visit` on each text node, last to first, until it returns true. */
  function backwards(node, visit) {
    if (node.nodeType === Node.TEXT_NODE) return visit(node);
    if (node.localName === "style" || node.localName === "script") return false;
    for (let child = node.lastChild; child; child = child.previousSibling) if (backwards(child, visit)) return true;
    return Boolean(node.shadowRoot) && backwards(node.shadowRoot, visit);
  }

  function text() {
    const parts = [];
    backwards(document.body, (node) => void parts.push(node.data));
    return parts.reverse().join("");
  }

  function onScreen(node, offset) {
    const range = new Range();
    range.setStart(node, offset);
    range.setEnd(node, offset + 1);
    const { x, y, width, height } = range.getBoundingClientRect();
    const hit = width > 0 && node.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
    return Boolean(hit) && (hit === node.parentElement || hit === node.parentElement?.parentElement);
  }

  /** Looks for `marker` in the last `reach` characters: "visible", "present" or undefined. */
  function locate(marker, reach) {
    let following = "";
    let found;
    backwards(document.body, (node) => {
      const joined = node.data.slice(-reach) + following;
      const at = joined.lastIndexOf(marker);
      if (at >= 0) found = onScreen(node, Math.max(0, node.length - reach) + at) ? "visible" : "present";
      following = joined.slice(0, marker.length - 1);
      reach -= node.length;
      return found === "visible" || reach <= 0;
    });
    return found;
  }

  const composer = () =>
    all('textarea, [contenteditable="true"]').find(
      (el) => !el.disabled && !el.readOnly && el.checkVisibility({ visibilityProperty: true }) && el.offsetHeight > 0,
    );

  async function composerPainted() {
    while (!composer()) await frame();
    return painted();
  }

  let onStart;
  const mounted = new Promise((resolve) => (onStart = resolve));
  const query = new URLSearchParams(location.search);
  let watching;

  window.bench = {
    composer,
    painted,
    mounted,
    longTasks,
    wasmBytes: () => [...memories].reduce((sum, memory) => sum + memory.buffer.byteLength, 0),

    start(mount) {
      const options = { baseUrl: location.origin, conversationId: query.get("thread") ?? undefined, query };
      onStart((async () => (await mount(document.getElementById("box"), options)) ?? {})());
      // Both clocks are read inside the page, so the driver's own delays are not in them.
      if (query.has("marker")) this.threadShown = mounted.then(() => this.shown(query.get("marker")));
      if (query.has("closed")) return;
      this.typeable = composerPainted();
      this.usable = mounted.then(composerPainted);
    },

    /** Waits until `marker` is painted. Gives up on its being in view after 3 s and 60 looks. */
    async shown(marker) {
      let firstSeen;
      for (let look = 1, misses = 0; ; look++) {
        const state = locate(marker, look % 20 ? 4000 : Infinity);
        if (state === "visible") return { at: await painted(), pinned: true };
        if (state) firstSeen ??= performance.now();
        if (firstSeen && ++misses > 60 && performance.now() - firstSeen > 3000) return { at: firstSeen, pinned: false };
        await sleep(20);
      }
    },

    /** Counts frames that follow a DOM change. The observer is off between the change and the frame, to keep it cheap. */
    watch(halfwayMs) {
      const state = { start: performance.now(), updates: 0 };
      watching = state;
      const observe = () => {
        for (const root of roots) observer.observe(root, { subtree: true, childList: true, characterData: true });
      };
      let changed = false;
      let counting = false;
      // Runs one frame past the last change, so that a widget with a frame loop of its own is seen in every frame.
      const count = () => {
        counting = changed && watching === state;
        if (!counting) return;
        changed = false;
        state.updates++;
        observe();
        requestAnimationFrame(count);
      };
      const observer = new MutationObserver(() => {
        observer.disconnect();
        changed = true;
        if (!counting) requestAnimationFrame(count);
        counting = true;
      });
      observe();
      if (halfwayMs) {
        state.before = text().length;
        // A timer held up by a blocked page says nothing about half time.
        setTimeout(() => {
          if (performance.now() - state.start < halfwayMs * 1.5) state.halfway = text().length;
        }, halfwayMs);
      }
      performance.mark("bench-watch");
    },

    /** Promises, for each key from now on, the time from its press to the paint that follows. */
    timeKeys() {
      this.keyDelays = [];
      addEventListener("keydown", ({ timeStamp }) => this.keyDelays.push(painted().then((at) => at - timeStamp)), true);
    },

    async finish(marker) {
      const { at, pinned } = await this.shown(marker);
      const { start, updates } = watching;
      return { wallMs: at - start, updatesPerSecond: (updates * 1000) / (at - start), pinned };
    },

    /** Checks that all of the answer is in the DOM, in order, and that it was rendered as Markdown. */
    verify(expect, markdown) {
      const content = text();
      const { before, halfway } = watching ?? {};
      watching = undefined;
      const letters = (value) => value.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
      const haystack = letters(content);
      const problems = [];
      let from = 0;
      for (const fragment of expect.text) {
        const needle = letters(fragment);
        const at = haystack.indexOf(needle, from);
        if (at < 0) {
          problems.push(`text missing: ${fragment}`);
          break;
        }
        from = at + needle.length;
      }
      if (markdown) {
        for (const tag of ["tr", "li", "pre"])
          if (all(tag).length < expect[tag]) problems.push(`${all(tag).length} of ${expect[tag]} <${tag}>`);
        for (const syntax of ["```", "**", "](http", "| ---"])
          if (content.includes(syntax)) problems.push(`raw ${syntax} shown`);
        const code = letters(
          all("pre")
            .map((el) => el.textContent)
            .join(""),
        );
        if (!expect.code.every((line) => code.includes(letters(line)))) problems.push("code outside <pre>");
      }
      return {
        problems,
        shownAtHalf: halfway === undefined ? undefined : (halfway - before) / (content.length - before),
      };
    },
  };
})();
