// A session made through Pi's SDK with no interface, as a subagent's is.
import { createAgentSession, SessionManager } from "@earendil-works/pi-coding-agent";

const { session } = await createAgentSession({ sessionManager: SessionManager.inMemory() });
await session.modelRuntime.getAvailable();
await session.setModel(session.modelRuntime.getModel("scripted", "seeing"));
await session.prompt("go");
session.dispose();
