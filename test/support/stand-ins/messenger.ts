// An extension that adds a message of its own, starts a run with one, and leaves the branch with a summary.
export default function messenger(pi) {
  pi.registerCommand("tell", {
    handler: async (content) => pi.sendMessage({ customType: "told", content, display: true }),
  });
  pi.registerCommand("wake", {
    handler: async (content) => pi.sendMessage({ customType: "told", content, display: true }, { triggerTurn: true }),
  });
  pi.registerCommand("summarize", {
    async handler(_args, ctx) {
      const { parentId } = ctx.sessionManager.getBranch().findLast(({ message }) => message?.role === "bashExecution");
      await ctx.navigateTree(parentId, { summarize: true });
    },
  });
}
