// Stands in for Lune Dock: its registry, a dock that shows every level of every cell, and commands to drive it.
export default function lune(pi) {
  const cells = new Map();
  let isAttached = true;
  globalThis[Symbol.for("@lune_99/pi-lune-extensions-core/host")] = {
    protocolVersion: 2,
    dock: {
      protocolVersion: 1,
      registerContribution(scope, contribution) {
        if (cells.has(contribution.id)) throw new Error("duplicate id");
        const cell = { scope, contribution, snapshot: contribution.getSnapshot() };
        cells.set(contribution.id, cell);
        contribution.subscribe((snapshot) => Object.assign(cell, { snapshot }));
        contribution.onHostPresenceChange(isAttached);
        return () => cells.delete(contribution.id);
      },
    },
  };
  pi.on("session_start", (_event, { ui }) => {
    const levels = ({ snapshot }) =>
      ["base", "detail", "full"].map((level) => `${level}: ${snapshot[level].render(60).join("\n")}`);
    const render = () => (isAttached ? [...cells.values()].filter(({ scope }) => scope === ui).flatMap(levels) : []);
    ui.setWidget("lune", () => ({ render, invalidate() {} }), { placement: "belowEditor" });
  });
  pi.registerCommand("lune-activate", { handler: () => cells.get("ask-anywhere").contribution.activate() });
  pi.registerCommand("lune-detach", {
    async handler() {
      isAttached = false;
      for (const { contribution } of cells.values()) contribution.onHostPresenceChange(false);
    },
  });
}
