// Another extension, whose command opens a dialog.
export default function gate(pi) {
  pi.registerCommand("gate", {
    handler: async (_args, ctx) => ctx.ui.notify(`Gate: ${await ctx.ui.select("Open the gate?", ["Open", "Shut"])}`),
  });
}
